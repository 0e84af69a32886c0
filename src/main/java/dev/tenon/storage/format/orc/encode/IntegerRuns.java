package dev.tenon.storage.format.orc.encode;

import dev.tenon.storage.format.orc.codec.Varints;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.PositionRecorder;

/**
 * ORC's second run-length encoding of integers. Values are gathered, and a whole block of them gets one encoding, so that each loop is
 * a tight one. Widths are whole bytes or less than one, which costs nothing once compressed and packs eight bytes at a time.
 */
final class IntegerRuns {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int BLOCK = 512;
    private static final int LEAST_REPEAT = 3;
    private static final int LONGEST_SHORT_REPEAT = 10;
    private static final int DIRECT = 0x40;
    private static final int DELTA = 0xC0;

    private final OutStream out;
    private final boolean signed;
    private final long[] held = new long[BLOCK];
    private final long[] packed = new long[BLOCK];
    /** A header, two varints, the widest block, and room to write a last word whole. */
    private final byte[] bytes = new byte[32 + BLOCK * Long.BYTES];

    private int count;
    private int length;

    IntegerRuns(OutStream out, boolean signed) {
        this.out = out;
        this.signed = signed;
    }

    void write(long[] values) throws IOException {
        for (int first = 0; first < values.length; ) {
            int taken = Math.min(BLOCK - count, values.length - first);
            System.arraycopy(values, first, held, count, taken);
            first += taken;
            count += taken;
            if (count == BLOCK) {
                flush();
            }
        }
    }

    /** A run ends here, so a reader has none of it to skip. */
    void recordPosition(PositionRecorder positions) throws IOException {
        flush();
        out.getPosition(positions);
        positions.addPosition(0);
    }

    /** Repeats are cut out only where they are most of a block. A few would just break up what compresses better whole. */
    void flush() throws IOException {
        int repeats = 0;
        for (int index = 1; index < count; index++) {
            repeats += held[index] == held[index - 1] ? 1 : 0;
        }
        int pending = 0;
        for (int first = 0; repeats > count / 2 && first < count; ) {
            int end = first + 1;
            while (end < count && held[end] == held[first]) {
                end++;
            }
            if (end - first >= LEAST_REPEAT) {
                writeLiterals(pending, first);
                writeRepeat(held[first], end - first);
                pending = end;
            }
            first = end;
        }
        writeLiterals(pending, count);
        count = 0;
        out.write(bytes, 0, length);
        length = 0;
    }

    private void writeRepeat(long value, int times) throws IOException {
        makeRoom(0);
        long word = signed ? Varints.zigzag(value) : value;
        if (times <= LONGEST_SHORT_REPEAT) {
            int size = Math.max(1, (bitsOf(word) + 7) / 8);
            bytes[length++] = (byte) ((size - 1) << 3 | (times - LEAST_REPEAT));
            WORDS.set(bytes, length, word << (Long.SIZE - 8 * size));
            length += size;
        } else {
            header(DELTA, 0, times);
            length = Varints.put(bytes, Varints.put(bytes, length, word), 0);
        }
    }

    private void writeLiterals(int from, int to) throws IOException {
        if (from == to) {
            return;
        }
        makeRoom(to - from);
        if (to - from > LEAST_REPEAT && writeDeltas(from, to)) {
            return;
        }
        long anyBits = 0;
        for (int index = from; index < to; index++) {
            packed[index - from] = signed ? Varints.zigzag(held[index]) : held[index];
            anyBits |= packed[index - from];
        }
        int width = widthFor(anyBits);
        header(DIRECT, code(width), to - from);
        pack(to - from, width);
    }

    /** If the values never turn back. A reader takes the direction from the first step. */
    private boolean writeDeltas(int from, int to) {
        long firstStep = held[from + 1] - held[from];
        long direction = held[from + 1] < held[from] ? -1 : 1;
        long anyBits = 0;
        long unequal = 0;
        long wrapped = 0;
        for (int index = from + 1; index < to; index++) {
            long step = held[index] - held[index - 1];
            wrapped |= (held[index] ^ held[index - 1]) & (held[index] ^ step);
            unequal |= step ^ firstStep;
            anyBits |= step * direction;
            if ((anyBits | wrapped) < 0) {
                return false;
            }
        }
        // Readers disagree on a first step of 0.
        if (firstStep == 0 && unequal != 0) {
            return false;
        }
        // The code of a width of 1 stands for equal steps.
        int width = Math.max(2, widthFor(anyBits));
        header(DELTA, unequal == 0 ? 0 : code(width), to - from);
        length = Varints.put(
                bytes,
                Varints.put(bytes, length, signed ? Varints.zigzag(held[from]) : held[from]),
                Varints.zigzag(firstStep));
        if (unequal != 0) {
            for (int index = from + 2; index < to; index++) {
                packed[index - from - 2] = (held[index] - held[index - 1]) * direction;
            }
            pack(to - from - 2, width);
        }
        return true;
    }

    private void makeRoom(int values) throws IOException {
        if (length + 32 + values * Long.BYTES > bytes.length) {
            out.write(bytes, 0, length);
            length = 0;
        }
    }

    private void header(int encoding, int widthCode, int values) {
        bytes[length++] = (byte) (encoding | widthCode << 1 | (values - 1) >> 8);
        bytes[length++] = (byte) (values - 1);
    }

    private void pack(int values, int width) {
        int position = length;
        if (width >= Byte.SIZE) {
            for (int index = 0; index < values; index++, position += width / Byte.SIZE) {
                WORDS.set(bytes, position, packed[index] << (Long.SIZE - width));
            }
        } else {
            for (int first = 0; first < values; first += Byte.SIZE / width) {
                long bits = 0;
                for (int index = first; index < first + Byte.SIZE / width; index++) {
                    bits = bits << width | (index < values ? packed[index] : 0);
                }
                bytes[position++] = (byte) bits;
            }
        }
        length = position;
    }

    private static int bitsOf(long word) {
        return Long.SIZE - Long.numberOfLeadingZeros(word);
    }

    private static int widthFor(long anyBits) {
        int bits = bitsOf(anyBits);
        return bits <= 2 ? Math.max(1, bits) : bits <= 4 ? 4 : (bits + 7) / 8 * 8;
    }

    private static int code(int width) {
        return width <= 24 ? width - 1 : 27 + (width - 32) / 8;
    }
}
