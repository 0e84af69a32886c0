package dev.tenon.storage.format.orc.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Numbers in groups of seven bits, lowest first, with the high bit set in every byte but the last. Up to eight bytes are moved apart or
 * together within one word, because a loop over them would end at a place that the processor cannot predict.
 */
public final class Varints {
    public static final int LONGEST = 10;
    public static final int BLOCK_BYTES = Long.SIZE;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int BITS_IN_WORD = 56;

    private Varints() {}

    public static long zigzag(long value) {
        return value << 1 ^ value >> (Long.SIZE - 1);
    }

    public static long unzigzag(long word) {
        return word >>> 1 ^ -(word & 1);
    }

    /** There must be room for the {@link #LONGEST}. Returns where it ends. */
    public static int put(byte[] target, int start, long number) {
        if (number >>> BITS_IN_WORD != 0) {
            WORDS.set(target, start, apart(number) | HIGH_BITS);
            long rest = number >>> BITS_IN_WORD;
            // The eighth bit of the rest is both the last of the number and the mark that it goes on.
            target[start + Long.BYTES] = (byte) rest;
            target[start + Long.BYTES + 1] = 1;
            return start + Long.BYTES + 1 + (int) (rest >> 7);
        }
        int fullBytes = (Long.SIZE - 1 - Long.numberOfLeadingZeros(number | 1)) / 7;
        WORDS.set(target, start, apart(number) | (HIGH_BITS & ((1L << (Byte.SIZE * fullBytes)) - 1)));
        return start + fullBytes + 1;
    }

    private static long apart(long number) {
        long halves = (number & 0x0FFFFFFFL) | (number & 0x00FFFFFFF0000000L) << 4;
        long quarters = (halves & 0x00003FFF00003FFFL) | (halves & 0x0FFFC0000FFFC000L) << 2;
        return (quarters & 0x007F007F007F007FL) | (quarters & 0x3F803F803F803F80L) << 1;
    }

    /** The eight bytes from a place on. */
    public static long wordAt(byte[] bytes, int start) {
        return (long) WORDS.get(bytes, start);
    }

    /** Of the number that starts a word. It is over eight if the number does not end there. */
    public static int lengthIn(long word) {
        return 1 + Long.numberOfTrailingZeros(~word & HIGH_BITS) / Byte.SIZE;
    }

    /** A bit for each byte of a block at which a number ends. The product gathers the high bits of a word's bytes. */
    public static long endsInBlock(byte[] bytes, int start) {
        long ends = 0;
        for (int word = 0; word < BLOCK_BYTES; word += Long.BYTES) {
            ends |= (((~wordAt(bytes, start + word) & HIGH_BITS) * 0x0002040810204081L) >>> BITS_IN_WORD) << word;
        }
        return ends;
    }

    /** The number that starts a word and ends within it. It takes no branch, so a loop of these runs on vector registers. */
    public static long numberIn(long word) {
        long ends = ~word & HIGH_BITS;
        long own = word & (ends ^ (ends - 1));
        long quarters = (own & 0x007F007F007F007FL) | (own & 0x7F007F007F007F00L) >>> 1;
        long halves = (quarters & 0x00003FFF00003FFFL) | (quarters & 0x3FFF00003FFF0000L) >>> 2;
        return (halves & 0x0FFFFFFFL) | (halves & 0x0FFFFFFF00000000L) >>> 4;
    }
}
