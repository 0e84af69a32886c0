package dev.tenon.function.aggregate;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.Prefetch;
import dev.tenon.vector.key.SortKeys;
import java.util.Arrays;

/** The accumulators of MIN and MAX, in the order of {@link SortKeys}. The sign is 1 for the greatest, and -1 for the least. */
final class Extremes {
    private Extremes() {}

    static Accumulator accumulator(Type type, int sign, boolean innerNullIsLeast) {
        return switch (type.layout()) {
            case LONG -> new OfWords(sign, type.isFloatingPoint());
            case PAIR -> new OfPairs(sign);
            case BYTES -> new OfBytes(sign);
            case LIST, STRUCT -> new NestedExtremes(type, sign, innerNullIsLeast);
        };
    }

    static final class OfWords extends WordAccumulator {
        private final int sign;
        private final boolean floating;

        OfWords(int sign, boolean floating) {
            this.sign = sign;
            this.floating = floating;
        }

        @Override
        protected void mergePresent(Vector values, int[] groups) {
            long[] words = (floating ? SortKeys.asOrderedWords((LongVector) values) : (LongVector) values).values();
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                if (!seen[group] || sign * Long.compare(words[row], kept[group]) > 0) {
                    kept[group] = words[row];
                    seen[group] = true;
                }
            }
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return new LongVector(
                    Arrays.stream(kept, from, to)
                            .map(word -> floating ? SortKeys.flipNegative(word) : word)
                            .toArray(),
                    null);
        }
    }

    static final class OfPairs extends PairAccumulator {
        private final int sign;

        OfPairs(int sign) {
            this.sign = sign;
        }

        @Override
        protected void mergePresent(Vector values, int[] groups) {
            PairVector pairs = (PairVector) values;
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                int order = pairs.high()[row] != highs[group]
                        ? Long.compare(pairs.high()[row], highs[group])
                        : Long.compareUnsigned(pairs.low()[row], lows[group]);
                if (!seen[group] || sign * order > 0) {
                    highs[group] = pairs.high()[row];
                    lows[group] = pairs.low()[row];
                    seen[group] = true;
                }
            }
        }
    }

    /** A new best value takes the place of the old one if it fits, and otherwise a place with room to grow. */
    static final class OfBytes extends Accumulator.Sized {
        private final int sign;
        private long[] slices = new long[0];
        private int[] room = new int[0];
        private byte[] data = new byte[0];
        private int used;

        OfBytes(int sign) {
            this.sign = sign;
        }

        @Override
        protected void resize(int capacity) {
            slices = Arrays.copyOf(slices, capacity);
            room = Arrays.copyOf(room, capacity);
        }

        @Override
        protected void mergePresent(Vector values, int[] groups) {
            BytesVector strings = (BytesVector) values;
            Prefetch.strings(strings);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                if (!seen[group]
                        || sign * Bytes.compare(strings.data(), strings.slices()[row], data, slices[group]) > 0) {
                    keep(group, strings, row);
                }
            }
        }

        private void keep(int group, BytesVector strings, int row) {
            int length = strings.length(row);
            int start = Slices.start(slices[group]);
            if (length > room[group]) {
                room[group] = Math.max(length, 2 * room[group]);
                start = used;
                used = Math.addExact(used, room[group]);
                data = used > data.length ? Arrays.copyOf(data, Math.max(used, 2 * data.length)) : data;
            }
            System.arraycopy(strings.data(), strings.start(row), data, start, length);
            slices[group] = Slices.of(start, length);
            seen[group] = true;
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return new BytesVector(data, Arrays.copyOfRange(slices, from, to), null);
        }

        @Override
        public long bytesOf(int group) {
            return Slices.length(slices[group]);
        }

        @Override
        public long ceilingBytes() {
            return 0;
        }

        @Override
        public long bytes() {
            return (1L + Long.BYTES + Integer.BYTES) * slices.length + data.length;
        }
    }
}
