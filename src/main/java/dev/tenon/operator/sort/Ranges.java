package dev.tenon.operator.sort;

import dev.tenon.vector.Batch;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.stream.IntStream;

/**
 * Finds the range of each row among sorted bounds. A row that ties with bounds may go to any range that they border, and such rows
 * take turns, so a frequent value is spread over as many tasks as it needs.
 */
public final class Ranges {
    private final Ordering ordering;
    private final SortKeys bounds;

    /** For each bound, how many in a row from there on are equal to it. */
    private final int[] ties;

    private int turn;

    public Ranges(Ordering ordering, Batch bounds) {
        this.ordering = ordering;
        this.bounds = ordering.ofKeyColumns().keysOf(bounds);
        ties = new int[bounds.size()];
        for (int index = ties.length - 1; index >= 0; index--) {
            boolean tiesWithNext = index + 1 < ties.length && this.bounds.compare(index, this.bounds, index + 1) == 0;
            ties[index] = tiesWithNext ? ties[index + 1] + 1 : 1;
        }
    }

    /** The bounds that cut a sample of the sort columns into equal ranges. */
    public static Batch bounds(Ordering ordering, Batch sample, int ranges) {
        int[] order = Sorter.order(ordering.ofKeyColumns().keysOf(sample));
        int[] picked = IntStream.range(1, ranges)
                .map(range -> order[(int) ((long) range * order.length / ranges)])
                .toArray();
        return sample.gather(picked, 0, picked.length).compact();
    }

    public int[] of(Batch batch) {
        SortKeys keys = ordering.keysOf(batch);
        int[] ranges = new int[batch.size()];
        for (int row = 0; row < ranges.length; row++) {
            int range = firstBoundNotBefore(keys, row);
            if (range < ties.length && bounds.compare(range, keys, row) == 0) {
                range += Math.floorMod(turn++, ties[range] + 1);
            }
            ranges[row] = range;
        }
        return ranges;
    }

    private int firstBoundNotBefore(SortKeys keys, int row) {
        int low = 0;
        for (int high = ties.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (bounds.compare(middle, keys, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
