/** Guesses at how many rows and values a relation has. They choose among plans, and no result depends on them. */
package dev.tenon.planner.estimate;
