package dev.tenon.function.aggregate;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** Keeps one word for each group. */
abstract sealed class WordAccumulator extends Accumulator permits Sums.OfRows, Sums.OfWords, Extremes.OfWords {
    long[] kept = new long[0];

    @Override
    protected final void resize(int capacity) {
        kept = Arrays.copyOf(kept, capacity);
    }

    @Override
    protected Vector statesOf(int from, int to) {
        return new LongVector(Arrays.copyOfRange(kept, from, to), null);
    }

    @Override
    public final long bytes() {
        return (1L + Long.BYTES) * kept.length;
    }
}
