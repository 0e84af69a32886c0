package dev.tenon.operator.join;

import dev.tenon.common.Units;
import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Dictionaries;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds probe rows back, and probes with them in the order of the table's runs. The output then repeats each build
 * row's values side by side, as a merge join's does, where they cost an ORC file next to nothing. It pays only if keys
 * recur, do not already come together, and bring enough of the output with them; otherwise rows pass straight through.
 */
final class ProbeByKey implements BatchSink {
    /** More would only fall out of the processor's cache. */
    private static final long MOST_BYTES = 64 * Units.MB;

    private static final int LEAST_ROWS_PER_KEY = 2;

    /** Of the table's rows, against the probe's. Below this, moving the probe's columns costs more than it saves. */
    private static final double LEAST_RELATIVE_WIDTH = 0.25;

    private final Prober prober;
    private final JoinTable table;
    private final MatchListener listener;
    private final MemoryLedger memory;
    private final int batchRows;
    private final List<Batch> batches = new ArrayList<>();
    private final List<LongVector> runs = new ArrayList<>();
    private long heldBytes;

    /** Uses what the table has left of {@code memory}. */
    ProbeByKey(Prober prober, JoinTable table, MatchListener listener, MemoryLedger memory, int batchRows) {
        this.prober = prober;
        this.table = table;
        this.listener = listener;
        this.memory = memory.part(Math.min(MOST_BYTES, memory.available()));
        this.batchRows = batchRows;
    }

    static boolean keysRecur(JoinTable table, long probeRows) {
        // A table with duplicates has fewer keys than rows.
        return table.longestRun() > 0
                && table.ranges() == null
                && probeRows * Math.min(table.longestRun(), LEAST_ROWS_PER_KEY)
                        >= (long) LEAST_ROWS_PER_KEY * table.size();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long[] found = prober.find(batch).runs();
        // Twice, for the copy that a flush makes, and then the place in the order of each row.
        long bytes =
                2 * (batch.retainedBytes() + (long) Long.BYTES * found.length) + (long) Integer.BYTES * found.length;
        if (batches.isEmpty() && !pays(batch, found, bytes)) {
            listener.accept(batch, prober.probe(batch, new Candidates(found, null)));
            return;
        }
        if (!memory.tryHold(heldBytes + bytes)) {
            flush();
            memory.hold(bytes);
        }
        batches.add(batch);
        runs.add(new LongVector(found, null));
        heldBytes += bytes;
    }

    private boolean pays(Batch batch, long[] found, long bytes) {
        int changes = 0;
        for (int row = 1; row < found.length; row++) {
            changes += found[row] == found[row - 1] ? 0 : 1;
        }
        return changes > found.length / LEAST_ROWS_PER_KEY
                && table.bytesPerRow() >= LEAST_RELATIVE_WIDTH * Size.of(batch).bytesPerRow()
                && memory.limit() / bytes * batch.size() >= table.size();
    }

    void flush() throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        Batch all = Dictionaries.concatenate(batches);
        long[] found = ((LongVector) Vectors.concatenate(runs)).values();
        batches.clear();
        runs.clear();
        int[] order = orderOf(found, startsOf(found));
        for (int first = 0; first < order.length; first += batchRows) {
            int count = Math.min(batchRows, order.length - first);
            Batch batch = all.gather(order, first, count);
            listener.accept(batch, prober.probe(batch, new Candidates(Rows.gather(found, order, first, count), null)));
        }
        heldBytes = 0;
        memory.hold(0);
    }

    private int[] startsOf(long[] found) {
        int[] starts = new int[table.size() + 2];
        for (long run : found) {
            starts[rank(run) + 1]++;
        }
        for (int index = 1; index < starts.length; index++) {
            starts[index] += starts[index - 1];
        }
        return starts;
    }

    private static int[] orderOf(long[] found, int[] starts) {
        int[] order = new int[found.length];
        for (int row = 0; row < found.length; row++) {
            order[starts[rank(found[row])]++] = row;
        }
        return order;
    }

    /** Where the run ends, so that rows without one come first. */
    private static int rank(long run) {
        return Slices.start(run) + Slices.length(run);
    }
}
