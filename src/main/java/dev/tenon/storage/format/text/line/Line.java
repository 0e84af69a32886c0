package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * A line within an array that its reader may use again for the next one.
 *
 * @param endLength the bytes of the line end, which follow the line's own; 0 if the file stops without one
 */
public record Line(byte[] data, int start, int length, int endLength) {
    public Line copy() {
        return new Line(Arrays.copyOfRange(data, start, start + length + endLength), 0, length, endLength);
    }

    Line toUtf8(Charset charset) {
        byte[] text = new String(data, start, length, charset).getBytes(UTF_8);
        byte[] ended = Arrays.copyOf(text, text.length + endLength);
        System.arraycopy(data, start + length, ended, text.length, endLength);
        return new Line(ended, 0, text.length, endLength);
    }

    /** With a character for each byte, so that bytes which are not UTF-8 survive. */
    public String bytewise() {
        return new String(data, start, length, ISO_8859_1);
    }

    public String end() {
        return new String(data, start + length, endLength, ISO_8859_1);
    }

    /** Enough for a message. */
    public String beginning() {
        return new String(data, start, Math.min(length, 1000), UTF_8);
    }

    public static Line of(BytesVector lines, int row) {
        return new Line(lines.data(), lines.start(row), lines.length(row), 0);
    }

    public String text() {
        return new String(data, start, length, UTF_8);
    }

    public boolean contains(byte[] part) {
        return Utf8.indexOf(data, start, start + length, part, 0, part.length) >= 0;
    }

    /** Whether it has nothing but spaces and tabs. */
    public boolean isBlank() {
        for (int index = start; index < start + length; index++) {
            if (data[index] != ' ' && data[index] != '\t') {
                return false;
            }
        }
        return true;
    }
}
