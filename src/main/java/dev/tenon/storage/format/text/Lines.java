package dev.tenon.storage.format.text;

import dev.tenon.storage.format.text.file.TextFile;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a range of a file in UTF-8, without header, footer or byte-order mark. A line belongs to the range that holds the
 * byte before it, so ranges that meet give each line once, wherever they are cut.
 */
final class Lines implements Closeable {
    private final TextFormat text;
    private final LineFormat format;
    private final boolean blankIsRow;
    private final long end;
    /** Where the file's first line starts, which belongs to the first range even after a byte-order mark. */
    private final long first;
    /** Those that may yet prove to be the footer. */
    private final Deque<Line> ahead = new ArrayDeque<>();

    private LineScanner scanner;
    private long skippedBlanks;

    /** A file that cannot be split must be given whole. */
    Lines(TextFile file, long start, long length, TextFormat text) throws IOException {
        this.text = text;
        format = text.lines();
        blankIsRow = text.blankLineIsRow();
        end = start + length < file.file().length() ? start + length : Long.MAX_VALUE;
        first = file.firstLine();
        scanner = new LineScanner(file, first, format.delimiter());
        long header = format.header();
        while (header > 0 && scanner.next() != null) {
            header--;
        }
        if (start > 0 && (scanner.position() <= start || scanner.position() == first)) {
            scanner.close();
            scanner = new LineScanner(file, start, format.delimiter());
            scanner.next();
        }
    }

    /** As many rows as make a batch; none at the end. */
    BytesVector nextRows(BatchLimit limit) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        long[] slices = new long[limit.rows()];
        int count = 0;
        for (; count < slices.length && data.size() < limit.bytes(); count++) {
            Line line = nextRow();
            if (line == null) {
                break;
            }
            slices[count] = Slices.of(data.size(), line.length());
            data.write(line.data(), line.start(), line.length());
        }
        return new BytesVector(data.toByteArray(), Arrays.copyOf(slices, count), null);
    }

    /** The next line that starts a row. Null at the end of the range. */
    @Nullable
    Line nextRow() throws IOException {
        while (scanner.position() <= end || scanner.position() == first) {
            Line line = nextLine();
            if (line == null || blankIsRow || !isBlank(line)) {
                return line;
            }
            skippedBlanks++;
        }
        return null;
    }

    /** Spaces and tabs are nothing, unless they are delimiters or spell NULL. */
    private boolean isBlank(Line line) {
        int stop = line.start() + line.length();
        for (int index = line.start(); index < stop; index++) {
            byte next = line.data()[index];
            if ((next != ' ' && next != '\t') || text.isSeparator(next)) {
                return false;
            }
        }
        return line.length() == 0
                || !Arrays.equals(line.data(), line.start(), stop, text.nullText(), 0, text.nullText().length);
    }

    /** The next line even if it is blank, for a field that spans lines. Null at the end of the file. */
    @Nullable
    Line nextLine() throws IOException {
        Line line = scanner.next();
        for (; format.footer() > 0 && line != null; line = scanner.next()) {
            ahead.add(line.copy());
            if (ahead.size() > format.footer()) {
                line = ahead.remove();
                break;
            }
        }
        return line != null && format.needsDecoding() ? line.toUtf8(format.charset()) : line;
    }

    long skippedBlanks() {
        return skippedBlanks;
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }
}
