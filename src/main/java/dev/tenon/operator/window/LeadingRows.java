package dev.tenon.operator.window;

import dev.tenon.function.define.WindowFunction;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Leaders;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Rows;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Passes on at least those of its rows that are {@link Leaders}. It gathers rows until its memory is full, and drops each that
 * too many others of its key precede. If that leaves over a quarter, the keys are too many for it, and it looks at single batches,
 * which stay in the processor's cache and still show a hot key. If that hardly pays either, it tries only a batch now and then.
 */
public final class LeadingRows implements BatchSink {
    /** Rows that pass untouched, for each one of a trial that failed. */
    private static final int PASSED_PER_TRIED = 15;
    /** With fewer, not even one key alone would show that it pays. */
    private static final double LEAST_ROWS_PER_LEADER = 8;

    private static final int TABLE_BYTES_PER_ROW = 48;

    private final Leaders leaders;
    private final MemoryLedger memory;
    private final int batchRows;
    private final BatchSink next;
    private final List<Batch> held = new ArrayList<>();
    private Size heldSize = Size.ZERO;
    private long rowsToPass;
    private boolean reduces = true;

    public LeadingRows(Leaders leaders, MemoryLedger memory, int batchRows, BatchSink next) {
        this.leaders = leaders;
        this.memory = memory;
        this.batchRows = batchRows;
        this.next = next;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (rowsToPass > 0) {
            rowsToPass -= batch.size();
            next.accept(batch);
            return;
        }
        hold(batch.compactIfSparse());
        if (bytes() < memory.limit()
                && (reduces
                        || (double) heldSize.rows()
                                < Math.max(batchRows, LEAST_ROWS_PER_LEADER * (double) leaders.count()))) {
            return;
        }
        long before = heldSize.rows();
        cut();
        reduces = heldSize.rows() <= before / 4;
        rowsToPass = heldSize.rows() > before - before / 32 ? before * PASSED_PER_TRIED : 0;
        if (!reduces || bytes() > memory.limit() / 2) {
            emit();
        }
    }

    public void flush() throws IOException {
        cut();
        emit();
    }

    private void hold(Batch batch) {
        held.add(batch);
        heldSize = heldSize.plus(new Size(batch.size(), batch.retainedBytes()));
        memory.hold(bytes());
    }

    private long bytes() {
        return ExternalSort.peakBytes(heldSize) + TABLE_BYTES_PER_ROW * heldSize.rows();
    }

    private void cut() {
        if (heldSize.rows() <= leaders.count()) {
            return;
        }
        Batch all = Batch.concatenate(held);
        List<Ordering.Part> parts = leaders.ordering().parts();
        GroupTable table = new GroupTable(new Ordering(parts.subList(0, leaders.partitionKeys())).key());
        int[] groups = table.groupsOf(all);
        SortKeys keys = new Ordering(parts.subList(leaders.partitionKeys(), parts.size())).keysOf(all);
        boolean[] leads = leaders.count() == 1 ? firsts(groups, table.size(), keys) : leads(all, groups, table.size());
        held.clear();
        heldSize = Size.ZERO;
        hold(all.select(Rows.where(leads, true)).compact());
    }

    /** The commonest case, the latest row of each key, needs no sort. */
    private boolean[] firsts(int[] groups, int groupCount, SortKeys keys) {
        int[] best = new int[groupCount];
        Arrays.fill(best, -1);
        for (int row = 0; row < groups.length; row++) {
            if (best[groups[row]] < 0 || keys.compare(row, keys, best[groups[row]]) < 0) {
                best[groups[row]] = row;
            }
        }
        boolean takesTies = leaders.rank() != WindowFunction.Kind.ROWS_BEFORE;
        boolean[] leads = new boolean[groups.length];
        for (int row = 0; row < groups.length; row++) {
            leads[row] = best[groups[row]] == row || (takesTies && keys.compare(row, keys, best[groups[row]]) == 0);
        }
        return leads;
    }

    /** Sorts only the rows of the keys that have too many. */
    private boolean[] leads(Batch all, int[] groups, int groupCount) {
        int[] sizes = new int[groupCount];
        for (int group : groups) {
            sizes[group]++;
        }
        boolean[] leads = new boolean[groups.length];
        for (int row = 0; row < groups.length; row++) {
            leads[row] = sizes[groups[row]] <= leaders.count();
        }
        int[] crowded = Rows.where(leads, false);
        SortKeys keys = leaders.ordering()
                .ofKeyColumns()
                .keysOf(leaders.ordering().key().keyColumns(all).select(crowded));
        int[] order = Sorter.order(keys);
        long place = 0;
        long rank = 0;
        for (int index = 0; index < order.length; index++) {
            int shared = index == 0 ? Page.NO_ROW_BEFORE : keys.sharedParts(order[index], keys, order[index - 1]);
            if (shared < leaders.partitionKeys()) {
                place = 1;
                rank = 1;
            } else {
                place++;
                if (shared < keys.parts() || leaders.rank() == WindowFunction.Kind.ROWS_BEFORE) {
                    rank = leaders.rank() == WindowFunction.Kind.GROUPS_BEFORE ? rank + 1 : place;
                }
            }
            leads[crowded[order[index]]] = rank <= leaders.count();
        }
        return leads;
    }

    private void emit() throws IOException {
        for (Batch batch : held) {
            for (int first = 0; first < batch.size(); first += batchRows) {
                batch.slice(first, Math.min(batchRows, batch.size() - first)).forEachPiece(Batch.TARGET_BYTES, next);
            }
        }
        held.clear();
        heldSize = Size.ZERO;
        memory.hold(0);
    }
}
