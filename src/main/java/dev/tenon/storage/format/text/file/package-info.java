/** The bytes of a text file, below its lines: compression, byte-order marks and the signs of other formats. */
package dev.tenon.storage.format.text.file;
