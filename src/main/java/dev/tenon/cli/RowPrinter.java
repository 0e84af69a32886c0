package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import dev.tenon.api.Row;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints results in one of the output formats. */
abstract sealed class RowPrinter permits RowPrinter.Tsv, RowPrinter.Csv, RowPrinter.JsonLines, TablePrinter {
    private final Writer out;

    RowPrinter(OutputStream out) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    }

    static RowPrinter create(Options.Format format, String nullText, OutputStream out) {
        return switch (format) {
            case TSV -> new Tsv(out, nullText);
            case CSV -> new Csv(out, nullText);
            case JSON -> new JsonLines(out);
            case TABLE -> new TablePrinter(out, nullText);
        };
    }

    void begin(List<String> columns) throws IOException {}

    /** Asked for by a setting. The formats other than Hive's name the columns anyway. */
    void header(List<String> names) throws IOException {}

    abstract void row(Row row) throws IOException;

    void end() throws IOException {
        out.flush();
    }

    final void line(String text) throws IOException {
        out.write(text);
        out.write('\n');
    }

    static String join(int size, String separator, IntFunction<String> cell) {
        StringJoiner line = new StringJoiner(separator);
        for (int column = 0; column < size; column++) {
            line.add(cell.apply(column));
        }
        return line.toString();
    }

    /** As Hive prints rows, with nothing escaped. */
    static final class Tsv extends RowPrinter {
        private final String nullText;

        Tsv(OutputStream out, String nullText) {
            super(out);
            this.nullText = nullText;
        }

        @Override
        void header(List<String> names) throws IOException {
            line(String.join("\t", names));
        }

        @Override
        void row(Row row) throws IOException {
            line(join(row.size(), "\t", column -> Objects.requireNonNullElse(row.text(column), nullText)));
        }
    }

    /** RFC 4180 quoting, with a header. A string that looks like NULL is quoted, so the two can be told apart. */
    static final class Csv extends RowPrinter {
        private static final Pattern NEEDS_QUOTES = Pattern.compile("[,\"\r\n]");

        private final String nullText;

        Csv(OutputStream out, String nullText) {
            super(out);
            this.nullText = nullText;
        }

        @Override
        void begin(List<String> columns) throws IOException {
            line(join(columns.size(), ",", column -> cell(columns.get(column))));
        }

        @Override
        void row(Row row) throws IOException {
            line(join(row.size(), ",", column -> cell(row.text(column))));
        }

        private String cell(@Nullable String text) {
            if (text == null) {
                return nullText;
            }
            return text.equals(nullText) || NEEDS_QUOTES.matcher(text).find()
                    ? '"' + text.replace("\"", "\"\"") + '"'
                    : text;
        }
    }

    /** One object a line. A name that repeats gets a number, since readers of JSON keep only one value per name. */
    static final class JsonLines extends RowPrinter {
        private List<String> names = List.of();

        JsonLines(OutputStream out) {
            super(out);
        }

        @Override
        void begin(List<String> columns) {
            Set<String> distinct = new LinkedHashSet<>();
            for (String column : columns) {
                String name = column;
                for (int number = 2; !distinct.add(name); number++) {
                    name = column + "_" + number;
                }
            }
            names = distinct.stream()
                    .map(name -> new JsonPrimitive(name).toString())
                    .toList();
        }

        @Override
        void row(Row row) throws IOException {
            line("{" + join(row.size(), ",", column -> names.get(column) + ":" + row.json(column)) + "}");
        }
    }
}
