package dev.tenon.operator.join;

import dev.tenon.expression.Expressions;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Dictionaries;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gathers the rows of a {@link JoinTable}, reserving as it goes what the finished table will take. */
public final class TableLoader {
    private final JoinSpec join;
    private final Side side;
    private final KeyFormat key;
    private final MemoryLedger memory;
    private final List<Batch> batches = new ArrayList<>();
    private Size size = Size.ZERO;

    public TableLoader(JoinSpec join, Side side, MemoryLedger memory) {
        this.join = join;
        this.side = side;
        this.memory = memory;
        key = join.keyFormat(side);
    }

    /** Takes the batch if it fits, or if it is the first: without one there would be no progress. */
    public boolean tryAdd(Batch batch) {
        long peak = JoinTable.peakBytes(join, with(batch));
        if (!batches.isEmpty() && (peak > MemoryLedger.MAX_PIECE_BYTES || !memory.tryHold(peak))) {
            return false;
        }
        add(batch);
        return true;
    }

    /** For rows that were measured beforehand and are known to fit. */
    public void add(Batch batch) {
        size = with(batch);
        memory.hold(JoinTable.peakBytes(join, size));
        batches.add(batch);
    }

    private Size with(Batch batch) {
        long bytes = batch.retainedBytes();
        for (KeyFormat.Part part : key.parts()) {
            // The index keeps a nested key a second time, spelled out.
            bytes += part.type().isNested() ? batch.column(part.position()).logicalBytes() : 0;
        }
        return size.plus(new Size(batch.size(), bytes));
    }

    /** Starts afresh. The table's memory stays reserved until the next batch comes or the ledger is closed. */
    public JoinTable build() {
        Batch rows = batches.isEmpty()
                ? Batch.empty(Expressions.types(join.input(side).columns()))
                : Dictionaries.concatenate(batches);
        clear();
        return new JoinTable(rows, join, side);
    }

    /** Gives up on a table, and hands over the rows taken so far. */
    void drainInto(BatchSink sink) throws IOException {
        for (Batch batch : batches) {
            sink.accept(batch);
        }
        clear();
        memory.hold(0);
    }

    private void clear() {
        batches.clear();
        size = Size.ZERO;
    }
}
