package dev.tenon.operator.aggregate;

import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;

/**
 * Turns a task's rows into states before they are shuffled, in a small table that is emptied whenever it is full.
 *
 * <p>If a full table has not halved its rows, the keys are too many for it, and it combines single batches only. If that finds
 * next to no duplicates either, rows pass untouched, but for a batch now and then. So a hot group among unique ones is
 * still combined, whenever it starts, and never reaches its one task row by row.
 */
public final class Combiner implements BatchSink {
    private static final int BATCHES_BETWEEN_TRIALS = 15;

    /** A group with a smaller share of the rows unbalances nothing. */
    private static final double NEGLIGIBLE_SHARE = 0.001;

    private final Groups groups;
    private final BatchSink next;
    private long rows;
    private boolean reduces = true;
    private int batchesToPass;

    public Combiner(AggregateSpec spec, MemoryLedger memory, int batchRows, BatchSink next) {
        groups = new Groups(spec, memory, batchRows);
        this.next = next;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batchesToPass > 0) {
            batchesToPass--;
            next.accept(groups.asStates(batch));
            return;
        }
        boolean hasRoom = groups.add(batch);
        rows += batch.size();
        if (!hasRoom || !reduces) {
            long duplicates = rows - groups.size();
            reduces = duplicates >= groups.size();
            batchesToPass = duplicates <= rows * NEGLIGIBLE_SHARE ? BATCHES_BETWEEN_TRIALS : 0;
            flush();
        }
    }

    public void flush() throws IOException {
        groups.drainStates(next);
        rows = 0;
    }
}
