package dev.tenon.operator.join;

import dev.tenon.operator.range.RangeIndex;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One window of a merge join's build side. There is no hash table: probe rows come in the same order, so each finds its run where
 * the one before it left off. Any that do not, such as those of another file, find theirs by binary search.
 */
public final class SortedRows extends BuildSide {
    private final SortKeys keys;
    private final int[] order;
    private final int[] runStarts;
    private final int longestRun;
    private final @Nullable RangeIndex ranges;

    /** The rows are sorted here if they are not already, as when they come from several files. */
    public SortedRows(Batch rows, JoinSpec join, Side side) {
        super(rows);
        keys = Ordering.ascending(join.keyFormat(side)).keysOf(rows);
        order = Sorter.order(keys);
        runStarts = Sorter.runStarts(keys, order);
        int longest = 0;
        for (int run = 1; run < runStarts.length; run++) {
            longest = Math.max(longest, runStarts[run] - runStarts[run - 1]);
        }
        longestRun = longest;
        ranges = isWorthSearching(join, longest)
                ? new RangeIndex(
                        join.inequalities(), side, join.rangeKey(side).keyColumns(rows), order, startOfEachPosition())
                : null;
    }

    private long[] startOfEachPosition() {
        long[] starts = new long[order.length];
        for (int run = 1; run < runStarts.length; run++) {
            Arrays.fill(starts, runStarts[run - 1], runStarts[run], runStarts[run - 1]);
        }
        return starts;
    }

    @Override
    @Nullable
    RangeIndex ranges() {
        return ranges;
    }

    @Override
    long[] find(Batch probe, KeyFormat probeKey) {
        SortKeys wanted = Ordering.ascending(probeKey).keysOf(probe);
        boolean[] unmatchable = probeKey.keysOf(probe).unmatchable();
        long[] found = new long[probe.size()];
        int runs = runStarts.length - 1;
        int run = 0;
        for (int row = 0; row < found.length && runs > 0; row++) {
            if (unmatchable != null && unmatchable[row]) {
                continue;
            }
            int comparison = compare(wanted, row, run);
            if (comparison > 0 && run + 1 < runs) {
                comparison = compare(wanted, row, ++run);
            }
            if (comparison != 0) {
                run = lastRunNotPast(wanted, row, comparison > 0 ? run : 0, comparison > 0 ? runs - 1 : run);
                comparison = compare(wanted, row, run);
            }
            found[row] =
                    comparison == 0 ? Slices.of(runStarts[run], runStarts[run + 1] - runStarts[run]) : Slices.EMPTY;
        }
        return found;
    }

    private int lastRunNotPast(SortKeys wanted, int row, int first, int last) {
        int low = first;
        for (int high = last; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (compare(wanted, row, middle) >= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private int compare(SortKeys wanted, int row, int run) {
        return wanted.compare(row, keys, order[runStarts[run]]);
    }

    @Override
    int rowAt(int position) {
        return ranges == null ? order[position] : ranges.order()[position];
    }

    @Override
    public int longestRun() {
        return longestRun;
    }
}
