package dev.tenon.operator.join;

import dev.tenon.operator.sort.Sorter;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;

/**
 * One window of a merge join's build side. There is no hash table: probe rows come in the same order, so each finds its run where
 * the one before it left off. Any that do not, such as those of another file, find theirs by binary search.
 */
public final class SortedRows extends BuildSide {
    private final SortKeys keys;
    private final int[] order;
    private final int[] runStarts;
    private final int longestRun;

    /** The rows are sorted here if they are not already, as when they come from several files. */
    public SortedRows(Batch rows, KeyFormat key) {
        super(rows);
        keys = Ordering.ascending(key).keysOf(rows);
        order = Sorter.order(keys);
        runStarts = Sorter.runStarts(keys, order);
        int longest = 0;
        for (int run = 1; run < runStarts.length; run++) {
            longest = Math.max(longest, runStarts[run] - runStarts[run - 1]);
        }
        longestRun = longest;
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
        return order[position];
    }

    @Override
    public int longestRun() {
        return longestRun;
    }
}
