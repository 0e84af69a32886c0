package dev.tenon.value;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import java.util.Arrays;

/** Counts, cuts and searches UTF-8 text by code points without decoding it. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    public static boolean startsCodePoint(byte unit) {
        return (unit & 0xC0) != 0x80;
    }

    public static int codePoints(byte[] data, int start, int end) {
        int count = 0;
        for (int position = start; position < end; position++) {
            count += startsCodePoint(data[position]) ? 1 : 0;
        }
        return count;
    }

    /** The position {@code count} code points after {@code start}, or {@code end} if there are fewer. */
    public static int skip(byte[] data, int start, int end, long count) {
        int position = start;
        long skipped = 0;
        // A word at a time, while it and the byte after it are ASCII.
        while (count - skipped >= Long.BYTES
                && end - position > Long.BYTES
                && ((Bytes.wordAt(data, position) | data[position + Long.BYTES]) & HIGH_BITS) == 0) {
            position += Long.BYTES;
            skipped += Long.BYTES;
        }
        for (; skipped < count && position < end; skipped++) {
            do {
                position++;
            } while (position < end && !startsCodePoint(data[position]));
        }
        return position;
    }

    public static boolean isAscii(byte[] data, int start, int end) {
        int all = 0;
        for (int position = start; position < end; position++) {
            all |= data[position];
        }
        return all >= 0;
    }

    public static int afterLeadingBlanks(byte[] data, int start, int end) {
        int position = start;
        while (position < end && data[position] == ' ') {
            position++;
        }
        return position;
    }

    public static int beforeTrailingBlanks(byte[] data, int start, int end) {
        int position = end;
        while (position > start && data[position - 1] == ' ') {
            position--;
        }
        return position;
    }

    public static int end(BytesVector text, int row) {
        return text.start(row) + text.length(row);
    }

    /** The caller sees to it that there are {@code length} bytes at {@code position}. */
    public static boolean isAt(byte[] data, int position, byte[] part, int partStart, int length) {
        return Arrays.equals(data, position, position + length, part, partStart, partStart + length);
    }

    /** The first position of a part that lies wholly between {@code start} and {@code end}, or -1. */
    public static int indexOf(byte[] data, int start, int end, byte[] part, int partStart, int length) {
        if (length == 0) {
            return start;
        }
        byte first = part[partStart];
        byte last = part[partStart + length - 1];
        for (int position = start; position <= end - length; position++) {
            if (data[position] == first
                    && data[position + length - 1] == last
                    && isAt(data, position, part, partStart, length)) {
                return position;
            }
        }
        return -1;
    }
}
