package dev.tenon.vector.key;

import dev.tenon.common.Units;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;

/**
 * Brings scattered memory into the processor's cache ahead of a loop that would wait for each place in turn. Java has no
 * instruction for that, but in a loop that only reads, dozens of misses overlap.
 */
public final class Prefetch {
    /** Less than this is near the processor anyway. */
    public static final long LEAST_BYTES = Units.MB;

    /** Takes what was read, or the compiler would drop the reading. Threads may overwrite each other. */
    static long unused;

    private Prefetch() {}

    public static void strings(BytesVector strings) {
        byte[] data = strings.data();
        if (data.length < LEAST_BYTES) {
            return;
        }
        int sum = 0;
        for (long slice : strings.slices()) {
            // An empty string may start at the array's end.
            sum += data[Math.min(Slices.start(slice), data.length - 1)];
        }
        unused = sum;
    }

    /** The word at {@code stride} times each of the places from {@code from} up to {@code to}. A negative place stands for none. */
    public static void words(long[] words, int stride, int[] places, int from, int to) {
        if ((long) Long.BYTES * words.length < LEAST_BYTES) {
            return;
        }
        long sum = 0;
        for (int index = from; index < to; index++) {
            sum += words[stride * Math.max(0, places[index])];
        }
        unused = sum;
    }
}
