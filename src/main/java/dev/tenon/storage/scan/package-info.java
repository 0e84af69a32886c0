/** Finding out what a table holds at one moment, and reading it. */
package dev.tenon.storage.scan;
