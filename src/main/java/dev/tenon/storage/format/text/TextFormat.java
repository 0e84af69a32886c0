package dev.tenon.storage.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.LineFormat;
import dev.tenon.storage.format.text.line.Lines;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.format.text.line.TimeFormats;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are spelt. Each of Hive's properties that changes rows is obeyed or refused here.
 *
 * @param separators by level: between columns, between a column's items, between their items, and so on
 * @param escape a byte's signed value, or {@link #NO_ESCAPE}
 * @param lastTakesRest whether the last column runs to the end of the line, over any further separators
 * @param shortBooleans whether T, F, 1 and 0 are booleans
 * @param base64 whether binary values are in Base64
 * @param longSeparator what the {@code MultiDelimitSerDe} has between columns, for the first of the separators
 */
record TextFormat(
        List<Field> columns,
        byte[] separators,
        byte @Nullable [] longSeparator,
        int escape,
        byte[] nullText,
        boolean lastTakesRest,
        boolean shortBooleans,
        boolean base64,
        TimeFormats times,
        LineFormat lines,
        @Nullable CsvDialect csv)
        implements Dialect {
    static final int NO_ESCAPE = Integer.MAX_VALUE;

    /** Hive's: the control characters other than tab, line feed, form feed, carriage return and escape. */
    private static final byte[] SEPARATORS = {
        1, 2, 3, 4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31
    };

    private static final String FIELD_DELIMITER = "field.delim";

    /** The settings are for reading. */
    static TextFormat of(List<Field> columns, Map<String, String> properties, @Nullable Configuration reading) {
        String shortBooleans = Settings.SHORT_BOOLEANS.name();
        if (Boolean.parseBoolean(properties.get(shortBooleans))) {
            throw TenonException.usage(
                    "Hive takes " + shortBooleans + " only as a setting, and not as a property, so SET it.");
        }
        LineFormat lines = LineFormat.of(properties, reading);
        TimeFormats times = TimeFormats.of(properties);
        byte[] nullText =
                properties.getOrDefault("serialization.null.format", "\\N").getBytes(UTF_8);
        byte[] separators = separators(properties, lines);
        String serDe = properties.getOrDefault(Table.SERDE, "");
        if (serDe.equals(CsvDialect.SERDE)) {
            if (columns.stream().anyMatch(column -> column.type().isNested())) {
                throw TenonException.usage("CSV cannot hold arrays, maps or structs. Declare such columns as string.");
            }
            CsvDialect csv = CsvDialect.of(properties);
            separators[0] = (byte) csv.separator();
            return new TextFormat(
                    columns, separators, null, NO_ESCAPE, nullText, false, false, true, times, lines, csv);
        }
        if (levels(Type.struct(columns)) > separators.length) {
            throw TenonException.usage(
                    "Text has separators for " + separators.length + " levels of nesting, and no more. Use ORC.");
        }
        byte[] longSeparator = serDe.endsWith(".MultiDelimitSerDe") ? longSeparator(properties) : null;
        if (longSeparator == null) {
            separators[0] = delimiter(properties, lines, separators[0], FIELD_DELIMITER, "serialization.format");
        }
        // Hive 2 and older store the misspelt name.
        separators[1] = delimiter(properties, lines, separators[1], "collection.delim", "colelction.delim");
        separators[2] = delimiter(properties, lines, separators[2], "mapkey.delim");
        return new TextFormat(
                columns,
                separators,
                longSeparator,
                properties.containsKey("escape.delim")
                        ? delimiter(properties, lines, (byte) '\\', "escape.delim")
                        : NO_ESCAPE,
                nullText,
                Boolean.parseBoolean(properties.get("serialization.last.column.takes.rest")),
                reading != null && reading.getBoolean(shortBooleans, false),
                Boolean.parseBoolean(properties.getOrDefault("hive.serialization.decode.binary.as.base64", "true")),
                times,
                lines,
                null);
    }

    /** For the deepest nesting, Hive goes on with the bytes that are not ASCII. */
    private static byte[] separators(Map<String, String> properties, LineFormat lines) {
        boolean deepest = Boolean.parseBoolean(properties.get("hive.serialization.extend.additional.nesting.levels"))
                && lines.charset().equals(UTF_8);
        byte[] separators = Arrays.copyOf(SEPARATORS, SEPARATORS.length + (deepest ? -Byte.MIN_VALUE : 0));
        for (int level = SEPARATORS.length; level < separators.length; level++) {
            separators[level] = (byte) (Byte.MIN_VALUE + level - SEPARATORS.length);
        }
        return separators;
    }

    private static byte[] longSeparator(Map<String, String> properties) {
        String separator = properties.getOrDefault(FIELD_DELIMITER, "");
        if (!separator.matches("[^\r\n]+")) {
            throw TenonException.usage(
                    "The MultiDelimitSerDe needs the property " + FIELD_DELIMITER + ", without a line end.");
        }
        return separator.getBytes(UTF_8);
    }

    /** As in Hive, a number is the code of a byte, and of any other text the first character counts. */
    private static byte delimiter(Map<String, String> properties, LineFormat lines, byte standard, String... names) {
        for (String name : names) {
            String value = properties.getOrDefault(name, "");
            // Lines are cut into fields once they are UTF-8, where a high byte of another encoding is no longer one.
            int least = lines.charset().equals(UTF_8) ? Byte.MIN_VALUE : 0;
            if (value.matches("-?\\d{1,3}")
                    && Integer.parseInt(value) >= least
                    && Integer.parseInt(value) <= Byte.MAX_VALUE) {
                return Byte.parseByte(value);
            }
            // Hive takes a letter of ISO-8859-1, such as the thorn, for its byte in that encoding.
            if (value.matches(least < 0 ? "(?s)[\\x00-\\x7F\\xC0-\\xFF].*" : "(?s)[\\x00-\\x7F].*")
                    && !value.matches("-?\\d{2,}")) {
                return (byte) value.charAt(0);
            }
            if (!value.isEmpty()) {
                throw TenonException.usage(name + " cannot be '" + value
                        + "'. Give one ASCII character, or the code of a byte from " + least + " to 127.");
            }
        }
        return standard;
    }

    private static int levels(Type type) {
        int own = type.kind() == Type.Kind.MAP ? 2 : type.isNested() ? 1 : 0;
        return own
                + type.children().stream()
                        .mapToInt(child -> levels(child.type()))
                        .max()
                        .orElse(0);
    }

    /** What stands between columns. */
    byte[] fieldSeparator() {
        return longSeparator == null ? new byte[] {separators[0]} : longSeparator;
    }

    /** Spaces and tabs are nothing, unless they are delimiters or spell NULL. */
    @Override
    public boolean isBlank(Line line) {
        if (!line.isBlank() || blankLineIsRow()) {
            return false;
        }
        boolean isNull = line.length() > 0 && line.length() == nullText.length && line.contains(nullText);
        return !isNull
                && Stream.of(fieldSeparator(), new byte[] {separators[1]}, new byte[] {separators[2]})
                        .noneMatch(line::contains);
    }

    /** Whether some row of this table is written as a blank line. Otherwise such a line is no row. */
    private boolean blankLineIsRow() {
        return columns.size() == 1
                && (nullText.length == 0 || canBeBlank(columns.get(0).type()));
    }

    private static boolean canBeBlank(Type type) {
        return type.kind() == Type.Kind.STRUCT
                ? type.children().size() == 1
                        && canBeBlank(type.children().get(0).type())
                : type.layout() == Type.Layout.BYTES || type.layout() == Type.Layout.LIST;
    }

    @Override
    public long wholeFileBytes() {
        return !lines.canSplit() ? Long.MAX_VALUE : csv != null ? CsvDialect.WHOLE_FILE_BYTES : 0;
    }

    @Override
    public Batch sample(BytesVector text, String path) {
        return new LineParser(this, new Failures(path))
                .parse(text, IntStream.range(0, columns.size()).boxed().toList());
    }

    @Override
    public RowParser parser(Lines source, List<Integer> positions, int batchRows) throws IOException {
        return new FieldRows(this, source, positions, batchRows);
    }

    @Override
    public RowSpelling spelling(LineBuffer line) {
        return csv == null ? new DelimitedSpelling(this, line) : new CsvSpelling(this, csv, line);
    }

    @Override
    public byte[] header() {
        String quote = csv != null && csv.quotesAll() ? String.valueOf(csv.quote()) : "";
        // A high byte is no character, and stays as it is.
        byte[] separator =
                longSeparator == null ? fieldSeparator() : new String(longSeparator, UTF_8).getBytes(lines.charset());
        ByteArrayOutputStream names = new ByteArrayOutputStream();
        for (Field column : columns) {
            names.writeBytes(names.size() > 0 ? separator : new byte[0]);
            names.writeBytes((quote + column.name() + quote).getBytes(lines.charset()));
        }
        return names.toByteArray();
    }
}
