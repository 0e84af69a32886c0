package dev.tenon.benchmark;

import java.util.Arrays;

/**
 * Stands for a multiset of rows: their number, and the sum of a hash of each. A row's hash covers the type and value of
 * every column, in order. Being a sum, it ignores the order of rows and files, but counts a duplicate.
 */
record Digest(long rows, long sum) {
    static final Digest EMPTY = new Digest(0, 0);

    static Digest ofHashes(long[] hashes, int rows) {
        return new Digest(rows, Arrays.stream(hashes, 0, rows).sum());
    }

    Digest plus(Digest other) {
        return new Digest(rows + other.rows, sum + other.sum);
    }

    void mustEqual(Digest expected, String source) {
        if (!equals(expected)) {
            throw new RunFailure("The rows disagree: " + this + ", against " + expected + " from " + source + ".");
        }
    }

    @Override
    public String toString() {
        return "%,d rows with digest %016x".formatted(rows, sum);
    }
}
