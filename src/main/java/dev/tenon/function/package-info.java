/** The catalog of the functions that Tenon has. Its parts hold their entries, by subject. */
package dev.tenon.function;
