package dev.tenon.operator.join;

import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.Keys;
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
        for (int row = 0; row < slotOfRow.length; row++) {
            slotOfRow[row] = unmatchable != null && unmatchable[row] ? -1 : count(hashes[row], row);
        }
        return slotOfRow;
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
        for (int row = slotOfRow.length - 1; row >= 0; row--) {
            if (slotOfRow[row] >= 0) {
                long run = slots[2 * slotOfRow[row] + 1];
                ordered[Slices.start(run) - 1] = row;
                slots[2 * slotOfRow[row] + 1] = Slices.of(Slices.start(run) - 1, Slices.length(run));
            }
        }
        return ordered;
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
        int[] looking = unmatchable == null ? Rows.range(0, runs.length) : Rows.where(unmatchable, false);
        for (int distance = 0, count = looking.length; count > 0; distance++) {
            count = trySlots(distance, hashes, runs, looking, count);
        }
        if (!probe.hashIsKey()) {
            compareKeys(probe, hashes, runs);
        }
        return runs;
    }

    /**
     * Tries the slot at a distance from each row's first, and keeps the rows that met another hash. No branch depends
     * on a slot, so the processor waits for many cache misses at once.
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

    private void compareKeys(Keys probe, long[] hashes, long[] runs) {
        for (int row = 0; row < runs.length; row++) {
            if (runs[row] != Slices.EMPTY && !holdsKey(runs[row], probe, row)) {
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
