/** The functions that only a window has. An aggregate needs no code of its own to run over one. */
package dev.tenon.function.window;
