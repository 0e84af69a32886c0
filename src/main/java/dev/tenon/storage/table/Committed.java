package dev.tenon.storage.table;

import java.util.Collections;
import java.util.List;

/**
 * The transactions, or the writes to one table, that had been committed at one moment: all up to the {@code highest}, but for some.
 *
 * @param open in ascending order
 * @param aborted in ascending order
 */
public record Committed(long highest, List<Long> open, List<Long> aborted) {
    public Committed {
        open = open.stream().sorted().toList();
        aborted = aborted.stream().sorted().toList();
    }

    public boolean has(long id) {
        return hasAll(id, id);
    }

    public boolean hasAll(long first, long last) {
        return count(first, last) == last - first + 1;
    }

    public boolean hasAny(long first, long last) {
        return count(first, last) > 0;
    }

    /** Every id below it is committed or aborted for good. */
    public long firstUndecided() {
        return open.isEmpty() ? highest + 1 : Math.min(open.get(0), highest + 1);
    }

    private long count(long first, long last) {
        long end = Math.min(last, highest) + 1;
        return first >= end
                ? 0
                : end - first - (below(open, end) - below(open, first)) - (below(aborted, end) - below(aborted, first));
    }

    private static int below(List<Long> ids, long id) {
        int place = Collections.binarySearch(ids, id);
        return place < 0 ? -place - 1 : place;
    }
}
