package dev.tenon.operator.exchange;

import dev.tenon.fs.FileSystems;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@link BlockRange}s, keeping recent files open, since the ranges of many small keys lie in the same few. A sink may
 * start another read while it handles a batch.
 */
public final class BlockRangeReader implements Closeable {
    private static final int MAX_OPEN_FILES = 32;

    private final Configuration configuration;
    private final BlockDecoder decoder = new BlockDecoder();
    private final Map<String, FSDataInputStream> open = new LinkedHashMap<>(MAX_OPEN_FILES, 1, true);

    public BlockRangeReader(Configuration configuration) {
        this.configuration = configuration;
    }

    public BatchSource source(List<BlockRange> ranges) {
        return sink -> cursor(ranges).drainInto(sink);
    }

    public BatchCursor cursor(List<BlockRange> ranges) {
        return new Cursor(ranges.iterator());
    }

    private final class Cursor implements BatchCursor {
        private final Iterator<BlockRange> ranges;
        private String path = "";
        private long offset;
        private long toSkip;
        private long remaining;

        Cursor(Iterator<BlockRange> ranges) {
            this.ranges = ranges;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            while (remaining == 0) {
                if (!ranges.hasNext()) {
                    return null;
                }
                BlockRange range = ranges.next();
                path = range.path();
                offset = range.offset();
                toSkip = range.skippedRows();
                remaining = range.size().rows();
            }
            try {
                return nextInRange(open(path));
            } catch (IOException failure) {
                throw new LostOutputException(ShuffleFile.ofRanges(path), failure);
            }
        }

        private Batch nextInRange(FSDataInputStream in) throws IOException {
            for (readHeader(in); toSkip >= decoder.rows(); readHeader(in)) {
                toSkip -= decoder.rows();
            }
            int count = (int) Math.min(remaining, decoder.rows() - toSkip);
            Batch batch = decoder.readBody(in).slice((int) toSkip, count);
            remaining -= count;
            toSkip = 0;
            return batch;
        }

        private void readHeader(FSDataInputStream in) throws IOException {
            in.seek(offset);
            decoder.readHeader(in);
            offset += decoder.length();
        }
    }

    private FSDataInputStream open(String path) throws IOException {
        FSDataInputStream in = open.get(path);
        if (in == null) {
            if (open.size() == MAX_OPEN_FILES) {
                Iterator<FSDataInputStream> eldest = open.values().iterator();
                eldest.next().close();
                eldest.remove();
            }
            Path file = FileSystems.path(path);
            in = FileSystems.of(file, configuration).open(file);
            open.put(path, in);
        }
        return in;
    }

    @Override
    public void close() throws IOException {
        for (FSDataInputStream in : open.values()) {
            in.close();
        }
        open.clear();
    }
}
