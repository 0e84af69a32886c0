/** Arranges the bound window calls of one SELECT as few sorts. */
package dev.tenon.sql.bind.window;
