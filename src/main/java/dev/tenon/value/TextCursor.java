package dev.tenon.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tenon.vector.BytesVector;

/** A place within one row of text, without the white space around it. */
abstract sealed class TextCursor permits TextParser, TimeParser {
    private final BytesVector text;
    final byte[] data;
    int start;
    int position;
    int end;

    /** The word that was last read, or is being read. */
    long value;

    TextCursor(BytesVector text) {
        this.text = text;
        this.data = text.data();
    }

    final void moveTo(int row) {
        start = text.start(row);
        end = start + text.length(row);
        while (start < end && Character.isWhitespace(data[start])) {
            start++;
        }
        while (end > start && Character.isWhitespace(data[end - 1])) {
            end--;
        }
        position = start;
    }

    /** Returns how many digits it has put after those of {@link #value}. */
    final int appendDigits(int most) {
        int count = 0;
        for (; count < most && atDigit(); count++) {
            value = value * 10 + (data[position++] - '0');
        }
        return count;
    }

    final boolean atDigit() {
        return position < end && data[position] >= '0' && data[position] <= '9';
    }

    final boolean accept(char expected) {
        boolean found = position < end && data[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    final String from(int first) {
        return new String(data, first, end - first, ISO_8859_1);
    }
}
