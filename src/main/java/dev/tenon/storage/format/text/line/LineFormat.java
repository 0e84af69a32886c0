package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.TenonException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How a file is cut into lines, and which of them are rows.
 *
 * @param delimiter what ends a line, if not LF, CR or CRLF
 */
public record LineFormat(byte @Nullable [] delimiter, Charset charset, long header, int footer) {
    static final String RECORD_DELIMITER = "textinputformat.record.delimiter";
    static final String ENCODING = "serialization.encoding";
    static final String HEADER = "skip.header.line.count";
    public static final int LONGEST_LINE_BYTES = 64 << 20;

    private static final String LINE_DELIMITER = "line.delim";

    /** Hive has this limit too. A reader holds that many lines back. */
    private static final int MOST_FOOTER_LINES = 100;

    /** As in Hive, a setting can give the delimiter for reading, but not for writing. */
    public static LineFormat of(Map<String, String> properties, @Nullable Configuration reading) {
        String delimiter = properties.getOrDefault(RECORD_DELIMITER, "");
        String written = properties.getOrDefault(LINE_DELIMITER, "\n");
        // Hive writes with the one and reads with the other.
        if (!written.matches("\n|10") && !written.equals(delimiter)) {
            throw TenonException.usage("LINES TERMINATED BY, or " + LINE_DELIMITER + ", can only be '\\n', as in Hive."
                    + " For another end of a row, set the table property " + RECORD_DELIMITER + ".");
        }
        return new LineFormat(
                bytesOf(delimiter.isEmpty() && reading != null ? reading.get(RECORD_DELIMITER, "") : delimiter),
                charset(properties.getOrDefault(ENCODING, UTF_8.name())),
                count(properties, HEADER, Integer.MAX_VALUE),
                count(properties, "skip.footer.line.count", MOST_FOOTER_LINES));
    }

    private static byte @Nullable [] bytesOf(String delimiter) {
        return delimiter.isEmpty() ? null : delimiter.getBytes(UTF_8);
    }

    private static int count(Map<String, String> properties, String name, int most) {
        String value = properties.getOrDefault(name, "0").strip();
        if (!value.matches("\\d{1,18}") || Long.parseLong(value) > most) {
            throw TenonException.usage(name + " cannot be '" + value + "'. Give a number of lines"
                    + (most < Integer.MAX_VALUE ? " up to " + most : "") + ".");
        }
        return Integer.parseInt(value);
    }

    private static Charset charset(String name) {
        Charset charset;
        try {
            charset = Charset.forName(name.strip());
        } catch (IllegalArgumentException unknown) {
            throw TenonException.usage(
                    ENCODING + " cannot be '" + name + "'. Give an encoding such as UTF-8, ISO-8859-1 or GBK.");
        }
        // Lines are found before they are decoded.
        String ends = "\r\n";
        if (!charset.canEncode() || !Arrays.equals(ends.getBytes(charset), ends.getBytes(ISO_8859_1))) {
            throw TenonException.usage(ENCODING + " cannot be '" + name
                    + "', whose line ends are not those of ASCII. Convert the files to UTF-8.");
        }
        return charset;
    }

    /** Whether lines must be converted to become UTF-8, of which ASCII is a part. */
    boolean needsDecoding() {
        return !charset.equals(UTF_8) && !charset.equals(US_ASCII);
    }

    /** A range cannot tell how far the end is, nor where a delimiter of several bytes starts. */
    public boolean canSplit() {
        return footer == 0 && (delimiter == null || delimiter.length == 1);
    }

    /** What a writer ends lines with. */
    byte[] end() {
        return delimiter == null ? new byte[] {'\n'} : delimiter;
    }
}
