package dev.tenon.storage;

import dev.tenon.common.Units;
import dev.tenon.vector.BatchCursor;
import java.io.Closeable;

/** Decodes adjacent chunks of one file. */
public interface FormatReader extends BatchCursor, Closeable {
    /** About what it holds of the file, apart from the batches that it has given. */
    default long bufferBytes() {
        return Units.MB;
    }

    /** The values so far that were not of their column's type. */
    default Unparsed unparsed() {
        return Unparsed.NONE;
    }
}
