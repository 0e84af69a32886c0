/**
 * Encodes ORC's columns straight from vectors, a block at a time and with their statistics. Apache ORC compresses the streams, and
 * lays out the stripes and the footers. Its own column writers take one value at a time, and cost several times as much.
 */
package dev.tenon.storage.format.orc.encode;
