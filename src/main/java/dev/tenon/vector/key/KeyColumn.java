package dev.tenon.vector.key;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;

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

    /** Sets {@code differs} for each row whose value is not that of its group. */
    void compare(Vector values, int[] groups, boolean[] differs) {
        boolean[] unequal =
                values instanceof BytesVector strings ? compareBytes(strings, groups) : compareWords(values, groups);
        if (anyNull || values.nulls() != null) {
            for (int row = 0; row < groups.length; row++) {
                boolean isNull = values.isNull(row);
                unequal[row] = isNull != nulls[groups[row]] || (!isNull && unequal[row]);
            }
        }
        for (int row = 0; row < groups.length; row++) {
            differs[row] |= unequal[row];
        }
    }

    private boolean[] compareWords(Vector values, int[] groups) {
        boolean[] unequal = new boolean[groups.length];
        if (values instanceof PairVector pairs) {
            for (int row = 0; row < groups.length; row++) {
                unequal[row] = pairs.low()[row] != words[groups[row]] || pairs.high()[row] != highWords[groups[row]];
            }
        } else {
            long[] given = ((LongVector) values).values();
            for (int row = 0; row < groups.length; row++) {
                unequal[row] = given[row] != words[groups[row]];
            }
        }
        return unequal;
    }

    private boolean[] compareBytes(BytesVector strings, int[] groups) {
        boolean[] unequal = new boolean[groups.length];
        for (int row = 0; row < groups.length; row++) {
            long slice = words[groups[row]];
            int start = strings.start(row);
            unequal[row] = !Arrays.equals(
                    strings.data(),
                    start,
                    start + strings.length(row),
                    data,
                    Slices.start(slice),
                    Slices.start(slice) + Slices.length(slice));
        }
        return unequal;
    }

    /** The values of the groups from {@code from} up to {@code to}. Strings are not copied. */
    Vector slice(int from, int to) {
        long[] picked = Arrays.copyOfRange(words, from, to);
        boolean[] pickedNulls = anyNull ? Arrays.copyOfRange(nulls, from, to) : null;
        return switch (layout) {
            case PAIR -> new PairVector(Arrays.copyOfRange(highWords, from, to), picked, pickedNulls);
            case BYTES -> new BytesVector(data, picked, pickedNulls);
            default -> new LongVector(picked, pickedNulls);
        };
    }

    long bytes() {
        return (long) Long.BYTES * (words.length + highWords.length) + nulls.length + data.length;
    }
}
