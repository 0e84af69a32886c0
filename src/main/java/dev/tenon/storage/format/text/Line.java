package dev.tenon.storage.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * A line within an array that its reader may use again for the next one.
 *
 * @param endLength the bytes of the line end, which follow the line's own; 0 if the file stops without one
 */
record Line(byte[] data, int start, int length, int endLength) {
    Line copy() {
        return new Line(Arrays.copyOfRange(data, start, start + length + endLength), 0, length, endLength);
    }

    Line toUtf8(Charset charset) {
        byte[] text = new String(data, start, length, charset).getBytes(UTF_8);
        byte[] ended = Arrays.copyOf(text, text.length + endLength);
        System.arraycopy(data, start + length, ended, text.length, endLength);
        return new Line(ended, 0, text.length, endLength);
    }

    /** With a character for each byte, so that bytes which are not UTF-8 survive. */
    String bytewise() {
        return new String(data, start, length, ISO_8859_1);
    }

    String end() {
        return new String(data, start + length, endLength, ISO_8859_1);
    }

    /** Enough for a message. */
    String beginning() {
        return new String(data, start, Math.min(length, 1000), UTF_8);
    }
}
