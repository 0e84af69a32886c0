package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;

/** An ORC file that is being written. */
public interface OrcOutput {
    void write(Batch batch) throws IOException;

    /** {@code metadata} makes the footer's own entries, given the number of rows in each stripe. */
    void close(Function<List<Long>, SortedMap<String, String>> metadata) throws IOException;
}
