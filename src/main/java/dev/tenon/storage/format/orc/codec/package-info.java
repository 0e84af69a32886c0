/** The compression of ORC's streams, where something is faster than what Apache ORC has. */
package dev.tenon.storage.format.orc.codec;
