package dev.tenon.operator.aggregate;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** Keeps one word for each group. */
abstract sealed class WordAccumulator extends Accumulator permits Sums.OfWords, Extremes.OfWords {
    long[] kept = new long[0];

    @Override
    final void resize(int capacity) {
        kept = Arrays.copyOf(kept, capacity);
    }

    @Override
    Vector values(int from, int to) {
        return new LongVector(Arrays.copyOfRange(kept, from, to), null);
    }

    @Override
    final long bytes() {
        return (1L + Long.BYTES) * kept.length;
    }
}
