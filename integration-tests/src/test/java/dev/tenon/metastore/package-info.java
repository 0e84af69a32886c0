/** Tests against a real Hive Metastore, which runs in a JVM of its own on loopback. */
package dev.tenon.metastore;
