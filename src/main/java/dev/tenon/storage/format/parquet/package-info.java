/** Parquet. Apache's library gives the structures of its metadata, and the pages are decoded and encoded here, to and from vectors. */
package dev.tenon.storage.format.parquet;
