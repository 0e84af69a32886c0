package dev.tenon.storage.format.orc.decode;

import dev.tenon.storage.format.orc.codec.Varints;
import java.io.EOFException;
import java.io.IOException;
import org.apache.orc.FileFormatException;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** A window on a stream, in an array that kernels can read eight bytes at a time. ORC's streams cost several calls for each byte. */
final class Input {
    /** Twice the widest run of integers. */
    static final int WINDOW_BYTES = 8 * 1024;

    /** Kernels may read a few words beyond the window. */
    final byte[] bytes = new byte[WINDOW_BYTES + 2 * Varints.BLOCK_BYTES];

    private final @Nullable InStream stream;
    private int position;
    private int end;

    /** Writers leave out a stream that would be empty. */
    Input(@Nullable InStream stream) {
        this.stream = stream;
    }

    /** Consumes up to {@link #WINDOW_BYTES}, and returns where in the array they are. */
    int take(int count) throws IOException {
        if (end - position < count) {
            fill(count);
        }
        position += count;
        return position - count;
    }

    private void fill(int count) throws IOException {
        System.arraycopy(bytes, position, bytes, 0, end - position);
        end -= position;
        position = 0;
        while (end < count) {
            int read = stream == null ? -1 : stream.read(bytes, end, WINDOW_BYTES - end);
            if (read <= 0) {
                throw new EOFException("a stream ends too soon");
            }
            end += read;
        }
    }

    int nextByte() throws IOException {
        return bytes[take(1)] & 0xFF;
    }

    long nextVarint() throws IOException {
        long word = Varints.wordAt(bytes, position);
        int length = Varints.lengthIn(word);
        if (length > Math.min(Long.BYTES, end - position)) {
            return nextVarintByBytes();
        }
        position += length;
        return Varints.numberIn(word);
    }

    /** Fills the first words. */
    void nextVarints(long[] target, int count) throws IOException {
        for (int done = 0; done < count; ) {
            int next = copyShortVarints(target, done, count);
            for (int index = done; index < next; index++) {
                target[index] = Varints.numberIn(target[index]);
            }
            if (next < count) {
                target[next++] = nextVarint();
            }
            done = next;
        }
    }

    /**
     * Copies the word at which each number starts, until one is longer than that or the window is nearly used up. The ends of a whole
     * block are found at once, so that no number has to wait for the length of the one before it.
     */
    private int copyShortVarints(long[] target, int from, int to) {
        int next = from;
        int start = position;
        boolean allShort = true;
        for (int block = start;
                allShort && next < to && block + Varints.BLOCK_BYTES <= end;
                block += Varints.BLOCK_BYTES) {
            for (long ends = Varints.endsInBlock(bytes, block); ends != 0 && next < to; ends &= ends - 1) {
                int following = block + Long.numberOfTrailingZeros(ends) + 1;
                if (following - start > Long.BYTES) {
                    allShort = false;
                    break;
                }
                target[next++] = Varints.wordAt(bytes, start);
                start = following;
            }
        }
        position = start;
        return next;
    }

    void skipVarints(long count) throws IOException {
        for (long rest = count; rest > 0; ) {
            if (rest > Varints.BLOCK_BYTES && position + Varints.BLOCK_BYTES <= end) {
                // This may stop inside a number, whose rest then counts as the number.
                rest -= Long.bitCount(Varints.endsInBlock(bytes, take(Varints.BLOCK_BYTES)));
            } else {
                nextVarint();
                rest--;
            }
        }
    }

    private long nextVarintByBytes() throws IOException {
        long word = 0;
        for (int index = 0; index < Varints.LONGEST; index++) {
            byte next = bytes[take(1)];
            word |= (next & 0x7FL) << (7 * index);
            if (next >= 0) {
                return word;
            }
        }
        throw new FileFormatException("a number has too many digits");
    }

    void skip(long count) throws IOException {
        for (long rest = count; rest > 0; rest -= WINDOW_BYTES) {
            take((int) Math.min(rest, WINDOW_BYTES));
        }
    }

    void seek(PositionProvider positions) throws IOException {
        if (stream != null) {
            stream.seek(positions);
        }
        position = 0;
        end = 0;
    }
}
