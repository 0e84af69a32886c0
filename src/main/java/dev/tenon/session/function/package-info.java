/** A script's own functions, and the jars and files that it adds for them. */
package dev.tenon.session.function;
