package dev.tenon.operator.aggregate;

import dev.tenon.plan.logical.Aggregation;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The accumulators of SUM. */
final class Sums {
    private Sums() {}

    /** Integers wrap, as in Hive. */
    static final class OfWords extends WordAccumulator {
        private final boolean floating;

        OfWords(boolean floating) {
            this.floating = floating;
        }

        @Override
        void addPresent(Vector values, int[] groups) {
            long[] words = ((LongVector) values).values();
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                kept[group] = floating
                        ? Double.doubleToRawLongBits(
                                Double.longBitsToDouble(kept[group]) + Double.longBitsToDouble(words[row]))
                        : kept[group] + words[row];
                seen[group] = true;
            }
        }
    }

    /** What the sum of two unsigned words carries. */
    private static long carry(long one, long other) {
        return ((one & other) | ((one | other) & ~(one + other))) >>> (Long.SIZE - 1);
    }

    /** Of values that fit one word, in two. No table has enough rows to outgrow them. */
    static final class OfDecimals extends PairAccumulator {
        @Override
        void addPresent(Vector values, int[] groups) {
            PairVector pairs = asResults(values);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                highs[group] += pairs.high()[row] + carry(lows[group], pairs.low()[row]);
                lows[group] += pairs.low()[row];
                seen[group] = true;
            }
        }

        @Override
        PairVector asResults(Vector arguments) {
            if (!(arguments instanceof LongVector words)) {
                return (PairVector) arguments;
            }
            long[] signs = new long[words.size()];
            for (int row = 0; row < signs.length; row++) {
                signs[row] = words.values()[row] >> (Long.SIZE - 1);
            }
            return new PairVector(signs, words.values(), words.nulls());
        }
    }

    /** Gives an {@link Aggregation#wideSum}, so that a later row can undo an overflow. */
    static final class OfWideDecimals extends Accumulator {
        private long[] laps = new long[0];
        private long[] highs = new long[0];
        private long[] lows = new long[0];

        @Override
        void addPresent(Vector values, int[] groups) {
            List<Vector> parts = asResults(values).members();
            PairVector pairs = (PairVector) parts.get(0);
            long[] addedLaps = ((LongVector) parts.get(1)).values();
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                long added = pairs.high()[row];
                long high = highs[group] + added + carry(lows[group], pairs.low()[row]);
                boolean wraps = ((highs[group] ^ high) & (added ^ high)) < 0;
                laps[group] += addedLaps[row] + (!wraps ? 0 : added < 0 ? -1 : 1);
                highs[group] = high;
                lows[group] += pairs.low()[row];
                seen[group] = true;
            }
        }

        @Override
        StructVector asResults(Vector arguments) {
            return arguments instanceof StructVector sums
                    ? sums
                    : sums(arguments, new long[arguments.size()]).withNulls(arguments.nulls());
        }

        @Override
        Vector values(int from, int to) {
            return sums(
                    new PairVector(Arrays.copyOfRange(highs, from, to), Arrays.copyOfRange(lows, from, to), null),
                    Arrays.copyOfRange(laps, from, to));
        }

        private static StructVector sums(Vector totals, long[] laps) {
            return new StructVector(laps.length, List.of(totals, new LongVector(laps, null)), null);
        }

        @Override
        void resize(int capacity) {
            laps = Arrays.copyOf(laps, capacity);
            highs = Arrays.copyOf(highs, capacity);
            lows = Arrays.copyOf(lows, capacity);
        }

        @Override
        long bytes() {
            return (1L + 3 * Long.BYTES) * lows.length;
        }
    }
}
