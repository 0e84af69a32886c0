/** ORC files, through Apache ORC's vectorised reader and writer: footers, schema evolution and the two conversions. */
package dev.tenon.storage.format.orc;
