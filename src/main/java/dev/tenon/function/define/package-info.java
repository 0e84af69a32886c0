/** What a catalog of functions is, and the means to write an entry of one. */
package dev.tenon.function.define;
