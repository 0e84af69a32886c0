package dev.tenon.sql.parse;

import dev.tenon.common.TenonException;
import dev.tenon.sql.grammar.HiveQlLexer;
import dev.tenon.sql.grammar.HiveQlParser.DelimiterContext;
import dev.tenon.sql.grammar.HiveQlParser.FileFormatContext;
import dev.tenon.sql.grammar.HiveQlParser.PropertiesContext;
import dev.tenon.sql.grammar.HiveQlParser.RowFormatContext;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.StorageFormat;
import dev.tenon.storage.format.text.CsvDialect;
import dev.tenon.storage.table.Table;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads ROW FORMAT, STORED AS and lists of properties. */
record FormatReader(Tokens tokens) {
    private static final String ORC_SERDE = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
    private static final String TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
    private static final Map<String, Table.Format> OUTPUT_FORMATS = Map.of(
            "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat", Table.Format.ORC,
            "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat", Table.Format.TEXT,
            "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat", Table.Format.TEXT,
            "org.apache.hadoop.mapred.TextOutputFormat", Table.Format.TEXT);

    StorageFormat read(@Nullable RowFormatContext row, @Nullable FileFormatContext file) {
        Table.Format format = file == null ? Table.Format.TEXT : fileFormat(file);
        if (row == null) {
            return new StorageFormat(format, Map.of());
        }
        if (row.SERDE() == null) {
            Map<String, String> delimiters = new HashMap<>();
            row.delimiter()
                    .forEach(delimiter -> delimiters.put(property(delimiter), tokens.string(delimiter.string())));
            return new StorageFormat(format, delimiters);
        }
        String serde = tokens.string(row.string());
        Position position = tokens.at(row.string());
        if (serde.equals(CsvDialect.SERDE) && format == Table.Format.TEXT) {
            Map<String, String> properties = properties(row.properties());
            properties.put(CsvDialect.SERDE_PROPERTY, serde);
            return new StorageFormat(format, properties);
        }
        if (!serde.equals(ORC_SERDE) && !serde.equals(TEXT_SERDE)) {
            throw unsupported(position, "The SerDe " + serde);
        }
        if (serde.equals(ORC_SERDE) && format != Table.Format.ORC) {
            throw position.error("This SerDe reads ORC, but the files are declared as text. Say STORED AS ORC.");
        }
        return new StorageFormat(format, properties(row.properties()));
    }

    private Table.Format fileFormat(FileFormatContext node) {
        String name = node.input == null
                ? tokens.name(node.identifier()).text().toUpperCase(Locale.ROOT)
                : tokens.string(node.input);
        Table.Format format = switch (name) {
            case "ORC", "ORCFILE", "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat" -> Table.Format.ORC;
            case "TEXTFILE", "org.apache.hadoop.mapred.TextInputFormat" -> Table.Format.TEXT;
            default -> throw unsupported(tokens.at(node), "STORED AS " + name);
        };
        if (node.output != null && format != OUTPUT_FORMATS.get(tokens.string(node.output))) {
            throw unsupported(
                    tokens.at(node.output), "With this INPUTFORMAT, the OUTPUTFORMAT " + tokens.string(node.output));
        }
        return format;
    }

    private static TenonException unsupported(Position position, String format) {
        return position.error(format + " is not supported. Tenon reads ORC, delimited text and CSV.");
    }

    private static String property(DelimiterContext delimiter) {
        return switch (delimiter.kind.getType()) {
            case HiveQlLexer.FIELDS -> "field.delim";
            case HiveQlLexer.LINES -> "line.delim";
            case HiveQlLexer.COLLECTION -> "collection.delim";
            case HiveQlLexer.MAP -> "mapkey.delim";
            case HiveQlLexer.ESCAPED -> "escape.delim";
            default -> "serialization.null.format";
        };
    }

    /** None where the list is absent. */
    Map<String, String> properties(@Nullable PropertiesContext list) {
        Map<String, String> properties = new HashMap<>();
        if (list != null) {
            list.property().forEach(entry -> properties.put(tokens.string(entry.key), tokens.string(entry.text)));
        }
        return properties;
    }
}
