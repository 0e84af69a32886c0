/**
 * Runs code that is written against Hive's interfaces: users' functions, and SerDes. Hive's jars are the user's, and are loaded apart from
 * Tenon's classes. The sources that name Hive's classes are in {@code src/hive}, and are reached only through {@link dev.tenon.bridge.Hive}.
 */
package dev.tenon.bridge;
