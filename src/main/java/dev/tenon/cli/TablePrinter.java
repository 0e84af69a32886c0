package dev.tenon.cli;

import dev.tenon.api.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Aligned columns for a terminal. Widths come from the first rows, so that a long result streams. */
final class TablePrinter extends RowPrinter {
    private static final int MEASURED_ROWS = 1000;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final String nullText;
    /** The header and the first rows, until they are printed. */
    private final List<List<String>> held = new ArrayList<>();

    private int[] widths = new int[0];

    TablePrinter(OutputStream out, String nullText) {
        super(out);
        this.nullText = nullText;
    }

    @Override
    void begin(List<String> columns) {
        // A result that failed midway has left its rows.
        held.clear();
        widths = new int[columns.size()];
        hold(columns.stream().map(TablePrinter::printable).toList());
    }

    @Override
    void row(Row row) throws IOException {
        List<String> cells = IntStream.range(0, row.size())
                .mapToObj(column -> printable(Objects.requireNonNullElse(row.text(column), nullText)))
                .toList();
        if (held.isEmpty()) {
            print(cells);
        } else {
            hold(cells);
            if (held.size() > MEASURED_ROWS) {
                printHeld();
            }
        }
    }

    @Override
    void end() throws IOException {
        printHeld();
        super.end();
    }

    private static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }

    private void hold(List<String> cells) {
        held.add(cells);
        Arrays.setAll(widths, column -> Math.max(widths[column], width(cells.get(column))));
    }

    private void printHeld() throws IOException {
        for (int index = 0; index < held.size(); index++) {
            print(held.get(index));
            if (index == 0) {
                line(join(widths.length, "-+-", column -> "-".repeat(widths[column])));
            }
        }
        held.clear();
    }

    private void print(List<String> cells) throws IOException {
        line(join(cells.size(), " | ", column -> {
            String cell = cells.get(column);
            return column == cells.size() - 1 ? cell : cell + " ".repeat(Math.max(0, widths[column] - width(cell)));
        }));
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
