/** From batches to the pages and footer of a Parquet file, in the forms that every Hive and Spark reads. */
package dev.tenon.storage.format.parquet.write;
