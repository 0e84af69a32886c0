package dev.tenon.storage.format;

import dev.tenon.common.Units;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.BatchCursor;
import java.io.Closeable;
import java.io.IOException;

/** Decodes adjacent chunks of one file. */
public interface FormatReader extends BatchCursor, Closeable {
    /** About what it holds of the file, apart from the batches that it has given. */
    default long bufferBytes() {
        return Units.MB;
    }

    /** Starts at a row, counted from the first of the chunks. Only for a format that {@link FileFormat#canSeek}. */
    default void seek(long row) throws IOException {
        throw new UnsupportedOperationException("This reader cannot seek");
    }

    /** The rows that it has read the filter's columns of, and then left out. */
    default long screenedRows() {
        return 0;
    }

    /** What it has had to make the best of so far. */
    default Oddities oddities() {
        return Oddities.NONE;
    }
}
