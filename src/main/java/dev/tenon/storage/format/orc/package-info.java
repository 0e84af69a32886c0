/** ORC files, through Apache ORC's vectorised reader and writer: footers, skipping by statistics and the conversions to and from vectors. */
package dev.tenon.storage.format.orc;
