/** The functions that make one value of a group of rows, and their accumulators. */
package dev.tenon.function.aggregate;
