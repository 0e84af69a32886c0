/** The functions and operators that make one value of each row. */
package dev.tenon.function.scalar;
