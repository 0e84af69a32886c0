/** Comparisons, logic, choices and arithmetic. */
package dev.tenon.function.operator;
