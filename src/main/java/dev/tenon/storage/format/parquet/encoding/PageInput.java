package dev.tenon.storage.format.parquet.encoding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A position in part of a page, which no read takes past the end of that part. */
public final class PageInput {
    /** Every array that holds a page has so many bytes after it, so that packed bits can be loaded a word at a time. */
    public static final int SLACK = 16;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] data;
    private final int end;
    private int position;

    public PageInput(byte[] data, int start, int end) {
        this.data = data;
        this.position = start;
        this.end = end;
    }

    public static PageInput copyOf(byte[] bytes) {
        return new PageInput(Arrays.copyOf(bytes, bytes.length + SLACK), 0, bytes.length);
    }

    public static int intAt(byte[] data, int position) {
        return (int) INTS.get(data, position);
    }

    public static long longAt(byte[] data, int position) {
        return (long) LONGS.get(data, position);
    }

    public byte[] data() {
        return data;
    }

    public int remaining() {
        return end - position;
    }

    /** Moves over some bytes, and returns where they start. */
    public int take(long count) {
        Malformed.unless(count >= 0 && count <= end - position, "a page ends before its values do");
        position += (int) count;
        return position - (int) count;
    }

    /** Moves over some bytes, and returns an input of just those. */
    public PageInput part(long count) {
        int start = take(count);
        return new PageInput(data, start, position);
    }

    /** Another input of what remains. */
    public PageInput fork() {
        return new PageInput(data, position, end);
    }

    public int readByte() {
        return Byte.toUnsignedInt(data[take(1)]);
    }

    public int readInt() {
        return intAt(data, take(Integer.BYTES));
    }

    /** Seven bits to a byte, the lowest first. */
    long readVariable() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new Malformed("a number has no end");
    }

    int readCount() {
        long count = readVariable();
        Malformed.unless(count >= 0 && count <= Integer.MAX_VALUE, "a count is impossible");
        return (int) count;
    }

    /** The lowest bit is the sign. */
    long readSigned() {
        long folded = readVariable();
        return (folded >>> 1) ^ -(folded & 1);
    }
}
