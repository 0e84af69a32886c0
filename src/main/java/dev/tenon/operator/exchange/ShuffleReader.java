package dev.tenon.operator.exchange;

import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Streams the blocks of shuffle files. It holds one block at a time, however large a partition is. */
public final class ShuffleReader {
    /** Its multiples spread evenly, whichever run of them is taken. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final ShuffleStore store;
    private final BlockDecoder decoder = new BlockDecoder();

    public ShuffleReader(ShuffleStore store) {
        this.store = store;
    }

    public BatchSource partition(List<ShuffleFile> files, int partition) {
        return sink -> store.read(inTurn(files, partition), partition, (file, segment, length) -> {
            long remaining = length;
            while (remaining > 0) {
                Batch batch;
                try {
                    decoder.readHeader(segment);
                    remaining -= decoder.length();
                    if (remaining < 0) {
                        throw new IOException("a block runs past the end of its partition");
                    }
                    batch = decoder.readBody(segment);
                } catch (IOException failure) {
                    throw new LostOutputException(file, failure);
                }
                sink.accept(batch);
            }
        });
    }

    /**
     * Each partition starts at a file of its own, or else all readers would ask the same node at once. The order goes by
     * places in the list and not by nodes, since an output that is made again keeps only its place.
     */
    static List<ShuffleFile> inTurn(List<ShuffleFile> files, int partition) {
        if (files.isEmpty() || files.get(0).node() == null) {
            return files;
        }
        List<ShuffleFile> turned = new ArrayList<>(files);
        Collections.rotate(turned, -(int) (partition * GOLDEN_RATIO % 1 * files.size()));
        return turned;
    }

    public BatchSource allPartitions(List<ShuffleFile> files) {
        return partition(files, files.isEmpty() ? 0 : files.get(0).partitions());
    }
}
