/** Functions that make arrays, maps and structs and take them apart. */
package dev.tenon.function.nested;
