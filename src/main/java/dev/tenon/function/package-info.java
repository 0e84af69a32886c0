/** The catalog of functions, and the means to define one. */
package dev.tenon.function;
