package dev.tenon.storage.format.orc.decode;

import dev.tenon.storage.format.orc.codec.Varints;
import java.io.IOException;
import java.util.Arrays;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Reads which rows of a column have a value. They are stored as bits, in runs of bytes, or not at all if no row is NULL. */
final class Presence {
    private static final int LEAST_REPEAT = 3;
    private static final int SKIPPED_AT_ONCE = 1 << 15;

    private final @Nullable Input input;
    private int bytesInRun;
    private boolean repeats;
    private byte repeated;

    /** The byte that was read last, whose lowest {@code bitsLeft} bits belong to the rows to come. */
    private byte latest;

    private int bitsLeft;

    Presence(@Nullable InStream stream) {
        input = stream == null ? null : new Input(stream);
    }

    /** Of the next rows. Null if all have a value. */
    @Nullable
    PresentRows next(int size) throws IOException {
        if (input == null) {
            return null;
        }
        int fresh = (size - bitsLeft + Byte.SIZE - 1) / Byte.SIZE;
        byte[] bytes = new byte[1 + fresh + 2 * Long.BYTES];
        bytes[0] = latest;
        readBytes(input, bytes, 1, 1 + fresh);
        long[] bits = new long[(size + Long.SIZE - 1) / Long.SIZE];
        for (int word = 0; word < bits.length; word++) {
            // ORC puts the first row in the highest bit of the first byte.
            long following = Long.reverse(Long.reverseBytes(Varints.wordAt(bytes, Long.BYTES * word + 1)));
            long before = Long.reverse(bytes[Long.BYTES * word] & ((1L << bitsLeft) - 1)) >>> -bitsLeft;
            bits[word] = following << bitsLeft | before;
        }
        latest = bytes[fresh];
        bitsLeft += Byte.SIZE * fresh - size;
        PresentRows rows = new PresentRows(bits, size);
        return rows.count() == size ? null : rows;
    }

    private void readBytes(Input source, byte[] target, int from, int to) throws IOException {
        for (int next = from; next < to; ) {
            if (bytesInRun == 0) {
                int control = (byte) source.nextByte();
                repeats = control >= 0;
                bytesInRun = repeats ? control + LEAST_REPEAT : -control;
                repeated = repeats ? (byte) source.nextByte() : 0;
            }
            int some = Math.min(bytesInRun, to - next);
            if (repeats) {
                Arrays.fill(target, next, next + some, repeated);
            } else {
                System.arraycopy(source.bytes, source.take(some), target, next, some);
            }
            bytesInRun -= some;
            next += some;
        }
    }

    /** Passes over rows, and returns how many of them have a value. */
    long skip(long rows) throws IOException {
        if (input == null) {
            return rows;
        }
        long present = 0;
        for (long rest = rows; rest > 0; rest -= SKIPPED_AT_ONCE) {
            int size = (int) Math.min(rest, SKIPPED_AT_ONCE);
            PresentRows some = next(size);
            present += some == null ? size : some.count();
        }
        return present;
    }

    void seek(PositionProvider positions) throws IOException {
        if (input != null) {
            input.seek(positions);
            bytesInRun = 0;
            bitsLeft = 0;
            skip(Byte.SIZE * positions.getNext() + positions.getNext());
        }
    }
}
