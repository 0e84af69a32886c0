package dev.tenon.operator.join;

import dev.tenon.vector.key.Keys;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a {@link JoinTable} by key. Each key has a run: a slice of {@link #order}, in which its rows lie
 * together. A look-up therefore costs the same however many duplicates there are, and a hot key is in no other's way.
 */
sealed interface KeyIndex permits HashedKeys, DenseKeys {
    /** The most that either kind takes while it is built. */
    int BYTES_PER_ROW = 48;

    static KeyIndex of(Keys keys) {
        KeyIndex dense = DenseKeys.tryToIndex(keys);
        return dense == null ? new HashedKeys(keys) : dense;
    }

    /** For each row, its key's run as {@link Slices}, or the empty slice. */
    long[] find(Keys probe);

    /** Absent if every run is one row, and starts at that row's number. */
    int @Nullable [] order();

    int longestRun();

    void forEachRun(LongConsumer visitor);
}
