package dev.tenon.vector.key;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key column of a {@link GroupTable}: the value of each group, in order of arrival. */
final class KeyColumn {
    private final Type.Layout layout;

    /** A value, the low word of a pair, or a slice of {@link #data}. */
    private long[] words = new long[0];

    private long[] highWords = new long[0];
    private boolean[] nulls = new boolean[0];
    private boolean anyNull;
    private byte[] data = new byte[0];
    private int dataLength;
    private int size;

    KeyColumn(Type type) {
        layout = type.layout();
    }

    void append(Vector values) {
        int count = values.size();
        if (size + count > words.length) {
            int capacity = Math.max(size + count, 2 * size);
            words = Arrays.copyOf(words, capacity);
            nulls = Arrays.copyOf(nulls, capacity);
            highWords = layout == Type.Layout.PAIR ? Arrays.copyOf(highWords, capacity) : highWords;
        }
        if (values instanceof LongVector longs) {
            System.arraycopy(longs.values(), 0, words, size, count);
        } else if (values instanceof PairVector pairs) {
            System.arraycopy(pairs.low(), 0, words, size, count);
            System.arraycopy(pairs.high(), 0, highWords, size, count);
        } else {
            appendBytes((BytesVector) values);
        }
        boolean[] newNulls = values.nulls();
        if (newNulls != null) {
            System.arraycopy(newNulls, 0, nulls, size, count);
            anyNull = true;
        }
        size += count;
    }

    private void appendBytes(BytesVector strings) {
        int needed = Math.toIntExact(dataLength + Slices.totalLength(strings.slices()));
        if (needed > data.length) {
            data = Arrays.copyOf(data, Math.max(needed, 2 * dataLength));
        }
        for (int row = 0; row < strings.size(); row++) {
            System.arraycopy(strings.data(), strings.start(row), data, dataLength, strings.length(row));
            words[size + row] = Slices.of(dataLength, strings.length(row));
            dataLength += strings.length(row);
        }
    }

    /** The values by group, for {@link Keys} to compare at once. It shares the arrays, so it has spare rows and will change. */
    Vector view() {
        return vectorOf(highWords, words, anyNull ? nulls : null);
    }

    /** The values of the groups from {@code from} up to {@code to}. Strings are not copied. */
    Vector slice(int from, int to) {
        return vectorOf(
                layout == Type.Layout.PAIR ? Arrays.copyOfRange(highWords, from, to) : highWords,
                Arrays.copyOfRange(words, from, to),
                anyNull ? Arrays.copyOfRange(nulls, from, to) : null);
    }

    private Vector vectorOf(long[] high, long[] low, boolean @Nullable [] isNull) {
        return switch (layout) {
            case LONG -> new LongVector(low, isNull);
            case PAIR -> new PairVector(high, low, isNull);
            case BYTES -> new BytesVector(data, low, isNull);
            case LIST, STRUCT -> throw new IllegalStateException("A key cannot be nested");
        };
    }

    long bytes() {
        return (long) Long.BYTES * (words.length + highWords.length) + nulls.length + data.length;
    }
}
