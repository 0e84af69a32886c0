package dev.tenon.storage.format.text;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.LineFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Hive's delimited text and, under their own SerDes, CSV and the lines that a regular expression cuts. */
public final class TextFileFormat extends LineFileFormat {
    public static final String NAME = "TEXT";

    private static final FormatNames NAMES = names(
            "text",
            List.of("delimited text", "CSV"),
            "TEXTFILE",
            List.of(
                    "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
                    CsvDialect.SERDE,
                    "org.apache.hadoop.hive.serde2.MultiDelimitSerDe",
                    "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe",
                    "org.apache.hadoop.hive.serde2.RegexSerDe",
                    "org.apache.hadoop.hive.contrib.serde2.RegexSerDe"));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public FormatNames names() {
        return NAMES;
    }

    @Override
    protected Dialect dialect(List<Field> columns, Map<String, String> properties, @Nullable Configuration reading) {
        if (!properties.getOrDefault(Table.SERDE, "").endsWith(".RegexSerDe")) {
            return TextFormat.of(columns, properties, reading);
        }
        if (reading == null) {
            throw TenonException.usage(
                    "A table with the RegexSerDe can only be read. Write to a table of another format.");
        }
        return RegexDialect.of(columns, properties, reading);
    }
}
