package dev.tenon.operator.window;

import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.PairVector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds one bound of a RANGE frame for row after row. A bound never moves back, so each search gallops on from the last. */
final class RangeSearch {
    private final Pages pages;
    private final RangeKeys keys;
    private final long distance;
    /** Whether the rows that tie with the moved key come before the bound. */
    private final boolean isEnd;

    private @Nullable Page page;
    private long lastRow = -1;
    private long lastBound;

    RangeSearch(WindowSpec window, Pages pages, long distance, boolean isEnd) {
        this.pages = pages;
        this.distance = distance;
        this.isEnd = isEnd;
        keys = RangeKeys.of(window);
    }

    long[] bounds(Slice slice) throws IOException {
        PairVector targets = keys.moved(slice.rows(), distance);
        long[] starts = slice.partitionStarts();
        long[] ends = slice.partitionEnds();
        long[] bounds = new long[starts.length];
        // A slice that proved too large is asked for again in parts.
        long bound = slice.start() > lastRow ? lastBound : 0;
        for (int row = 0; row < bounds.length; row++) {
            bound = firstNotBefore(targets, row, Math.max(bound, starts[row]), ends[row]);
            bounds[row] = bound;
        }
        lastRow = slice.start() + bounds.length - 1;
        lastBound = bound;
        return bounds;
    }

    private long firstNotBefore(PairVector targets, int row, long from, long end) throws IOException {
        long low = from;
        long high = from;
        for (long step = 1; high < end && isBefore(high, targets, row); step *= 2) {
            low = high + 1;
            high = Math.min(end, high + step);
        }
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (isBefore(middle, targets, row)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isBefore(long position, PairVector targets, int row) throws IOException {
        Page holder = page != null && page.holds(position) ? page : pages.at(position);
        page = holder;
        int order = keys.compare(holder.rangeKeys(), (int) (position - holder.start()), targets, row);
        return isEnd ? order <= 0 : order < 0;
    }
}
