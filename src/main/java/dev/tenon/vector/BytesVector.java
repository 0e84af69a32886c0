package dev.tenon.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings as {@link Slices} of one array. Rows may share bytes, which is how a dictionary stays a dictionary:
 *
 * <pre>
 *   data    r e d b l u e          rows   red, blue, red
 *   slices  (0,3) (3,4) (0,3)
 * </pre>
 *
 * The slice of a NULL row means nothing, but lies within the array.
 */
public record BytesVector(byte[] data, long[] slices, boolean @Nullable [] nulls) implements Vector {
    private static final int SHORT_BYTES = 64;

    @Override
    public int size() {
        return slices.length;
    }

    public int start(int row) {
        return Slices.start(slices[row]);
    }

    public int length(int row) {
        return Slices.length(slices[row]);
    }

    public byte[] bytesAt(int row) {
        return Arrays.copyOfRange(data, start(row), start(row) + length(row));
    }

    public String textAt(int row) {
        return new String(data, start(row), length(row), UTF_8);
    }

    @Override
    public BytesVector gather(int[] rows, int offset, int count) {
        return new BytesVector(
                data, Rows.gather(slices, rows, offset, count), Nulls.gather(nulls, rows, offset, count));
    }

    @Override
    public BytesVector withNulls(boolean @Nullable [] newNulls) {
        return new BytesVector(data, slices, newNulls);
    }

    @Override
    public long logicalBytes() {
        return (long) Long.BYTES * slices.length + Slices.totalLength(slices) + Nulls.bytes(nulls);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * slices.length + data.length + Nulls.bytes(nulls);
    }

    @Override
    public BytesVector compact() {
        long total = Slices.totalLength(slices);
        if (data.length <= total) {
            return this;
        }
        byte[] copy = new byte[(int) total];
        long[] packed = Slices.packed(slices);
        for (int row = 0; row < slices.length; row++) {
            Bytes.copy(data, start(row), copy, Slices.start(packed[row]), length(row));
        }
        return new BytesVector(copy, packed, nulls);
    }

    /**
     * For whoever looks at each string several times. After a join they lie all over its table and each look misses the
     * cache, while one tight loop of copies has many misses under way at once.
     */
    public BytesVector compactIfShort() {
        return Slices.totalLength(slices) <= (long) SHORT_BYTES * slices.length ? compact() : this;
    }
}
