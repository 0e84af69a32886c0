/** Delimited text as Hive's LazySimpleSerDe reads and writes it, and CSV. */
package dev.tenon.storage.format.text;
