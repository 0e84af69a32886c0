/** From the footer and pages of a Parquet file to a table's batches. */
package dev.tenon.storage.format.parquet.read;
