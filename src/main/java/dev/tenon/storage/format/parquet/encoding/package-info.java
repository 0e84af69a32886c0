/** How the levels and values of a Parquet page are spelt, once it is decompressed. */
package dev.tenon.storage.format.parquet.encoding;
