package dev.tenon.storage.format.orc.decode;

import dev.tenon.storage.format.orc.codec.Varints;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.orc.FileFormatException;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Decodes ORC's second run-length encoding of integers, a whole run in each loop. */
final class Integers {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int LONGEST_RUN = 512;
    private static final int LEAST_REPEAT = 3;
    private static final int LONGEST_REPEAT = 10;
    private static final int SHORT_RUN = 8;
    private static final int[] WIDE = {26, 28, 30, 32, 40, 48, 56, 64};

    private final Input input;
    private final boolean signed;
    /** The rest of a run that was wanted only in part. */
    private final long[] held = new long[LONGEST_RUN];

    private int taken;
    private int count;

    Integers(@Nullable InStream stream, boolean signed) {
        input = new Input(stream);
        this.signed = signed;
    }

    void read(long[] target, int from, int to) throws IOException {
        for (int next = from; next < to; ) {
            if (taken < count) {
                int some = Math.min(count - taken, to - next);
                System.arraycopy(held, taken, target, next, some);
                taken += some;
                next += some;
            } else if (to - next >= LONGEST_RUN) {
                next += decodeRun(input.nextByte(), target, next);
            } else {
                count = decodeRun(input.nextByte(), held, 0);
                taken = 0;
            }
        }
    }

    void skip(long values) throws IOException {
        long rest = values;
        while (rest > count - taken) {
            rest -= count - taken;
            int header = input.nextByte();
            if (header >> 6 == 1 && rest >= LONGEST_RUN) {
                count = runLength(header);
                input.take(packedBytes(count, width(header >> 1)));
            } else {
                count = decodeRun(header, held, 0);
            }
            taken = 0;
        }
        taken += (int) rest;
    }

    void seek(PositionProvider positions) throws IOException {
        input.seek(positions);
        taken = count;
        skip(positions.getNext());
    }

    /** Returns its length. There must be room for the longest run, and what lies beyond this one is overwritten. */
    private int decodeRun(int header, long[] target, int at) throws IOException {
        return switch (header >> 6) {
            case 0 -> repeat(header, target, at);
            case 1 -> direct(header, target, at);
            case 2 -> patched(header, target, at);
            default -> deltas(header, target, at);
        };
    }

    private int repeat(int header, long[] target, int at) throws IOException {
        long word = nextWord(1 + (header >> 3));
        long value = signed ? Varints.unzigzag(word) : word;
        // Filling the most that there can be is quicker than a loop whose end cannot be predicted.
        for (int index = 0; index < LONGEST_REPEAT; index++) {
            target[at + index] = value;
        }
        return LEAST_REPEAT + (header & 7);
    }

    private int direct(int header, long[] target, int at) throws IOException {
        int length = runLength(header);
        int width = width(header >> 1);
        if (length <= SHORT_RUN) {
            unpackShort(target, at, length, width);
            return length;
        }
        unpack(target, at, length, width);
        for (int index = at; signed && index < at + length; index++) {
            target[index] = Varints.unzigzag(target[index]);
        }
        return length;
    }

    /** Decodes on beyond the run's end, for the same reason that {@link #repeat} does. */
    private void unpackShort(long[] target, int at, int length, int width) throws IOException {
        int bit = Byte.SIZE * input.take(packedBytes(length, width));
        int sign = signed ? 1 : 0;
        for (int index = 0; index < SHORT_RUN; index++, bit += width) {
            long word = packedAt(input.bytes, bit, width);
            target[at + index] = word >>> sign ^ -(word & sign);
        }
    }

    /** Offsets from a base, of which a few have high bits in a list of patches. */
    private int patched(int header, long[] target, int at) throws IOException {
        int length = runLength(header);
        int width = width(header >> 1);
        int third = input.nextByte();
        int fourth = input.nextByte();
        int patchWidth = width(third);
        int entryWidth = patchWidth + 1 + (fourth >> 5);
        if (entryWidth > Long.SIZE) {
            throw new FileFormatException("a patch is wider than 64 bits");
        }
        int baseBytes = 1 + (third >> 5);
        long stored = nextWord(baseBytes);
        long sign = 1L << (Byte.SIZE * baseBytes - 1);
        long base = (stored & sign) == 0 ? stored : -(stored ^ sign);
        unpack(target, at, length, width);
        long[] patches = new long[fourth & 31];
        unpack(patches, 0, patches.length, fixedWidth(entryWidth));
        int place = 0;
        for (long patch : patches) {
            place += (int) (patch >>> patchWidth);
            target[at + Objects.checkIndex(place, length)] |= (patch & ((1L << patchWidth) - 1)) << width;
        }
        for (int index = at; index < at + length; index++) {
            target[index] += base;
        }
        return length;
    }

    private int deltas(int header, long[] target, int at) throws IOException {
        int length = runLength(header);
        long value = signed ? Varints.unzigzag(input.nextVarint()) : input.nextVarint();
        long step = Varints.unzigzag(input.nextVarint());
        if ((header >> 1 & 31) == 0) {
            for (int index = at; index < at + length; index++, value += step) {
                target[index] = value;
            }
            return length;
        }
        if (length < 2) {
            throw new FileFormatException("a run of steps has one value");
        }
        target[at] = value;
        value += step;
        target[at + 1] = value;
        unpack(target, at + 2, length - 2, width(header >> 1));
        long direction = step < 0 ? -1 : 1;
        for (int index = at + 2; index < at + length; index++) {
            value += direction * target[index];
            target[index] = value;
        }
        return length;
    }

    private void unpack(long[] target, int at, int length, int width) throws IOException {
        int bit = Byte.SIZE * input.take(packedBytes(length, width));
        byte[] bytes = input.bytes;
        for (int index = at; index < at + length; index++, bit += width) {
            target[index] = packedAt(bytes, bit, width);
        }
    }

    /** One load and two shifts, whatever the width: those that are no whole bytes are at most 30 bits. */
    private static long packedAt(byte[] bytes, int bit, int width) {
        return (long) WORDS.get(bytes, bit >> 3) << (bit & 7) >>> -width;
    }

    private long nextWord(int size) throws IOException {
        int start = input.take(size);
        return (long) WORDS.get(input.bytes, start) >>> (Long.SIZE - Byte.SIZE * size);
    }

    private int runLength(int header) throws IOException {
        return 1 + ((header & 1) << Byte.SIZE | input.nextByte());
    }

    private static int packedBytes(int length, int width) {
        return (length * width + 7) / Byte.SIZE;
    }

    /** From the low five bits. */
    private static int width(int code) {
        return (code & 31) < 24 ? (code & 31) + 1 : WIDE[(code & 31) - 24];
    }

    /** The least width that has a code and holds so many bits. */
    private static int fixedWidth(int bits) {
        return bits <= 24 ? bits : bits <= 32 ? (bits + 1) & -2 : (bits + 7) & -8;
    }
}
