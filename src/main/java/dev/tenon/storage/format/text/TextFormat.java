package dev.tenon.storage.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are spelt. Each of Hive's properties that changes rows is obeyed or refused here.
 *
 * @param separators by level: between columns, between a column's items, between their items, and so on
 * @param escape a byte's signed value, or {@link #NO_ESCAPE}
 * @param lastTakesRest whether the last column runs to the end of the line, over any further separators
 * @param shortBooleans whether T, F, 1 and 0 are booleans
 */
public record TextFormat(
        List<Field> columns,
        byte[] separators,
        int escape,
        byte[] nullText,
        boolean lastTakesRest,
        boolean shortBooleans,
        LineFormat lines,
        @Nullable CsvDialect csv) {
    static final int NO_ESCAPE = Integer.MAX_VALUE;

    /** Hive's: the control characters other than tab, line feed, form feed, carriage return and escape. */
    private static final byte[] SEPARATORS = {
        1, 2, 3, 4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31
    };

    public static TextFormat of(List<Field> columns, Map<String, String> properties) {
        refuseUnsupported(properties);
        LineFormat lines = LineFormat.of(properties);
        byte[] nullText =
                properties.getOrDefault("serialization.null.format", "\\N").getBytes(UTF_8);
        byte[] separators = SEPARATORS.clone();
        if (CsvDialect.SERDE.equals(properties.get(Table.SERDE))) {
            if (columns.stream().anyMatch(column -> column.type().isNested())) {
                throw TenonException.usage("CSV cannot hold arrays, maps or structs. Declare such columns as string.");
            }
            CsvDialect csv = CsvDialect.of(properties);
            separators[0] = (byte) csv.separator();
            return new TextFormat(columns, separators, NO_ESCAPE, nullText, false, false, lines, csv);
        }
        if (levels(Type.struct(columns)) > separators.length) {
            throw TenonException.usage(
                    "Text has separators for " + separators.length + " levels of nesting, and no more. Use ORC.");
        }
        separators[0] = delimiter(properties, lines, separators[0], "field.delim", "serialization.format");
        // Hive 2 and older store the misspelt name.
        separators[1] = delimiter(properties, lines, separators[1], "collection.delim", "colelction.delim");
        separators[2] = delimiter(properties, lines, separators[2], "mapkey.delim");
        return new TextFormat(
                columns,
                separators,
                properties.containsKey("escape.delim")
                        ? delimiter(properties, lines, (byte) '\\', "escape.delim")
                        : NO_ESCAPE,
                nullText,
                Boolean.parseBoolean(properties.get("serialization.last.column.takes.rest")),
                false,
                lines,
                null);
    }

    /** With the settings that change how Hive reads text. */
    public TextFormat forReading(Configuration configuration) {
        return new TextFormat(
                columns,
                separators,
                escape,
                nullText,
                lastTakesRest,
                csv == null && configuration.getBoolean(Settings.SHORT_BOOLEANS.name(), false),
                lines.forReading(configuration),
                csv);
    }

    private static void refuseUnsupported(Map<String, String> properties) {
        refuse(properties, "timestamp.formats", "", "Declare the column as a string, and convert it in the query.");
        refuse(
                properties,
                "hive.serialization.decode.binary.as.base64",
                "true",
                "Declare the column as a string, and CAST it to binary.");
        refuse(properties, Settings.SHORT_BOOLEANS.name(), "false", "Hive takes it only as a setting, so SET it.");
    }

    private static void refuse(Map<String, String> properties, String name, String supported, String remedy) {
        String value = properties.getOrDefault(name, supported);
        if (!value.equalsIgnoreCase(supported)) {
            throw TenonException.usage("The text property " + name + "='" + value + "' is not supported. " + remedy);
        }
    }

    /** As in Hive, a number is the code of a byte. */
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
            if (value.getBytes(UTF_8).length == 1) {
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

    /** Whether a byte is one of the separators that a table can choose. */
    boolean isSeparator(byte value) {
        return value == separators[0] || value == separators[1] || value == separators[2];
    }

    /** Whether some row of this table is written as a blank line. Otherwise such a line is no row. */
    boolean blankLineIsRow() {
        return columns.size() == 1
                && (nullText.length == 0 || canBeBlank(columns.get(0).type()));
    }

    private static boolean canBeBlank(Type type) {
        return type.kind() == Type.Kind.STRUCT
                ? type.children().size() == 1
                        && canBeBlank(type.children().get(0).type())
                : type.layout() == Type.Layout.BYTES || type.layout() == Type.Layout.LIST;
    }

    /** The most bytes of a file, unless it is compressed, that are sure to be read by one task from its start. */
    public long wholeFileBytes() {
        return !lines.canSplit() ? Long.MAX_VALUE : csv != null ? CsvDialect.WHOLE_FILE_BYTES : 0;
    }

    /** Whether files have lines that are not rows, which must not end up among them. */
    public boolean hasHeaderOrFooter() {
        return lines.header() > 0 || lines.footer() > 0;
    }
}
