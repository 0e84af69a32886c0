package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.common.Units;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The bytes of a page that is being made. */
public final class PageOutput {
    /** A repeated run is worth its header from this length on, which is also that of a packed group. */
    private static final int GROUP = 8;

    private byte[] data = new byte[0];
    private int size;

    public byte[] data() {
        return data;
    }

    public int size() {
        return size;
    }

    /** The room for a giant value is not kept. */
    public void clear() {
        data = data.length > 4 * Units.MB ? new byte[0] : data;
        size = 0;
    }

    /** The lowest {@code bytes} of a word, the lowest first. */
    public void put(long word, int bytes) {
        reserve(Long.BYTES);
        Bytes.putWord(data, size, word);
        size += bytes;
    }

    public void put(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, data, size, length);
        size += length;
    }

    /** Each after the lowest {@code lengthBytes} of its length. */
    public void putStrings(BytesVector strings, int lengthBytes) {
        reserve(Math.toIntExact(
                Slices.totalLength(strings.slices()) + (long) lengthBytes * strings.size() + Bytes.SLACK));
        int position = size;
        for (long slice : strings.slices()) {
            Bytes.putWord(data, position, Slices.length(slice));
            Bytes.copy(strings.data(), Slices.start(slice), data, position + lengthBytes, Slices.length(slice));
            position += lengthBytes + Slices.length(slice);
        }
        size = position;
    }

    /** As {@link #putRuns}, after four bytes that say how many follow. */
    public void putMeasuredRuns(int[] numbers, int count, int width) {
        int start = size;
        put(0, Integer.BYTES);
        putRuns(numbers, count, width);
        ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).putInt(start, size - start - Integer.BYTES);
    }

    /** What {@link RunDecoder} reads. */
    public void putRuns(int[] numbers, int count, int width) {
        int unwritten = 0;
        int next = 0;
        // A packed run must be whole groups, so a repeated one can start only at the end of a group.
        while (next < count) {
            int end = next + 1;
            while (end < count && numbers[end] == numbers[next]) {
                end++;
            }
            if (end - next < GROUP) {
                next += GROUP;
                continue;
            }
            putPacked(numbers, unwritten, next, width);
            putVariable((long) (end - next) << 1);
            put(numbers[next], (width + Byte.SIZE - 1) / Byte.SIZE);
            unwritten = end;
            next = end;
        }
        putPacked(numbers, unwritten, count, width);
    }

    private void putPacked(int[] numbers, int from, int to, int width) {
        int groups = (to - from + GROUP - 1) / GROUP;
        if (groups > 0) {
            putVariable((long) groups << 1 | 1);
            int end = size + groups * width;
            putBits(numbers, from, to, width);
            while (size < end) {
                put(0, 1);
            }
        }
    }

    /** Each number in so many bits, the lowest first. */
    public void putBits(int[] numbers, int from, int to, int width) {
        long bits = 0;
        int count = 0;
        for (int index = from; index < to; index++) {
            bits |= (long) numbers[index] << count;
            count += width;
            if (count >= Integer.SIZE) {
                put(bits, Integer.BYTES);
                bits >>>= Integer.SIZE;
                count -= Integer.SIZE;
            }
        }
        put(bits, (count + Byte.SIZE - 1) / Byte.SIZE);
    }

    private void putVariable(long number) {
        long rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            put(rest | 0x80, 1);
        }
        put(rest, 1);
    }

    private void reserve(int count) {
        if (count > data.length - size) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(size, count), data.length + data.length / 2));
        }
    }
}
