package dev.tenon.storage.format.text.line;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.storage.format.text.file.TextFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file's text at its line ends. Hadoop's own reader does not tell which end a line had, which CSV needs.
 *
 * <p>A line that outgrows the buffer is first only measured, and then read by a second stream that follows behind. So a file
 * with no line ends costs little memory before it is refused.
 */
final class LineScanner implements Closeable {
    private static final int LARGEST_BUFFER_BYTES = 2 << 20;

    private final TextFile file;
    private final byte @Nullable [] delimiter;
    private final InputStream text;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int limit;
    private boolean exhausted;
    /** Where the next line starts in the text. */
    private long position;

    private @Nullable InputStream behind;
    private long behindPosition;

    LineScanner(TextFile file, long position, byte @Nullable [] delimiter) throws IOException {
        this.file = file;
        this.delimiter = delimiter;
        this.position = position;
        text = file.textFrom(position);
    }

    long position() {
        return position;
    }

    /** Null at the end of the file. */
    @Nullable
    Line next() throws IOException {
        // The last bytes in hand may be just the beginning of a line end.
        int undecided = delimiter == null ? 1 : delimiter.length - 1;
        int dropped = 0;
        int end = find(start, exhausted ? limit : limit - undecided);
        while (end < 0 && !exhausted) {
            int searched = Math.max(0, limit - undecided - start);
            if (searched >= LARGEST_BUFFER_BYTES / 2) {
                dropped += searched;
                start += searched;
                searched = 0;
                requireAllowed(dropped);
            }
            fill();
            end = find(start + searched, exhausted ? limit : limit - undecided);
        }
        int length = dropped + (end < 0 ? limit : end) - start;
        int endLength = end < 0 ? 0 : endLength(end);
        if (length + endLength == 0) {
            return null;
        }
        requireAllowed(length);
        Line line = dropped == 0
                ? new Line(buffer, start, length, endLength)
                : new Line(readAgain(length + endLength), 0, length, endLength);
        start += length + endLength - dropped;
        position += length + endLength;
        return line;
    }

    /** The first line end that starts in a range of the buffer, or -1. */
    private int find(int from, int to) {
        byte[] bytes = buffer;
        if (delimiter == null) {
            for (int index = from; index < to; index++) {
                if (bytes[index] == '\n' || bytes[index] == '\r') {
                    return index;
                }
            }
            return -1;
        }
        return indexOf(delimiter, bytes, from, Math.min(limit, to + delimiter.length - 1));
    }

    /** The first place at which {@code wanted} lies wholly within a range, or -1. */
    static int indexOf(byte[] wanted, byte[] bytes, int from, int to) {
        for (int index = from; index <= to - wanted.length; index++) {
            if (bytes[index] == wanted[0]
                    && Arrays.equals(bytes, index, index + wanted.length, wanted, 0, wanted.length)) {
                return index;
            }
        }
        return -1;
    }

    private int endLength(int end) {
        if (delimiter != null) {
            return delimiter.length;
        }
        return buffer[end] == '\r' && end + 1 < limit && buffer[end + 1] == '\n' ? 2 : 1;
    }

    private void fill() throws IOException {
        int kept = limit - start;
        byte[] target = kept > buffer.length / 2 ? new byte[2 * buffer.length] : buffer;
        System.arraycopy(buffer, start, target, 0, kept);
        buffer = target;
        start = 0;
        limit = kept + text.readNBytes(buffer, kept, buffer.length - kept);
        exhausted = limit < buffer.length;
    }

    private byte[] readAgain(int length) throws IOException {
        if (behind == null) {
            behind = file.textFrom(position);
        } else {
            behind.skipNBytes(position - behindPosition);
        }
        byte[] line = new byte[length];
        behindPosition = position + behind.readNBytes(line, 0, length);
        return line;
    }

    private void requireAllowed(int length) {
        if (length >= LineFormat.LONGEST_LINE_BYTES) {
            throw TenonException.data(
                    file.path() + " has a line of " + Units.bytes(LineFormat.LONGEST_LINE_BYTES) + " or more at byte "
                            + position + ", which is the limit. Check that the table is really stored as text.",
                    null);
        }
    }

    @Override
    public void close() throws IOException {
        try (text) {
            if (behind != null) {
                behind.close();
            }
        }
    }
}
