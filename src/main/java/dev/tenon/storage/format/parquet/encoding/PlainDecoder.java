package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** Values end to end: a bit for each boolean, numbers with their lowest byte first, and each string after its length. */
final class PlainDecoder implements ValueDecoder {
    private final Physical type;
    private final int width;
    private final PageInput page;
    private final long stringBytes;

    /** Those of a byte of booleans that are yet to be read, under one bit that marks their end. */
    private int bits = 1;

    PlainDecoder(Physical type, int width, PageInput page, int count) {
        this.type = type;
        this.width = width;
        this.page = page;
        stringBytes = type.isBytes() ? page.remaining() / Math.max(1, count) : 0;
    }

    @Override
    public long stringBytes() {
        return stringBytes;
    }

    @Override
    public Vector read(int count) {
        return switch (type) {
            case BOOLEAN -> booleans(count);
            case INT32, FLOAT -> halfWords(count);
            case INT64, DOUBLE -> words(count);
            case INT96, FIXED_LEN_BYTE_ARRAY -> fixed(count);
            case BYTE_ARRAY -> strings(count);
        };
    }

    private Vector booleans(int count) {
        Malformed.unless(count / Byte.SIZE <= page.remaining(), "a page ends before its values do");
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            bits = bits == 1 ? page.readByte() | 0x100 : bits;
            values[index] = bits & 1;
            bits >>>= 1;
        }
        return new LongVector(values, null);
    }

    private Vector halfWords(int count) {
        byte[] data = page.data();
        int start = page.take((long) count * Integer.BYTES);
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = PageInput.intAt(data, start + index * Integer.BYTES);
        }
        return new LongVector(values, null);
    }

    private Vector words(int count) {
        byte[] data = page.data();
        int start = page.take((long) count * Long.BYTES);
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = PageInput.longAt(data, start + index * Long.BYTES);
        }
        return new LongVector(values, null);
    }

    private Vector fixed(int count) {
        int start = page.take((long) count * width);
        long[] slices = new long[count];
        for (int index = 0; index < count; index++) {
            slices[index] = Slices.of(index * width, width);
        }
        return new BytesVector(Arrays.copyOfRange(page.data(), start, start + count * width), slices, null);
    }

    private Vector strings(int count) {
        Malformed.unless(count <= page.remaining() / Integer.BYTES, "a page ends before its values do");
        byte[] data = page.data();
        int first = page.take(0);
        long[] slices = new long[count];
        int total = 0;
        for (int index = 0; index < count; index++) {
            int length = page.readInt();
            page.take(length);
            slices[index] = Slices.of(total, length);
            total += length;
        }
        byte[] strings = new byte[total];
        for (int index = 0; index < count; index++) {
            int start = Slices.start(slices[index]);
            Bytes.copy(data, first + start + (index + 1) * Integer.BYTES, strings, start, Slices.length(slices[index]));
        }
        return new BytesVector(strings, slices, null);
    }
}
