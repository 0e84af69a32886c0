package dev.tenon.operator.exchange;

import dev.tenon.vector.Batch;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts rows into groups: the partitions of a shuffle, the sub-partitions of a spill, or hot keys. It gathers many batches
 * before it does, so that even a thousand groups each come out in runs worth a block.
 *
 * <pre>
 *   rows    a b c d e f        order  b e | a c f      group 0: b e
 *   groups  1 0 1 - 0 1                                group 1: a c f
 * </pre>
 */
public final class Scatter {
    /** The group of a row that is not wanted. */
    public static final int DROP = -1;

    /** Takes the rows of one group, in their order of arrival. */
    @FunctionalInterface
    public interface GroupSink {
        void accept(int group, Batch batch) throws IOException;
    }

    private final MemoryLedger memory;
    private final int blockRows;
    private final GroupSink sink;
    private final List<Batch> batches = new ArrayList<>();
    private final List<int[]> groups = new ArrayList<>();
    private long heldBytes;

    public Scatter(MemoryLedger memory, int blockRows, GroupSink sink) {
        this.memory = memory;
        this.blockRows = blockRows;
        this.sink = sink;
    }

    public void add(Batch batch, int[] groupOfRow) throws IOException {
        Batch owned = batch.compactIfSparse();
        // Twice, for the copy that a flush makes, and then the group and the place in the order of each row.
        long bytes = 2 * owned.retainedBytes() + 2L * Integer.BYTES * batch.size();
        if (!memory.tryHold(heldBytes + bytes)) {
            flush();
            memory.hold(bytes);
        }
        batches.add(owned);
        groups.add(groupOfRow);
        heldBytes += bytes;
    }

    public void flush() throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        Batch all = Batch.concatenate(batches);
        batches.clear();
        int[] starts = countRows();
        int[] order = new int[all.size()];
        int[] next = starts.clone();
        int row = 0;
        for (int[] groupOfRow : groups) {
            for (int group : groupOfRow) {
                order[next[group - DROP]++] = row++;
            }
        }
        groups.clear();

        for (int group = 0; group - DROP + 1 < starts.length; group++) {
            emit(group, all, order, starts[group - DROP], starts[group - DROP + 1]);
        }
        heldBytes = 0;
        memory.hold(0);
    }

    /** Where each group starts in the order, from {@link #DROP} on, and then where the last one ends. */
    private int[] countRows() {
        int last = DROP;
        for (int[] groupOfRow : groups) {
            for (int group : groupOfRow) {
                last = Math.max(last, group);
            }
        }
        int[] starts = new int[last - DROP + 2];
        for (int[] groupOfRow : groups) {
            for (int group : groupOfRow) {
                starts[group - DROP + 1]++;
            }
        }
        for (int index = 1; index < starts.length; index++) {
            starts[index] += starts[index - 1];
        }
        return starts;
    }

    private void emit(int group, Batch all, int[] order, int start, int end) throws IOException {
        for (int first = start; first < end; first += blockRows) {
            all.gather(order, first, Math.min(blockRows, end - first))
                    .forEachPiece(Batch.TARGET_BYTES, piece -> sink.accept(group, piece));
        }
    }
}
