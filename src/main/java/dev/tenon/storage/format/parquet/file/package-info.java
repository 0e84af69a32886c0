/** What readers and writers of Parquet agree on: the footer, the schema, the codecs, the settings and how time is counted. */
package dev.tenon.storage.format.parquet.file;
