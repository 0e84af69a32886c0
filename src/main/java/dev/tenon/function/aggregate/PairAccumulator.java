package dev.tenon.function.aggregate;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** Keeps two words for each group. */
abstract sealed class PairAccumulator extends Accumulator permits Sums.OfDecimals, Extremes.OfPairs {
    long[] highs = new long[0];
    long[] lows = new long[0];

    @Override
    protected final void resize(int capacity) {
        highs = Arrays.copyOf(highs, capacity);
        lows = Arrays.copyOf(lows, capacity);
    }

    @Override
    protected final Vector statesOf(int from, int to) {
        return new PairVector(Arrays.copyOfRange(highs, from, to), Arrays.copyOfRange(lows, from, to), null);
    }

    @Override
    public final long bytes() {
        return (1L + 2 * Long.BYTES) * lows.length;
    }
}
