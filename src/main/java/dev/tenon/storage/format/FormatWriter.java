package dev.tenon.storage.format;

import dev.tenon.vector.BatchSink;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Encodes batches onto a stream that someone else opens and closes. */
public interface FormatWriter extends BatchSink {
    /** Writes out whatever is held back. */
    void finish() throws IOException;

    /** What has reached the file. */
    default long length(FSDataOutputStream stream) {
        return stream.getPos();
    }

    /** Lets go of a file that will not be finished. */
    default void abandon() {}
}
