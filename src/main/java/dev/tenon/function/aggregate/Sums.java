package dev.tenon.function.aggregate;

import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The accumulators of SUM and COUNT. */
final class Sums {
    private Sums() {}

    /** Decimals of over 18 digits are summed in 128 bits that wrap, beside how often they have, net. */
    static Type stateType(AggregateCall call) {
        return call.argumentTypes().get(0).layout() == Type.Layout.PAIR
                ? Type.struct(List.of(new Field("total", call.resultType()), new Field("laps", Type.BIGINT)))
                : call.resultType();
    }

    static Accumulator accumulator(AggregateCall call) {
        return switch (stateType(call).layout()) {
            case LONG -> new OfWords(call.resultType().isFloatingPoint());
            case PAIR -> new OfDecimals();
            case STRUCT -> new OfWideDecimals();
            case BYTES, LIST -> throw new IllegalArgumentException("No sum of " + call.argumentTypes());
        };
    }

    /** Adds one for each row. */
    static final class OfRows extends WordAccumulator implements Accumulator.Running {
        private LongVector ones = new LongVector(new long[0], null);

        @Override
        public Vector running(Vector states, boolean[] restarts) {
            return runningTotals((LongVector) states, restarts, false);
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            if (ones.size() != arguments.get(0).size()) {
                ones = Words.compute(arguments.get(0).size(), null, row -> 1);
            }
            return ones;
        }

        @Override
        protected void mergePresent(Vector states, int[] groups) {
            long[] counts = ((LongVector) states).values();
            for (int row = 0; row < groups.length; row++) {
                kept[groups[row]] += counts[row];
                seen[groups[row]] = true;
            }
        }
    }

    /** Integers wrap, as in Hive. */
    static final class OfWords extends WordAccumulator implements Accumulator.Running {
        private final boolean floating;

        OfWords(boolean floating) {
            this.floating = floating;
        }

        @Override
        public Vector running(Vector states, boolean[] restarts) {
            return runningTotals((LongVector) states, restarts, floating);
        }

        @Override
        protected void mergePresent(Vector values, int[] groups) {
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

    /** Row after row, so that a running sum of doubles has the digits that Hive gives it. */
    private static LongVector runningTotals(LongVector states, boolean[] restarts, boolean floating) {
        long[] totals = new long[states.size()];
        NullFlags nulls = new NullFlags(totals.length, null);
        long total = 0;
        boolean any = false;
        for (int row = 0; row < totals.length; row++) {
            if (restarts[row]) {
                total = 0;
                any = false;
            }
            if (!states.isNull(row)) {
                long word = states.values()[row];
                total = floating ? Words.of(Words.toDouble(total) + Words.toDouble(word)) : total + word;
                any = true;
            } else if (!any) {
                nulls.set(row);
            }
            totals[row] = total;
        }
        return new LongVector(totals, nulls.toArray());
    }

    /** What the sum of two unsigned words carries. */
    private static long carry(long one, long other) {
        return ((one & other) | ((one | other) & ~(one + other))) >>> (Long.SIZE - 1);
    }

    /** Of values that fit one word, in two. No table has enough rows to outgrow them. */
    static final class OfDecimals extends PairAccumulator implements Accumulator.Running {
        @Override
        public Vector running(Vector states, boolean[] restarts) {
            PairVector pairs = (PairVector) states;
            long[] high = new long[pairs.size()];
            long[] low = new long[pairs.size()];
            NullFlags nulls = new NullFlags(low.length, null);
            boolean any = false;
            for (int row = 0; row < low.length; row++) {
                any &= !restarts[row];
                if (any) {
                    high[row] = high[row - 1];
                    low[row] = low[row - 1];
                }
                if (!pairs.isNull(row)) {
                    high[row] += pairs.high()[row] + carry(low[row], pairs.low()[row]);
                    low[row] += pairs.low()[row];
                    any = true;
                } else if (!any) {
                    nulls.set(row);
                }
            }
            return new PairVector(high, low, nulls.toArray());
        }

        @Override
        protected void mergePresent(Vector values, int[] groups) {
            PairVector pairs = (PairVector) values;
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                highs[group] += pairs.high()[row] + carry(lows[group], pairs.low()[row]);
                lows[group] += pairs.low()[row];
                seen[group] = true;
            }
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            LongVector words = (LongVector) arguments.get(0);
            long[] signs = new long[words.size()];
            for (int row = 0; row < signs.length; row++) {
                signs[row] = words.values()[row] >> (Long.SIZE - 1);
            }
            return new PairVector(signs, words.values(), words.nulls());
        }
    }

    /** Counts its overflows, so that a later row can undo an overflow. */
    static final class OfWideDecimals extends Accumulator {
        private long[] laps = new long[0];
        private long[] highs = new long[0];
        private long[] lows = new long[0];

        @Override
        protected void mergePresent(Vector values, int[] groups) {
            List<Vector> parts = ((StructVector) values).members();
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
        protected Vector rowStates(List<Vector> arguments) {
            return sums(arguments.get(0), new long[arguments.get(0).size()]);
        }

        @Override
        protected Vector resultsOf(int from, int to) {
            boolean[] overflowed = new boolean[to - from];
            for (int group = from; group < to; group++) {
                overflowed[group - from] = laps[group] != 0;
            }
            return new PairVector(Arrays.copyOfRange(highs, from, to), Arrays.copyOfRange(lows, from, to), overflowed);
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return sums(
                    new PairVector(Arrays.copyOfRange(highs, from, to), Arrays.copyOfRange(lows, from, to), null),
                    Arrays.copyOfRange(laps, from, to));
        }

        private static StructVector sums(Vector totals, long[] laps) {
            return new StructVector(laps.length, List.of(totals, new LongVector(laps, null)), null);
        }

        @Override
        protected void resize(int capacity) {
            laps = Arrays.copyOf(laps, capacity);
            highs = Arrays.copyOf(highs, capacity);
            lows = Arrays.copyOf(lows, capacity);
        }

        @Override
        public long bytes() {
            return (1L + 3 * Long.BYTES) * lows.length;
        }
    }
}
