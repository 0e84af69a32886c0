package dev.tenon.vector.key;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values of any type that are kept in order of arrival, such as the key of each group of a {@link GroupTable}. */
public final class GrowingColumn {
    private final Type.Layout layout;

    /** The elements of lists, or the members of structs. */
    private final List<GrowingColumn> parts;

    /** A value, the low word of a pair, or a slice of {@link #data} or of the elements. */
    private long[] words = new long[0];

    private long[] highWords = new long[0];
    private boolean[] nulls = new boolean[0];
    private boolean anyNull;
    private byte[] data = new byte[0];
    private int dataLength;
    private int size;

    public GrowingColumn(Type type) {
        layout = type.layout();
        parts = switch (layout) {
            case LONG, PAIR, BYTES -> List.of();
            case LIST -> List.of(new GrowingColumn(type.elementType()));
            case STRUCT -> type.memberTypes().stream().map(GrowingColumn::new).toList();
        };
    }

    public int size() {
        return size;
    }

    public void append(Vector values) {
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
        } else if (values instanceof BytesVector strings) {
            appendBytes(strings);
        } else if (values instanceof ListVector lists) {
            appendLists(lists.packed());
        } else {
            for (int index = 0; index < parts.size(); index++) {
                parts.get(index).append(((StructVector) values).members().get(index));
            }
        }
        boolean[] newNulls = values.nulls();
        if (newNulls != null) {
            System.arraycopy(newNulls, 0, nulls, size, count);
            anyNull = true;
        }
        size += count;
    }

    private void appendLists(ListVector lists) {
        GrowingColumn elements = parts.get(0);
        for (int row = 0; row < lists.size(); row++) {
            words[size + row] = Slices.of(elements.size + lists.start(row), lists.length(row));
        }
        elements.append(lists.elements());
    }

    private void appendBytes(BytesVector strings) {
        int needed = Math.toIntExact(dataLength + Slices.totalLength(strings.slices()));
        if (needed > data.length) {
            data = Arrays.copyOf(data, Math.max(needed, 2 * dataLength));
        }
        for (int row = 0; row < strings.size(); row++) {
            Bytes.copy(strings.data(), strings.start(row), data, dataLength, strings.length(row));
            words[size + row] = Slices.of(dataLength, strings.length(row));
            dataLength += strings.length(row);
        }
    }

    /** All values, to be compared or gathered at once. It shares the arrays, so it has spare rows and will change. */
    public Vector view() {
        return vectorOf(highWords, words, anyNull ? nulls : null);
    }

    /** The values from {@code from} up to {@code to}. Plain strings are not copied. */
    Vector slice(int from, int to) {
        if (layout == Type.Layout.LIST || layout == Type.Layout.STRUCT) {
            return view().gather(Rows.range(from, to - from), 0, to - from).compact();
        }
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
            case LIST -> new ListVector(parts.get(0).view(), low, isNull);
            case STRUCT ->
                new StructVector(
                        low.length, parts.stream().map(GrowingColumn::view).toList(), isNull);
        };
    }

    public long bytes() {
        long bytes = (long) Long.BYTES * (words.length + highWords.length) + nulls.length + data.length;
        for (GrowingColumn part : parts) {
            bytes += part.bytes();
        }
        return bytes;
    }
}
