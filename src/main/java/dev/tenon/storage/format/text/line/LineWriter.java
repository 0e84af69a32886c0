package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.text.file.TextOutput;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.Arrays;

/** Writes rows as lines that are read back as the same rows, and refuses any value for which there is no such line. */
final class LineWriter implements FormatWriter {
    private static final int FLUSH_BYTES = 1 << 16;

    private final Dialect format;
    private final LineFormat lines;
    private final byte[] end;
    private final boolean converts;
    private final TextOutput output;
    private final LineBuffer buffer = new LineBuffer();
    private final RowSpelling spelling;
    /** Where each column of the row in hand ends in the buffer. */
    private final int[] columnEnds;

    LineWriter(Dialect format, TextOutput output) throws IOException {
        this.format = format;
        this.output = output;
        lines = format.lines();
        end = lines.end();
        converts = !lines.charset().equals(UTF_8);
        spelling = format.spelling(buffer);
        columnEnds = new int[format.columns().size()];
        if (lines.header() > 0) {
            writeNames();
        }
        writeBlankLines(lines.header());
    }

    /** The table's readers skip the header, so it must not be rows. It stays blank if the names would not be one line. */
    private void writeNames() {
        buffer.put(format.header());
        int length = buffer.size();
        buffer.put(end);
        boolean oneLine = LineScanner.indexOf(end, buffer.data(), 0, buffer.size()) == length
                && LineScanner.indexOf(new byte[] {'\r'}, buffer.data(), 0, length) < 0;
        buffer.cutTo(oneLine ? length : 0);
    }

    private void writeBlankLines(long count) throws IOException {
        for (long line = 0; line < count; line++) {
            buffer.put(end);
            flushIfFull();
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            int start = buffer.size();
            for (int column = 0; column < columnEnds.length; column++) {
                try {
                    spelling.write(column, batch.column(column), row);
                } catch (Unwritable trouble) {
                    throw refusal(column, requireNonNull(trouble.getMessage()));
                }
                columnEnds[column] = buffer.size();
            }
            endLine(start);
            flushIfFull();
        }
    }

    private void endLine(int start) {
        if (converts) {
            convert(start);
        }
        int length = buffer.size() - start;
        if (length >= LineFormat.LONGEST_LINE_BYTES) {
            throw refusal(
                    columnAt(start + length / 2),
                    "makes its line " + Units.bytes(LineFormat.LONGEST_LINE_BYTES) + " or longer, which is the limit."
                            + " Shorten it, or write ORC.");
        }
        buffer.put(end);
        if (lines.delimiter() != null) {
            int found = LineScanner.indexOf(end, buffer.data(), start, buffer.size());
            if (found < start + length) {
                throw refusal(
                        columnAt(found),
                        "would put the end of a row within its line. Choose another " + LineFormat.RECORD_DELIMITER
                                + ", or write ORC.");
            }
        }
    }

    /** Puts the line into the table's encoding. */
    private void convert(int start) {
        byte[] line = Arrays.copyOfRange(buffer.data(), start, buffer.size());
        if (!survivesConversion(line)) {
            int column = 0;
            while (column + 1 < columnEnds.length
                    && survivesConversion(Arrays.copyOf(line, columnEnds[column] - start))) {
                column++;
            }
            throw refusal(
                    column,
                    "has a character that " + lines.charset() + " lacks. Set " + LineFormat.ENCODING
                            + " to UTF-8, or write ORC.");
        }
        buffer.cutTo(start);
        buffer.put(converted(line));
    }

    private byte[] converted(byte[] text) {
        return new String(text, UTF_8).getBytes(lines.charset());
    }

    private boolean survivesConversion(byte[] text) {
        return Arrays.equals(text, new String(converted(text), lines.charset()).getBytes(UTF_8));
    }

    private int columnAt(int position) {
        int column = 0;
        while (column + 1 < columnEnds.length && columnEnds[column] <= position) {
            column++;
        }
        return column;
    }

    private TenonException refusal(int column, String trouble) {
        return TenonException.data(
                "The text would not be read back as it was written: a value of column "
                        + format.columns().get(column).name() + " " + trouble,
                null);
    }

    private void flushIfFull() throws IOException {
        if (buffer.size() >= FLUSH_BYTES) {
            flush();
        }
    }

    private void flush() throws IOException {
        output.write(buffer.data(), 0, buffer.size());
        buffer.cutTo(0);
        int spanning = spelling.columnThatSpansLines();
        if (spanning >= 0 && !output.isCompressed() && output.length() > format.wholeFileBytes()) {
            throw refusal(
                    spanning,
                    "holds a line end, which a CSV file of over " + Units.bytes((double) format.wholeFileBytes())
                            + " cannot. Write smaller or compressed files, or ORC.");
        }
    }

    @Override
    public void finish() throws IOException {
        writeBlankLines(lines.footer());
        flush();
        output.close();
    }
}
