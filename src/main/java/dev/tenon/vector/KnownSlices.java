package dev.tenon.vector;

/**
 * Remembers which dictionary entry the string at each place of an array became. Rows that come from an input's
 * dictionary or from a hash table point at the same places again and again, so most are neither hashed nor compared.
 */
final class KnownSlices {
    static final int UNKNOWN = -1;

    static final int MOST_SLOTS = 1 << 15;
    private static final int SLOTS_PER_STRING = 3;

    private static final long[] NONE = new long[0];

    /** An offset plus one, then its entry. A newcomer replaces what it collides with. */
    private long[] slots = NONE;

    private byte[] current = new byte[0];

    /** Slots per byte, as a fraction of 2 to the 32. Strings of similar length therefore never collide. */
    private long density;

    /** Starts remembering only when an array comes a second time, and if its {@code strings} are not too many. */
    void moveTo(byte[] next, long strings) {
        if (next != current) {
            current = next;
            slots = NONE;
        } else if (slots.length == 0 && strings > 0 && strings <= MOST_SLOTS) {
            slots = new long[(int) Math.min(MOST_SLOTS, SLOTS_PER_STRING * strings)];
            density = ((long) slots.length << Integer.SIZE) / (current.length + 1L);
        }
    }

    boolean covers(byte[] array) {
        return slots.length > 0 && array == current;
    }

    int entryAt(int offset) {
        long slot = slots[slotOf(offset)];
        return (int) (slot >>> Integer.SIZE) == offset + 1 ? (int) slot : UNKNOWN;
    }

    void put(int offset, int entry) {
        slots[slotOf(offset)] = ((offset + 1L) << Integer.SIZE) | entry;
    }

    private int slotOf(int offset) {
        return (int) ((offset * density) >>> Integer.SIZE);
    }

    long bytes() {
        return (long) Long.BYTES * slots.length;
    }
}
