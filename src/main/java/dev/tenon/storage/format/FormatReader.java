package dev.tenon.storage.format;

import dev.tenon.common.Units;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.BatchCursor;
import java.io.Closeable;

/** Decodes adjacent chunks of one file. */
public interface FormatReader extends BatchCursor, Closeable {
    /** About what it holds of the file, apart from the batches that it has given. */
    default long bufferBytes() {
        return Units.MB;
    }

    /** What it has had to make the best of so far. */
    default Oddities oddities() {
        return Oddities.NONE;
    }
}
