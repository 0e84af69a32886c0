package dev.tenon.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Handles short byte strings a word at a time. The JDK's routines are made for long arrays: on a name or a code most of
 * their time goes into choosing a loop, and they keep the processor from reaching the next row's cache miss meanwhile.
 */
public final class Bytes {
    /** {@link #copy} is quick where so many bytes follow both starts. */
    public static final int SLACK = 2 * Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** The first byte is the lowest. */
    public static long wordAt(byte[] data, int position) {
        return (long) WORDS.get(data, position);
    }

    public static void putWord(byte[] data, int position, long word) {
        WORDS.set(data, position, word);
    }

    /** Up to eight leading bytes, the first one highest, and zeros after them. Where two prefixes differ, they order their strings. */
    public static long prefix(byte[] data, int start, int length) {
        int count = Math.min(length, Long.BYTES);
        long word = start <= data.length - Long.BYTES ? wordAt(data, start) : lastWord(data, start);
        // In two halves, since a shift by 64 would be none.
        return Long.reverseBytes(word) & ~(-1L >>> (4 * count) >>> (4 * count));
    }

    private static long lastWord(byte[] data, int start) {
        long word = 0;
        for (int position = data.length - 1; position >= start; position--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(data[position]);
        }
        return word;
    }

    /** Compares two {@link Slices}. Words from both ends overlap in the middle, which saves a loop. */
    public static boolean equal(byte[] data, long slice, byte[] other, long otherSlice) {
        int length = Slices.length(slice);
        if (length != Slices.length(otherSlice)) {
            return false;
        }
        int start = Slices.start(slice);
        int otherStart = Slices.start(otherSlice);
        if (length < Long.BYTES) {
            return prefix(data, start, length) == prefix(other, otherStart, length);
        }
        if (length > 4 * Long.BYTES) {
            return Arrays.equals(data, start, start + length, other, otherStart, otherStart + length);
        }
        int last = length - Long.BYTES;
        long difference = (wordAt(data, start) ^ wordAt(other, otherStart))
                | (wordAt(data, start + last) ^ wordAt(other, otherStart + last));
        if (last > Long.BYTES) {
            difference |= (wordAt(data, start + Long.BYTES) ^ wordAt(other, otherStart + Long.BYTES))
                    | (wordAt(data, start + last - Long.BYTES) ^ wordAt(other, otherStart + last - Long.BYTES));
        }
        return difference == 0;
    }

    /** Orders two {@link Slices} by their unsigned bytes. Most differ within their first two words. */
    public static int compare(byte[] data, long slice, byte[] other, long otherSlice) {
        int start = Slices.start(slice);
        int length = Slices.length(slice);
        int otherStart = Slices.start(otherSlice);
        int otherLength = Slices.length(otherSlice);
        int order = Long.compareUnsigned(prefix(data, start, length), prefix(other, otherStart, otherLength));
        if (order == 0 && length > Long.BYTES && otherLength > Long.BYTES) {
            order = Long.compareUnsigned(
                    prefix(data, start + Long.BYTES, length - Long.BYTES),
                    prefix(other, otherStart + Long.BYTES, otherLength - Long.BYTES));
        }
        return order != 0
                ? order
                : Arrays.compareUnsigned(data, start, start + length, other, otherStart, otherStart + otherLength);
    }

    /** For writing strings end to end: it may spoil what follows the copy, up to {@link #SLACK} bytes from its start. */
    public static void copy(byte[] source, int start, byte[] target, int position, int length) {
        if (length <= SLACK && start <= source.length - SLACK && position <= target.length - SLACK) {
            putWord(target, position, wordAt(source, start));
            putWord(target, position + Long.BYTES, wordAt(source, start + Long.BYTES));
        } else {
            System.arraycopy(source, start, target, position, length);
        }
    }
}
