package dev.tenon.operator.join;

import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;

/** One side of a partition that is too large, divided further on local disk. */
final class SubPartitions implements BatchSink {
    static final int COUNT = 16;

    private final KeyFormat format;
    private final int depth;
    private final GroupedFile file;

    SubPartitions(KeyFormat format, int depth, LocalDisk disk) {
        this.format = format;
        this.depth = depth;
        file = disk.create();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long[] hashes = format.keysOf(batch).hashes();
        int[] groups = new int[hashes.length];
        for (int row = 0; row < groups.length; row++) {
            groups[row] = Hashing.subPartition(hashes[row], depth, COUNT);
        }
        file.add(batch, groups);
    }

    BlockFile finish() throws IOException {
        return file.finish();
    }
}
