/** Typed expressions and casts, evaluated a vector at a time. */
package dev.tenon.expression;
