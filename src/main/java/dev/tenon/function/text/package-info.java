/** Functions that cut, search, build and encode text. */
package dev.tenon.function.text;
