package dev.tenon.plan;

import dev.tenon.storage.table.Oddities;

/**
 * Figures of one task, or of many.
 *
 * @param localSpillBytes written to local disk because a hash table would not fit
 * @param peakHashTableBytes the most that the hash tables of one worker took at once
 */
public record Counters(
        long rowsScanned,
        long shuffleBytes,
        long skewSpillBytes,
        long localSpillBytes,
        long peakHashTableBytes,
        Oddities oddities) {
    public static final Counters ZERO = new Counters(0, 0, 0, 0, 0, Oddities.NONE);

    public Counters plus(Counters other) {
        return new Counters(
                rowsScanned + other.rowsScanned,
                shuffleBytes + other.shuffleBytes,
                skewSpillBytes + other.skewSpillBytes,
                localSpillBytes + other.localSpillBytes,
                Math.max(peakHashTableBytes, other.peakHashTableBytes),
                oddities.plus(other.oddities));
    }
}
