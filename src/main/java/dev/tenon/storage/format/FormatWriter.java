package dev.tenon.storage.format;

import dev.tenon.vector.BatchSink;
import java.io.IOException;

/** Encodes batches onto a stream that someone else opens and closes. */
public interface FormatWriter extends BatchSink {
    /** Writes out whatever is held back. */
    void finish() throws IOException;
}
