/** Talking to a Hive Metastore: its settings, the way to it, and the calls. It knows nothing of Tenon's tables. */
package dev.tenon.catalog.metastore.client;
