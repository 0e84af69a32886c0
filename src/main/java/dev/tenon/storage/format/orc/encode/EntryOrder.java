package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.StringSet;
import java.util.Arrays;

/**
 * Finds the rows that may have the least and the greatest of a dictionary's strings. Every row group needs those, and most have the
 * same entries again, so the entries are sorted once comparing them has cost about as much as that.
 */
final class EntryOrder {
    private static final int COMPARISONS_PER_ENTRY = 8;

    private final StringSet entries;
    /** Of the entries that there were at the last sort. */
    private int[] ranks = {};

    private long unranked;

    EntryOrder(StringSet entries) {
        this.entries = entries;
    }

    /** Keeps of the first {@code count} rows those without a rank and the two outermost of the others. Returns how many they are. */
    int keepCandidates(int[] rows, int count, long[] entryOfRow) {
        if (unranked > (long) COMPARISONS_PER_ENTRY * entries.size()) {
            sort();
        }
        // A rank and then its row, so that one comparison moves both.
        long least = Long.MAX_VALUE;
        long greatest = -1;
        int kept = 0;
        for (int index = 0; index < count; index++) {
            int entry = (int) entryOfRow[rows[index]];
            if (entry < ranks.length) {
                long ranked = (long) ranks[entry] << Integer.SIZE | rows[index];
                least = Math.min(least, ranked);
                greatest = Math.max(greatest, ranked);
            } else {
                rows[kept++] = rows[index];
            }
        }
        unranked += kept;
        if (greatest >= 0) {
            rows[kept++] = (int) greatest;
        }
        if (least < greatest) {
            rows[kept++] = (int) least;
        }
        return kept;
    }

    private void sort() {
        byte[] data = entries.data();
        Integer[] order = new Integer[entries.size()];
        Arrays.setAll(order, entry -> entry);
        Arrays.sort(
                order,
                (one, other) -> Arrays.compareUnsigned(
                        data,
                        entries.start(one),
                        entries.start(one + 1),
                        data,
                        entries.start(other),
                        entries.start(other + 1)));
        ranks = new int[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranks[order[rank]] = rank;
        }
        unranked = 0;
    }

    long bytes() {
        return (long) Integer.BYTES * ranks.length;
    }
}
