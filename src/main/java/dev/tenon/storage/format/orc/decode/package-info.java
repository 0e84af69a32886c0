/**
 * Decoders for the common kinds of ORC column. They work on whole runs, straight into Tenon's vectors. Apache ORC decodes the rest.
 */
package dev.tenon.storage.format.orc.decode;
