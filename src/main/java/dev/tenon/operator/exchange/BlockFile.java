package dev.tenon.operator.exchange;

import dev.tenon.fs.FileSystems;
import dev.tenon.plan.Size;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Appends blocks to one file, which is made when the first one comes, and remembers where each group's rows lie. */
public final class BlockFile implements Closeable {
    /** A reader reaches a row by skipping from the start of its range, so ranges stay short. */
    private static final int MAX_BLOCKS_PER_RANGE = 32;

    private final String path;
    private final Configuration configuration;
    private final BlockEncoder encoder;
    private final Map<Integer, List<BlockRange>> ranges = new HashMap<>();
    private @Nullable OutputStream out;
    private long length;
    private int lastGroup = -1;
    private int blocksInRange;

    public BlockFile(String path, Configuration configuration, BlockEncoder encoder) {
        this.path = path;
        this.configuration = configuration;
        this.encoder = encoder;
    }

    public void append(int group, Batch batch) throws IOException {
        // Negative, unlike the partitions of a shuffle.
        byte[] block = encoder.encode(batch, ~group);
        try {
            if (out == null) {
                Path file = FileSystems.path(path);
                out = FileSystems.of(file, configuration).create(file, false);
            }
            out.write(block);
        } catch (IOException failure) {
            throw DiskFull.explain(failure, path);
        }
        List<BlockRange> own = ranges.computeIfAbsent(group, unused -> new ArrayList<>());
        if (group == lastGroup && blocksInRange++ < MAX_BLOCKS_PER_RANGE) {
            BlockRange last = own.remove(own.size() - 1);
            own.add(new BlockRange(path, last.offset(), 0, last.size().plus(Size.of(batch))));
        } else {
            own.add(new BlockRange(path, length, 0, Size.of(batch)));
            blocksInRange = 1;
        }
        lastGroup = group;
        length += block.length;
    }

    /** They can be read once the file is closed. */
    public List<BlockRange> ranges(int group) {
        return List.copyOf(ranges.getOrDefault(group, List.of()));
    }

    public List<Integer> groups() {
        return ranges.keySet().stream().sorted().toList();
    }

    public long length() {
        return length;
    }

    @Override
    public void close() throws IOException {
        OutputStream open = out;
        out = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException failure) {
            throw DiskFull.explain(failure, path);
        }
    }
}
