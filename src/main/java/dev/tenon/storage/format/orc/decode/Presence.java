package dev.tenon.storage.format.orc.decode;

import java.io.IOException;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Which rows of a column are NULL. They are stored as bits, in runs of bytes, or not at all if none is. */
final class Presence {
    private static final int LEAST_REPEAT = 3;

    private final @Nullable Input input;
    private int bytesInRun;
    private boolean repeats;
    private int current;
    private int bitsLeft;

    Presence(@Nullable InStream stream) {
        input = stream == null ? null : new Input(stream);
    }

    /** The flags of the next rows, or null if none is NULL. */
    boolean @Nullable [] nulls(int size) throws IOException {
        if (input == null) {
            return null;
        }
        boolean[] nulls = null;
        for (int row = 0; row < size; ) {
            if (bitsLeft == 0) {
                nextByte(input);
            }
            int some = Math.min(bitsLeft, size - row);
            if (current != 0xFF) {
                nulls = nulls == null ? new boolean[size] : nulls;
                for (int bit = 0; bit < some; bit++) {
                    nulls[row + bit] = (current >> (bitsLeft - 1 - bit) & 1) == 0;
                }
            }
            bitsLeft -= some;
            row += some;
        }
        return nulls;
    }

    /** Passes over rows, and returns how many of them have a value. */
    long skip(long rows) throws IOException {
        if (input == null) {
            return rows;
        }
        long present = 0;
        for (long rest = rows; rest > 0; ) {
            if (bitsLeft == 0) {
                nextByte(input);
            }
            int some = (int) Math.min(bitsLeft, rest);
            bitsLeft -= some;
            present += Integer.bitCount(current >> bitsLeft & ((1 << some) - 1));
            rest -= some;
        }
        return present;
    }

    private void nextByte(Input bytes) throws IOException {
        if (bytesInRun == 0) {
            int control = (byte) bytes.nextByte();
            repeats = control >= 0;
            bytesInRun = repeats ? control + LEAST_REPEAT : -control;
            current = bytes.nextByte();
        } else if (!repeats) {
            current = bytes.nextByte();
        }
        bytesInRun--;
        bitsLeft = Byte.SIZE;
    }

    void seek(PositionProvider positions) throws IOException {
        if (input != null) {
            input.seek(positions);
            bytesInRun = 0;
            bitsLeft = 0;
            skip(Byte.SIZE * positions.getNext() + positions.getNext());
        }
    }

    static int present(boolean @Nullable [] nulls, int size) {
        int count = size;
        for (int row = 0; nulls != null && row < size; row++) {
            count -= nulls[row] ? 1 : 0;
        }
        return count;
    }

    /** Moves the first words out to the rows that have a value. The others become 0. */
    static void spread(long[] words, int present, boolean @Nullable [] nulls) {
        int next = present;
        for (int row = words.length - 1; nulls != null && row >= next; row--) {
            words[row] = nulls[row] ? 0 : words[--next];
        }
    }
}
