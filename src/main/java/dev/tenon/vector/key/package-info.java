/** The encodings by which rows are hashed, matched and ordered. */
package dev.tenon.vector.key;
