/**
 * The far side of the bridge: all of Tenon's code that names Hive's classes. It is compiled apart, against the oldest Hive that it is to
 * work with, and only the loader of Hive's jars can link it.
 */
package dev.tenon.bridge.hive;
