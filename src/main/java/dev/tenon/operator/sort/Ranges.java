package dev.tenon.operator.sort;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;

/**
 * Finds the range of each row among sorted bounds. Rows that tie with bounds are dealt out among the ranges that those border, in
 * the shares that the sample showed, so a frequent value is spread over as many tasks as it needs.
 */
public final class Ranges {
    private static final long WHOLE = 1L << 32;
    /** Steps of the golden ratio cover a circle evenly, also if only every few of them count. */
    private static final long GOLDEN_STEP = 0x9E3779B9L;

    private final Ordering ordering;
    private final SortKeys bounds;

    /** For each bound, the share of the rows with its value that come before it, out of {@link #WHOLE}. */
    private final long[] sharesBefore;

    private long turn;

    public Ranges(Ordering ordering, Batch bounds) {
        this.ordering = ordering;
        this.bounds = ordering.ofKeyColumns().keysOf(bounds);
        sharesBefore = ((LongVector) bounds.column(bounds.columns().size() - 1)).values();
    }

    /** The bounds that cut a sample of the sort columns into equal ranges. Their last column has the shares. */
    public static Batch bounds(Ordering ordering, Batch sample, int ranges) {
        SortKeys keys = ordering.ofKeyColumns().keysOf(sample);
        int[] order = Sorter.order(keys);
        int[] runStarts = Sorter.runStarts(keys, order);
        int[] picked = new int[ranges - 1];
        long[] shares = new long[picked.length];
        int run = 0;
        for (int bound = 0; bound < picked.length; bound++) {
            double place = (bound + 1.0) * order.length / ranges;
            while (runStarts[run + 1] <= place) {
                run++;
            }
            picked[bound] = order[(int) place];
            shares[bound] = (long) (WHOLE * (place - runStarts[run]) / (runStarts[run + 1] - runStarts[run]));
        }
        return sample.gather(picked, 0, picked.length).compact().with(new LongVector(shares, null));
    }

    public int[] of(Batch batch) {
        SortKeys keys = ordering.keysOf(batch);
        int[] ranges = new int[batch.size()];
        for (int row = 0; row < ranges.length; row++) {
            turn = (turn + GOLDEN_STEP) % WHOLE;
            ranges[row] = firstBoundAfter(keys, row);
        }
        return ranges;
    }

    private int firstBoundAfter(SortKeys keys, int row) {
        int low = 0;
        for (int high = sharesBefore.length; low < high; ) {
            int middle = (low + high) >>> 1;
            int order = bounds.compare(middle, keys, row);
            if (order < 0 || (order == 0 && sharesBefore[middle] <= turn)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
