/** The functions that make any number of rows of one. */
package dev.tenon.function.table;
