package dev.tenon.operator.join;

import dev.tenon.expression.Input;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.Keys;
import dev.tenon.vector.key.Prefetch;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An index for any keys: open addressing, with one slot per distinct key. A slot is two neighbouring words, the key's
 * hash and its run, so a probe costs one cache miss.
 *
 * <pre>
 *   rows    0:a 1:b 2:a 3:a      slots   [ ] [hash b, (0,1)] [ ] [hash a, (1,3)]
 *                                order   1 | 0 2 3
 * </pre>
 */
final class HashedKeys implements KeyIndex {
    private static final int SLOTS_PER_ROW = 2;

    /** The slots of so many rows are fetched at a time, and are still in the cache when their turn comes. */
    private static final int ROWS_AHEAD = 256;

    private final Keys keys;
    private final int capacity;
    private final long[] slots;
    private int @Nullable [] order;
    private int longestRun;

    HashedKeys(Keys keys) {
        this.keys = keys;
        capacity = keys.size() * SLOTS_PER_ROW + 1;
        slots = new long[2 * capacity];
        int[] slotOfRow = countRuns();
        if (longestRun > 1) {
            order = orderRuns(slotOfRow);
        }
    }

    /** Leaves in each slot the key's first row and its count. */
    private int[] countRuns() {
        long[] hashes = keys.hashes();
        boolean[] unmatchable = keys.unmatchable();
        int[] slotOfRow = new int[keys.size()];
        for (int from = 0; from < slotOfRow.length; from += ROWS_AHEAD) {
            countRows(hashes, unmatchable, slotOfRow, from, Math.min(slotOfRow.length, from + ROWS_AHEAD));
        }
        return slotOfRow;
    }

    private void countRows(long[] hashes, boolean @Nullable [] unmatchable, int[] slotOfRow, int from, int to) {
        for (int row = from; row < to; row++) {
            slotOfRow[row] = Hashing.slot(hashes[row], capacity);
        }
        Prefetch.words(slots, 2, slotOfRow, from, to);
        for (int row = from; row < to; row++) {
            slotOfRow[row] = unmatchable != null && unmatchable[row] ? -1 : count(hashes[row], row);
        }
    }

    private int count(long hash, int row) {
        int slot = slotOf(hash, keys, row);
        long run = slots[2 * slot + 1];
        run = Slices.of(run == Slices.EMPTY ? row : Slices.start(run), Slices.length(run) + 1);
        slots[2 * slot] = hash;
        slots[2 * slot + 1] = run;
        longestRun = Math.max(longestRun, Slices.length(run));
        return slot;
    }

    /** Points each run at its end, then fills it backwards, which leaves it pointing at its start. */
    private int[] orderRuns(int[] slotOfRow) {
        int end = 0;
        for (int slot = 0; slot < capacity; slot++) {
            int length = Slices.length(slots[2 * slot + 1]);
            end += length;
            slots[2 * slot + 1] = length == 0 ? Slices.EMPTY : Slices.of(end, length);
        }
        int[] ordered = new int[end];
        for (int to = slotOfRow.length; to > 0; to -= ROWS_AHEAD) {
            placeRows(slotOfRow, ordered, Math.max(0, to - ROWS_AHEAD), to);
        }
        return ordered;
    }

    private void placeRows(int[] slotOfRow, int[] ordered, int from, int to) {
        Prefetch.words(slots, 2, slotOfRow, from, to);
        for (int row = to - 1; row >= from; row--) {
            if (slotOfRow[row] >= 0) {
                long run = slots[2 * slotOfRow[row] + 1];
                ordered[Slices.start(run) - 1] = row;
                slots[2 * slotOfRow[row] + 1] = Slices.of(Slices.start(run) - 1, Slices.length(run));
            }
        }
    }

    /** The slot that holds this key, or the empty one where it would go. */
    private int slotOf(long hash, Keys wanted, int row) {
        int slot = Hashing.slot(hash, capacity);
        while (true) {
            long run = slots[2 * slot + 1];
            if (run == Slices.EMPTY || (slots[2 * slot] == hash && holdsKey(run, wanted, row))) {
                return slot;
            }
            slot = slot + 1 == capacity ? 0 : slot + 1;
        }
    }

    private boolean holdsKey(long run, Keys wanted, int row) {
        return wanted.hashIsKey()
                || wanted.equal(row, keys, order == null ? Slices.start(run) : order[Slices.start(run)]);
    }

    /** Goes by hashes first, in passes over the rows that are still looking, and compares keys afterwards. */
    @Override
    public long[] find(Keys probe) {
        long[] hashes = probe.hashes();
        long[] runs = new long[hashes.length];
        boolean[] unmatchable = probe.unmatchable();
        int[] rows = unmatchable == null ? Rows.range(0, runs.length) : Rows.where(unmatchable, false);
        int[] looking = new int[ROWS_AHEAD];
        for (int from = 0; from < rows.length; from += ROWS_AHEAD) {
            int count = Math.min(ROWS_AHEAD, rows.length - from);
            prefetch(hashes, rows, from, count, looking);
            System.arraycopy(rows, from, looking, 0, count);
            for (int distance = 0; count > 0; distance++) {
                count = trySlots(distance, hashes, runs, looking, count);
            }
        }
        if (!probe.hashIsKey()) {
            compareKeys(probe, hashes, runs);
        }
        return runs;
    }

    private void prefetch(long[] hashes, int[] rows, int from, int count, int[] scratch) {
        for (int index = 0; index < count; index++) {
            scratch[index] = Hashing.slot(hashes[rows[from + index]], capacity);
        }
        Prefetch.words(slots, 2, scratch, 0, count);
    }

    /**
     * Tries the slot at a distance from each row's first, and keeps the rows that met another hash. No branch depends
     * on a slot, since a quarter of them would be mispredicted.
     */
    private int trySlots(int distance, long[] hashes, long[] runs, int[] looking, int count) {
        int left = 0;
        for (int index = 0; index < count; index++) {
            int row = looking[index];
            int slot = Hashing.slot(hashes[row], capacity) + distance;
            slot = slot >= capacity ? slot - capacity : slot;
            long run = slots[2 * slot + 1];
            runs[row] = run;
            looking[left] = row;
            left += Long.signum(run) & Long.signum(slots[2 * slot] ^ hashes[row]);
        }
        return left;
    }

    /** The rare row whose hash was a stranger's searches again, and then compares as it goes. */
    private void compareKeys(Keys probe, long[] hashes, long[] runs) {
        int[] firstRows = new int[runs.length];
        int[] rows = new int[runs.length];
        int count = 0;
        for (int row = 0; row < runs.length; row++) {
            rows[count] = row;
            firstRows[count] = Slices.start(runs[row]);
            count += Long.signum(runs[row]);
        }
        rows = Arrays.copyOf(rows, count);
        firstRows = Arrays.copyOf(firstRows, count);
        boolean[] unequal = probe.unequal(rows, keys, order == null ? firstRows : Input.pick(order, firstRows));
        for (int index = 0; index < count; index++) {
            if (unequal[index]) {
                int row = rows[index];
                runs[row] = slots[2 * slotOf(hashes[row], probe, row) + 1];
            }
        }
    }

    @Override
    public int @Nullable [] order() {
        return order;
    }

    @Override
    public int longestRun() {
        return longestRun;
    }

    @Override
    public void forEachRun(LongConsumer visitor) {
        for (int slot = 0; slot < capacity; slot++) {
            if (slots[2 * slot + 1] != Slices.EMPTY) {
                visitor.accept(slots[2 * slot + 1]);
            }
        }
    }
}
