package dev.tenon.storage.format.text;

import dev.tenon.common.Units;
import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.format.text.line.ScalarText;
import dev.tenon.storage.format.text.line.Unwritable;
import dev.tenon.vector.Vector;

/** Spells values as the fields of CSV. */
final class CsvSpelling implements RowSpelling {
    private final TextFormat format;
    private final CsvDialect dialect;
    private final LineBuffer line;
    private final ScalarText nullText;
    private int rowStart;
    private int lineEnds;
    private int columnThatSpansLines = -1;

    CsvSpelling(TextFormat format, CsvDialect dialect, LineBuffer line) {
        this.format = format;
        this.dialect = dialect;
        this.line = line;
        nullText = new ScalarText(format.nullText(), 0, format.nullText().length);
    }

    @Override
    public void write(int column, Vector values, int row) {
        if (column == 0) {
            lineEnds = 0;
            rowStart = line.size();
        } else {
            line.put(dialect.separator());
        }
        if (values.isNull(row)) {
            put(column, nullText);
            return;
        }
        ScalarText text = ScalarText.of(format.columns().get(column).type(), values, row, format.times());
        if (text.spells(format.nullText())) {
            throw Unwritable.likeNull(format.nullText(), "serialization.null.format");
        }
        put(column, text);
    }

    private void put(int column, ScalarText text) {
        boolean quoted = dialect.quotesAll() || needsQuotes(text);
        if (quoted) {
            line.put(dialect.quote());
        }
        byte[] data = text.data();
        for (int index = text.start(); index < text.end(); index++) {
            byte next = data[index];
            if (next == dialect.quote() || next == dialect.escape()) {
                line.put(next);
            } else if (next == '\r' || (next == '\n' && (index == text.start() || data[index - 1] != '\r'))) {
                countLineEnd(column);
            }
            line.put(next);
        }
        if (quoted) {
            line.put(dialect.quote());
        }
        if (lineEnds >= CsvDialect.MOST_LINES_PER_RECORD
                || (lineEnds > 0 && line.size() - rowStart > CsvDialect.MOST_BYTES_OVER_LINES)) {
            throw new Unwritable(
                    "takes its row past the limit for one of several lines, which is "
                            + CsvDialect.MOST_LINES_PER_RECORD + " lines or "
                            + Units.bytes(CsvDialect.MOST_BYTES_OVER_LINES),
                    "Replace the line ends");
        }
    }

    private boolean needsQuotes(ScalarText text) {
        for (int index = text.start(); index < text.end(); index++) {
            byte next = text.data()[index];
            if (next == dialect.separator()
                    || next == dialect.quote()
                    || next == dialect.escape()
                    || next == '\n'
                    || next == '\r') {
                return true;
            }
        }
        // A blank line is a NULL.
        return text.start() == text.end() && format.columns().size() == 1;
    }

    private void countLineEnd(int column) {
        if (format.lines().delimiter() == null) {
            columnThatSpansLines = column;
            lineEnds++;
        }
    }

    @Override
    public int columnThatSpansLines() {
        return columnThatSpansLines;
    }
}
