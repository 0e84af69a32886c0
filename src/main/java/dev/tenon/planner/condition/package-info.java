/** Reads the condition of a join: its keys, the ranges that it can be searched by, and the rest. */
package dev.tenon.planner.condition;
