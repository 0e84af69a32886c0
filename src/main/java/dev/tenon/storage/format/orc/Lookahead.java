package dev.tenon.storage.format.orc;

import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.orc.impl.PositionProvider;

/** Tells how large the values of a column will be, before any is allocated. */
sealed interface Lookahead permits Gauge, DirectStrings {
    /** Adds to each of these rows, which come next, the bytes that its value takes beyond those that every value does. */
    void addTo(long[] rowBytes, int from, int to) throws IOException;

    /** Moves to a row group, given each column's entry for it in the index. */
    void seek(IntFunction<PositionProvider> index) throws IOException;

    void skip(long rows) throws IOException;
}
