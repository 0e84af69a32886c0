/** Rounding, real functions and hashes. */
package dev.tenon.function.number;
