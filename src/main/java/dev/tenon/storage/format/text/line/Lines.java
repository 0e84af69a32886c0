package dev.tenon.storage.format.text.line;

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
public final class Lines implements Closeable {
    private final TextFile file;
    private final Dialect dialect;
    private final LineFormat format;
    private final long start;
    private final long end;
    /** Where the file's first line starts, which belongs to the first range even after a byte-order mark. */
    private final long first;
    /** Those that may yet prove to be the footer. */
    private final Deque<Line> ahead = new ArrayDeque<>();

    private LineScanner scanner;
    private long skippedBlanks;

    /** A file that cannot be split must be given whole. */
    public Lines(TextFile file, long start, long length, Dialect dialect) throws IOException {
        this.file = file;
        this.start = start;
        this.dialect = dialect;
        format = dialect.lines();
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

    public TextFile file() {
        return file;
    }

    public boolean startsFile() {
        return start == 0;
    }

    /** Takes lines that are good only until it returns. */
    @FunctionalInterface
    public interface Sink {
        void accept(Line line) throws IOException;
    }

    /** Hands over as many rows as make a batch; none at the end. */
    public void forEachRow(BatchLimit limit, Sink sink) throws IOException {
        int count = 0;
        for (long bytes = 0; count < limit.rows() && bytes < limit.bytes(); count++) {
            Line line = nextRow();
            if (line == null) {
                break;
            }
            bytes += line.length();
            sink.accept(line);
        }
    }

    /** As many rows as make a batch; none at the end. */
    public BytesVector nextRows(BatchLimit limit) throws IOException {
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
    public @Nullable Line nextRow() throws IOException {
        while (scanner.position() <= end || scanner.position() == first) {
            Line line = nextLine();
            if (line == null || !dialect.isBlank(line)) {
                return line;
            }
            skippedBlanks++;
        }
        return null;
    }

    /** The next line even if it is blank, for a field that spans lines. Null at the end of the file. */
    public @Nullable Line nextLine() throws IOException {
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

    /** That of the last line that was given, from 1. It reads the file up to there, so it is only for errors. */
    public long number() throws IOException {
        long count = 0;
        try (LineScanner all = new LineScanner(file, first, format.delimiter())) {
            while (all.position() < scanner.position() && all.next() != null) {
                count++;
            }
        }
        return count - ahead.size();
    }

    long skippedBlanks() {
        return skippedBlanks;
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }
}
