package dev.tenon.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a {@link BytesVector} end to end. Rows that are never ended are empty. */
public final class BytesBuilder {
    private static final long NINE_DIGITS = 100_000_000;

    private final long[] slices;
    private byte[] data;
    private int rowStart;
    private int length;

    public BytesBuilder(int size) {
        this(size, 64);
    }

    /** With room for so many bytes to begin with. */
    public BytesBuilder(int size, int bytes) {
        slices = new long[size];
        data = new byte[bytes];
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
        Bytes.copy(source, start, data, length, count);
        length += count;
    }

    public void append(BytesVector source, int row) {
        append(source.data(), source.start(row), source.length(row));
    }

    public void appendDigits(long value) {
        if (value <= -NINE_DIGITS || value >= NINE_DIGITS) {
            appendDigits(value / NINE_DIGITS);
            appendLastDigits(eightDigits(Math.abs(value % NINE_DIGITS)), Long.BYTES);
            return;
        }
        if (value < 0) {
            append('-');
        }
        long digits = eightDigits(Math.abs(value));
        // The last digit stays, even if it is a zero too.
        int zeros = Long.numberOfTrailingZeros(digits | (1L << 56)) / Byte.SIZE;
        appendLastDigits(digits, Long.BYTES - zeros);
    }

    /**
     * A digit in each byte, the first one lowest. The number is halved three times, and each step divides all its parts with
     * one multiplication, where a digit at a time would take eight divisions that wait for each other.
     */
    private static long eightDigits(long value) {
        long fours = (value / 10_000) | ((value % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long twos = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | ((twos - 10 * tens) << 8);
    }

    private void appendLastDigits(long digits, int count) {
        reserve(Long.BYTES);
        Bytes.putWord(data, length, (digits + 0x3030303030303030L) >>> (Long.SIZE - Byte.SIZE * count));
        length += count;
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
