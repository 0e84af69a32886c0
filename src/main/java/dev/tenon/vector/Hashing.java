package dev.tenon.vector;

/**
 * The hash of keys, and independent ways to reduce it. The shuffle takes its high half and a hash table its low half, so the
 * keys of one partition still spread over a whole table.
 */
public final class Hashing {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashing() {}

    /** Scrambles a word one to one, so that different words never share a hash. The constants are SplitMix64's. */
    public static long mix(long word) {
        long mixed = word + GOLDEN_RATIO;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }

    public static long combine(long hash, long word) {
        return mix(hash ^ word);
    }

    public static long ofBytes(byte[] data, int start, int length) {
        long hash = length * GOLDEN_RATIO;
        int end = start + length;
        if (length < Long.BYTES) {
            return combine(hash, Bytes.prefix(data, start, length) >>> (Long.SIZE - Byte.SIZE * length));
        }
        for (int position = start; position < end - Long.BYTES; position += Long.BYTES) {
            // Half a mix is enough between words, since a whole one follows the last.
            hash = (hash ^ Bytes.wordAt(data, position)) * GOLDEN_RATIO;
            hash ^= hash >>> Integer.SIZE;
        }
        // The last word overlaps the one before it, which saves a loop over the odd bytes.
        return combine(hash, Bytes.wordAt(data, end - Long.BYTES));
    }

    public static int partition(long hash, int partitions) {
        return (int) (((hash >>> Integer.SIZE) * partitions) >>> Integer.SIZE);
    }

    /** Divides again the rows that {@code depth} earlier divisions put together. */
    public static int subPartition(long hash, int depth, int partitions) {
        return partition(mix(hash + depth), partitions);
    }

    public static int slot(long hash, int slots) {
        return (int) ((Integer.toUnsignedLong((int) hash) * slots) >>> Integer.SIZE);
    }
}
