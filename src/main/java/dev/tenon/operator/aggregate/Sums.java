package dev.tenon.operator.aggregate;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Vector;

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

    /** In 128 bits. A sum that outgrows them stays at a value that no decimal holds, and so ends as NULL. */
    static final class OfDecimals extends PairAccumulator {
        private static final long OVERFLOWED = Long.MIN_VALUE;

        @Override
        void addPresent(Vector values, int[] groups) {
            PairVector pairs = asResults(values);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                long before = highs[group];
                long added = pairs.high()[row];
                long low = lows[group] + pairs.low()[row];
                long carry = ((lows[group] & pairs.low()[row]) | ((lows[group] | pairs.low()[row]) & ~low))
                        >>> (Long.SIZE - 1);
                long high = before + added + carry;
                boolean overflows =
                        ((before ^ high) & (added ^ high)) < 0 || before == OVERFLOWED || added == OVERFLOWED;
                highs[group] = overflows ? OVERFLOWED : high;
                lows[group] = low;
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
}
