package dev.tenon.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a {@link BytesVector} end to end. Rows that are never ended are empty. */
public final class BytesBuilder {
    private final long[] slices;
    private byte[] data = new byte[64];
    private int rowStart;
    private int length;

    public BytesBuilder(int size) {
        slices = new long[size];
    }

    /** Computes the text of each row of {@code source} that is not NULL. */
    public static BytesVector ofText(Vector source, IntFunction<String> textOfRow) {
        BytesBuilder result = new BytesBuilder(source.size());
        for (int row = 0; row < source.size(); row++) {
            if (!source.isNull(row)) {
                result.append(textOfRow.apply(row));
                result.endRow(row);
            }
        }
        return result.build(source.nulls());
    }

    public void append(int value) {
        reserve(1);
        data[length++] = (byte) value;
    }

    public void append(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        append(bytes, 0, bytes.length);
    }

    /** For a caller that keeps the slices itself, not knowing how many there will be. */
    public long appendSlice(String text) {
        int start = length;
        append(text);
        return Slices.of(start, length - start);
    }

    public void append(byte[] source, int start, int count) {
        reserve(count);
        System.arraycopy(source, start, data, length, count);
        length += count;
    }

    public void append(BytesVector source, int row) {
        append(source.data(), source.start(row), source.length(row));
    }

    public void appendDigits(long value) {
        if (value < 0) {
            append('-');
        }
        // Negative numbers reach one further than positive ones.
        long negated = value < 0 ? value : -value;
        int digits = 1;
        while (Decimals.hasPowerOfTen(digits) && negated <= -Decimals.powerOfTen(digits)) {
            digits++;
        }
        reserve(digits);
        for (int position = length + digits - 1; position >= length; position--) {
            data[position] = (byte) ('0' - negated % 10);
            negated /= 10;
        }
        length += digits;
    }

    /** The bytes of all rows so far. */
    public int length() {
        return length;
    }

    private void reserve(int count) {
        if (count > data.length - length) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(length, count), 2 * data.length));
        }
    }

    public void endRow(int row) {
        slices[row] = Slices.of(rowStart, length - rowStart);
        rowStart = length;
    }

    public BytesVector build(boolean @Nullable [] nulls) {
        return new BytesVector(Arrays.copyOf(data, length), slices, nulls);
    }
}
