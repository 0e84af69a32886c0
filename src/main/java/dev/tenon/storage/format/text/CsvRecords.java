package dev.tenon.storage.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.opencsv.ICSVParser;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.storage.format.text.line.BatchLimit;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.Lines;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts lines into fields by the rules of CSV. A line on its own goes to the parser that Hive has. One that leaves a quote open fails
 * in Hive, and here goes on to the next only if every quote of its record is where it should be.
 */
final class CsvRecords {
    private final CsvDialect dialect;
    private final int columns;
    private final Lines lines;
    private final Failures failures;
    private final boolean wholeFile;
    private ICSVParser parser;

    /** Only in a {@code wholeFile} can a field span lines: a range cannot tell whether it starts inside quotes. */
    CsvRecords(CsvDialect dialect, int columns, Lines lines, Failures failures, boolean wholeFile) {
        this.dialect = dialect;
        this.columns = columns;
        parser = dialect.newParser();
        this.lines = lines;
        this.failures = failures;
        this.wholeFile = wholeFile;
    }

    /** The first {@code count} fields of the next records, NULL where a record has fewer. */
    List<BytesVector> next(BatchLimit limit, int count) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        long[][] slices = new long[count][limit.rows()];
        boolean[][] missing = new boolean[count][limit.rows()];
        int rows = 0;
        for (; rows < limit.rows() && data.size() < limit.bytes(); rows++) {
            Line line = lines.nextRow();
            if (line == null) {
                break;
            }
            // Hive writes a NULL so.
            String[] fields = line.length() == 0 ? new String[0] : fields(line);
            for (int column = 0; column < count; column++) {
                missing[column][rows] = column >= fields.length;
                byte[] value = (column < fields.length ? fields[column] : "").getBytes(ISO_8859_1);
                slices[column][rows] = Slices.of(data.size(), value.length);
                data.writeBytes(value);
            }
        }
        byte[] bytes = data.toByteArray();
        int size = rows;
        return IntStream.range(0, count)
                .mapToObj(column -> new BytesVector(
                        bytes, Arrays.copyOf(slices[column], size), Arrays.copyOf(missing[column], size)))
                .toList();
    }

    private String[] fields(Line line) throws IOException {
        String[] fields = parser.parseLineMulti(line.bytewise());
        return parser.isPending() ? spanning(line.copy()) : fields;
    }

    private String[] spanning(Line first) throws IOException {
        if (!wholeFile) {
            throw badQuote(
                    first,
                    "is not closed",
                    "Fields can span lines only in files of up to " + Units.bytes(CsvDialect.WHOLE_FILE_BYTES)
                            + ", or compressed ones.");
        }
        List<Line> record = new ArrayList<>(List.of(first));
        long bytes = first.length() + (long) first.endLength();
        for (boolean open = leavesOpen(first, false, first); open; ) {
            Line line = record.size() < CsvDialect.MOST_LINES_PER_RECORD ? lines.nextLine() : null;
            if (line == null || bytes + line.length() > CsvDialect.MOST_BYTES_OVER_LINES) {
                throw badQuote(first, "is not closed", "Close it, or set another quoteChar.");
            }
            bytes += line.length() + line.endLength();
            record.add(line.copy());
            open = leavesOpen(line, true, first);
        }
        // The parser has remembered that it is within a field.
        parser = dialect.newParser();
        String[] fields = parser.parseLine(joined(record));
        Line last = record.get(record.size() - 1);
        if (fields.length != columns || (looksLikeRow(first) && looksLikeRow(last))) {
            failures.note(Oddities.Kind.JOINED, first);
        }
        return fields;
    }

    /** In a file that was saved with CRLF, the line ends within a value were changed too. */
    private static String joined(List<Line> record) {
        Line last = record.get(record.size() - 1);
        boolean converted = last.end().matches("\r\n?|");
        StringBuilder text = new StringBuilder();
        for (Line line : record.subList(0, record.size() - 1)) {
            text.append(line.bytewise()).append(converted && line.end().matches("\r\n?") ? "\n" : line.end());
        }
        return text.append(last.bytewise()).toString();
    }

    private boolean looksLikeRow(Line line) {
        return line.bytewise()
                        .chars()
                        .filter(next -> next == dialect.separator())
                        .count()
                >= columns - 1;
    }

    /** Whether a line ends within quotes. A quote may only open a field, close it, or be escaped within it. */
    private boolean leavesOpen(Line line, boolean startsOpen, Line first) {
        byte[] data = line.data();
        int end = line.start() + line.length();
        boolean open = startsOpen;
        boolean atFieldStart = !startsOpen;
        for (int index = line.start(); index < end; index++) {
            int next = data[index];
            int after = index + 1 < end ? data[index + 1] : Integer.MAX_VALUE;
            if (next == dialect.escape()
                    ? after == next || after == dialect.quote() || after == dialect.separator()
                    : open && next == dialect.quote() && after == next) {
                index++;
            } else if (next == dialect.quote()) {
                if (open ? index + 1 < end && after != dialect.separator() : !atFieldStart) {
                    throw badQuote(
                            first,
                            startsOpen ? "is not closed" : "is not closed, in the middle of a field",
                            "Put the field in quotes and double those within it, or set another quoteChar.");
                }
                open = !open;
            }
            atFieldStart = !open && (next == dialect.separator() || (atFieldStart && next == ' '));
        }
        return open;
    }

    private TenonException badQuote(Line first, String trouble, String remedy) {
        return TenonException.data(
                lines.file().path() + " has a quote that " + trouble + ", in the line that starts "
                        + Spelling.quoted(first.beginning()) + ". " + remedy,
                null);
    }
}
