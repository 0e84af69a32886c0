package dev.tenon.vector;

import java.util.Arrays;

/** Distinct byte strings, numbered in the order in which they came: end to end in one array, and found by linear probing. */
public final class StringSet {
    private static final int FIRST_ENTRIES = 64;

    private byte[] bytes = new byte[0];
    /** Entry {@code n} lies from {@code starts[n]} to {@code starts[n + 1]}. */
    private int[] starts = new int[FIRST_ENTRIES + 1];
    /** The high half of an entry's hash, then its number plus one. 0 is free. At most half are taken. */
    private long[] slots = new long[2 * FIRST_ENTRIES];

    private int size;

    private final KnownSlices known = new KnownSlices();

    /** Says that the next values lie in this array, and that it never changes. */
    public void expect(byte[] source) {
        known.moveTo(source, size == 0 ? 0 : (long) source.length * size / Math.max(1, starts[size]));
    }

    /** The same where the values are known to recur, so that remembering them need not wait for the array to. */
    void expectOften(byte[] source) {
        expect(source);
        expect(source);
    }

    /** The number of this value's entry, which is made if there is none. */
    public int add(byte[] value, int offset, int length) {
        if (!known.covers(value)) {
            return findOrAppend(value, offset, length);
        }
        int entry = known.entryAt(offset);
        if (entry == KnownSlices.UNKNOWN || length(entry) != length) {
            entry = findOrAppend(value, offset, length);
            known.put(offset, entry);
        }
        return entry;
    }

    private int findOrAppend(byte[] value, int offset, int length) {
        int hash = (int) (Hashing.ofBytes(value, offset, length) >>> Integer.SIZE);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int entry = (int) slots[slot] - 1;
            if (hashIn(slots[slot]) == hash
                    && Arrays.equals(bytes, starts[entry], starts[entry + 1], value, offset, offset + length)) {
                return entry;
            }
        }
        slots[slot] = ((long) hash << Integer.SIZE) | (size + 1);
        return append(value, offset, length);
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }

    private int append(byte[] value, int offset, int length) {
        int end = Math.addExact(starts[size], length);
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + bytes.length / 2));
        }
        System.arraycopy(value, offset, bytes, starts[size], length);
        starts[++size] = end;
        if (size == starts.length - 1) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * size + 1);
        long[] old = slots;
        slots = new long[2 * old.length];
        int mask = slots.length - 1;
        for (long taken : old) {
            if (taken != 0) {
                int slot = hashIn(taken) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = taken;
            }
        }
    }

    public int size() {
        return size;
    }

    /** Holds every entry so far. A later one may move them to another array, though not to another place in it. */
    public byte[] data() {
        return bytes;
    }

    public int start(int entry) {
        return starts[entry];
    }

    public int length(int entry) {
        return starts[entry + 1] - starts[entry];
    }

    /** Twice the present size, since old and new arrays exist together while they grow. */
    public long peakBytes() {
        return 2 * (bytes.length + (long) Integer.BYTES * starts.length + (long) Long.BYTES * slots.length)
                + known.bytes();
    }
}
