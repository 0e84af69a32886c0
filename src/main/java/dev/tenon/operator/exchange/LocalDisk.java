package dev.tenon.operator.exchange;

import dev.tenon.plan.task.BlockRange;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSource;
import java.io.IOException;
import java.util.List;

/** Where operators put rows that do not fit in memory. */
public interface LocalDisk {
    /** A new file in one of the worker's own directories. */
    GroupedFile create();

    /** The same, for a writer that makes its own blocks. */
    BlockFile createPlain();

    BatchCursor open(List<BlockRange> ranges);

    default BatchSource read(List<BlockRange> ranges) {
        return sink -> open(ranges).drainInto(sink);
    }

    void delete(BlockFile file) throws IOException;
}
