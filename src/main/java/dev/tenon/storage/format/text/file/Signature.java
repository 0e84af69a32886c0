package dev.tenon.storage.format.text.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.fs.InputFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.io.compress.CompressionCodec;

/** The first bytes of files that end up in text tables by mistake, and would be read as rows of nonsense. */
enum Signature {
    GZIP("\\x1F\\x8B\\x08", "gzip", ".gz"),
    BZIP2("BZh[1-9]1AY&SY", "bzip2", ".bz2"),
    ZSTANDARD("\\x28\\xB5\\x2F\\xFD", "Zstandard", ".zst"),
    ZLIB("\\x78\\x9C", "zlib", ".deflate"),
    ZEROS("\\x00{16}", "zero bytes"),
    BLOCKS("\\x00[\\x00-\\x04]..\\x00[\\x00-\\x04]", "Hadoop's compressed blocks", ".snappy", ".lz4", ".lzo_deflate"),
    LZOP("\\x89LZO\\x00", "LZO", ".lzo"),
    LZ4_FRAME("\\x04\\x22\\x4D\\x18", "an LZ4 frame, which is not Hadoop's LZ4"),
    SNAPPY_FRAME("\\xFF\\x06\\x00\\x00sNaPpY|\\x82SNAPPY\\x00", "framed Snappy, which is not Hadoop's Snappy"),
    XZ("\\xFD7zXZ\\x00", "xz"),
    ZIP("PK\\x03\\x04.\\x00", "a ZIP archive or a workbook"),
    PARQUET("PAR1\\x15", "Parquet"),
    AVRO("Obj\\x01..avro\\.", "Avro"),
    SEQUENCE_FILE("SEQ\\x06.org\\.", "a SequenceFile"),
    UTF_16("\\xFF\\xFE(?!\\xFE)..|\\xFE\\xFF\\x00", "UTF-16"),
    /** Known by its end, since a word can start as it does. */
    ORC("(?!)", "ORC");

    static final int LONGEST = 16;
    static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final byte[] MARK = BYTE_ORDER_MARK.getBytes(UTF_8);

    /** The last field of ORC's postscript, and then its length. */
    private static final String ORC_END = "\202\364\003\003ORC";

    private final Pattern start;
    private final String content;
    private final String extensions;

    Signature(String start, String content, String... extensions) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        this.content = content;
        this.extensions = String.join(" or ", extensions);
    }

    static Optional<Signature> of(byte[] head) {
        String text = new String(head, ISO_8859_1);
        return Stream.of(values())
                .filter(signature -> signature.start.matcher(text).lookingAt())
                .findFirst();
    }

    static boolean isOrc(byte[] head, InputFile file) throws IOException {
        byte[] end = new byte[ORC_END.length()];
        if (!new String(head, ISO_8859_1).startsWith("ORC") || file.length() <= end.length) {
            return false;
        }
        file.readFully(file.length() - end.length - 1, end);
        return new String(end, ISO_8859_1).equals(ORC_END);
    }

    /** The bytes of the byte-order mark that some bytes start with, or 0. */
    static int markLength(byte[] head) {
        return Arrays.equals(head, 0, Math.min(head.length, MARK.length), MARK, 0, MARK.length) ? MARK.length : 0;
    }

    /** Whether the codec could have made such a file. What a site's own codecs make is not known here. */
    boolean mayBe(CompressionCodec codec) {
        String extension = codec.getDefaultExtension();
        return extensions.contains(extension)
                || Stream.of(values()).noneMatch(signature -> signature.extensions.contains(extension));
    }

    String explanation() {
        if (this == ORC || this == PARQUET) {
            return content + ". Declare the table STORED AS " + name() + ", or move the file out of it.";
        }
        if (this == ZEROS) {
            return "zero bytes, as a damaged file does. Restore it, or move it out of the table.";
        }
        return extensions.isEmpty()
                ? content + ". Convert it to UTF-8 text, plain or in gzip, or move it out of the table."
                : content + ". Compress it once, and give it the extension " + extensions + ".";
    }
}
