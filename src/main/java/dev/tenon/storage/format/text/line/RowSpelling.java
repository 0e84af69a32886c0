package dev.tenon.storage.format.text.line;

import dev.tenon.vector.Vector;

/** Spells the values of rows into a {@link LineBuffer}. */
public interface RowSpelling {
    /**
     * Adds one column of a row, after the separator if it is not the first.
     *
     * @throws Unwritable if it would be read back as something else
     */
    void write(int column, Vector values, int row);

    /** A column of which some value so far has taken several lines, or -1. */
    default int columnThatSpansLines() {
        return -1;
    }
}
