package dev.tenon.operator.skew;

import dev.tenon.operator.exchange.Scatter;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.io.IOException;

/**
 * Sends each row of one side of a join on its way: to the partition of its key or, if the key is hot, to the spill. A row
 * with a NULL key matches nothing, so it is dropped or, if the join keeps it, sent to any partition to be padded there.
 */
public final class ShuffleRouter implements BatchSink {
    private final KeyFormat format;
    private final int partitions;
    private final boolean keepsUnmatched;
    private final HotKeyDetector detector;
    private final KeyProfiler profiler;
    private final KeySpiller spiller;
    private final Scatter scatter;
    private int nextForNulls;

    public ShuffleRouter(
            Sink.Shuffle shuffle,
            TaskSpec.Diversion diversion,
            Scatter scatter,
            KeySpiller spiller,
            KeyProfiler profiler) {
        format = shuffle.join().keyFormat(shuffle.side());
        partitions = shuffle.partitions();
        keepsUnmatched = shuffle.join().type().keepsUnmatched(shuffle.side());
        detector = new HotKeyDetector(diversion);
        this.scatter = scatter;
        this.spiller = spiller;
        this.profiler = profiler;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Keys keys = format.keysOf(batch);
        long[] hashes = keys.hashes();
        boolean[] unmatchable = keys.unmatchable();
        profiler.add(batch, keys, hashes);

        int[] targets = new int[batch.size()];
        for (int row = 0; row < targets.length; row++) {
            targets[row] = Hashing.partition(hashes[row], partitions);
        }
        if (unmatchable != null) {
            for (int row : Rows.where(unmatchable, true)) {
                nextForNulls = nextForNulls + 1 == partitions ? 0 : nextForNulls + 1;
                targets[row] = keepsUnmatched ? nextForNulls : Scatter.DROP;
            }
        }
        HashIndex hot = detector.observe(batch, hashes, unmatchable);
        if (!hot.isEmpty()) {
            boolean[] spilled = spiller.spill(batch, keys, hashes, hot);
            for (int row = 0; row < targets.length; row++) {
                targets[row] = spilled[row] ? Scatter.DROP : targets[row];
            }
        }
        scatter.add(batch, targets);
    }

    public byte[] frequentKeys() {
        return detector.sketchBytes();
    }
}
