package dev.tenon.task;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.BlockRangeReader;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.vector.BatchCursor;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An attempt's files in the worker's local directories, taken in turn, or in the scratch directory. None outlives the attempt. */
final class LocalSpills implements LocalDisk, Closeable {
    private final TaskContext context;
    private final List<Path> directories;
    private final Map<BlockFile, String> live = new HashMap<>();
    private @Nullable BlockRangeReader reader;
    private int created;
    private long deletedBytes;

    LocalSpills(TaskContext context, List<Path> directories) {
        this.context = context;
        this.directories = directories;
    }

    @Override
    public GroupedFile create() {
        return new GroupedFile(createPlain(), context.buffer(BufferPlan::spill), context.blockRows());
    }

    @Override
    public BlockFile createPlain() {
        String directory = context.spec().settings().get(Settings.SPILL_TO_SCRATCH)
                ? context.spec().scratch()
                : "file:"
                        + directories
                                .get((context.spec().attempt() + created) % directories.size())
                                .toAbsolutePath();
        String path = directory + "/spill-" + context.name() + "-" + created++;
        BlockFile file = new BlockFile(path, context.configuration(), context.encoder());
        live.put(file, path);
        return file;
    }

    @Override
    public BatchCursor open(List<BlockRange> ranges) {
        if (reader == null) {
            reader = new BlockRangeReader(context.configuration());
        }
        return reader.cursor(ranges);
    }

    @Override
    public void delete(BlockFile file) throws IOException {
        // An open file keeps its space on disk even when it is deleted.
        if (reader != null) {
            reader.close();
        }
        deletedBytes += file.length();
        org.apache.hadoop.fs.Path path = FileSystems.path(requireNonNull(live.remove(file)));
        try {
            file.close();
        } finally {
            FileSystems.of(path, context.configuration()).delete(path, false);
        }
    }

    long bytesWritten() {
        return deletedBytes
                + live.keySet().stream().mapToLong(BlockFile::length).sum();
    }

    @Override
    public void close() throws IOException {
        for (BlockFile file : List.copyOf(live.keySet())) {
            delete(file);
        }
    }
}
