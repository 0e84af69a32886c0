/** Cuts measured work into tasks: the partitions of a shuffle, and the follow-ups of joins. */
package dev.tenon.planner.tasks;
