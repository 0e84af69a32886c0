/** The catalog that is a Hive Metastore. Only the client loads it, and only when it is asked to. */
package dev.tenon.catalog.metastore;
