package dev.tenon.sql.parse;

import dev.tenon.sql.grammar.HiveQlLexer;
import dev.tenon.sql.grammar.HiveQlParser.DelimiterContext;
import dev.tenon.sql.grammar.HiveQlParser.FileFormatContext;
import dev.tenon.sql.grammar.HiveQlParser.PropertiesContext;
import dev.tenon.sql.grammar.HiveQlParser.RowFormatContext;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.StorageFormat;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads ROW FORMAT, STORED AS and lists of properties. */
record FormatReader(Tokens tokens) {
    StorageFormat read(@Nullable RowFormatContext row, @Nullable FileFormatContext file) {
        FileFormat format = file == null ? Formats.plain() : tokens.at(file).blame(() -> fileFormat(file));
        if (row == null) {
            return new StorageFormat(format.name(), Map.of());
        }
        if (row.SERDE() == null) {
            Map<String, String> delimiters = new HashMap<>();
            row.delimiter()
                    .forEach(delimiter -> delimiters.put(property(delimiter), tokens.string(delimiter.string())));
            return new StorageFormat(format.name(), delimiters);
        }
        return withSerDe(format, tokens.string(row.string()), properties(row.properties()), tokens.at(row.string()));
    }

    private static StorageFormat withSerDe(
            FileFormat declared, String serDe, Map<String, String> properties, Position position) {
        // This one is what Hive records where nothing is said.
        if (serDe.equals(Formats.plain().names().serDes().get(0))) {
            return new StorageFormat(declared.name(), properties);
        }
        FormatNames files = declared.names();
        FormatNames usual = Formats.find(names -> names.serDes().contains(serDe))
                .map(FileFormat::names)
                .orElse(files);
        if (!usual.inputFormat().equals(files.inputFormat()) && !(declared instanceof BridgedFormat)) {
            throw position.error("This SerDe reads " + usual.noun() + ", but the files are declared as " + files.noun()
                    + ". Say STORED AS " + usual.word() + ".");
        }
        FileFormat format =
                position.blame(() -> Formats.of(serDe, files.inputFormat(), Collections.min(files.outputFormats())));
        if (!serDe.equals(format.names().serDes().get(0))) {
            properties.put(Table.SERDE, serDe);
        }
        return new StorageFormat(format.name(), properties);
    }

    private FileFormat fileFormat(FileFormatContext node) {
        String name = node.input == null
                ? tokens.name(node.identifier()).text().toUpperCase(Locale.ROOT)
                : tokens.string(node.input);
        FileFormat format = Formats.find(names ->
                        names.words().contains(name) || names.inputFormat().equals(name))
                .or(() -> Optional.ofNullable(node.output)
                        .map(output -> BridgedFormat.of(
                                Formats.plain().names().serDes().get(0), name, tokens.string(output))))
                .orElseThrow(() -> tokens.at(node).error(Formats.unsupported("STORED AS " + name)));
        if (node.output != null && !format.names().outputFormats().contains(tokens.string(node.output))) {
            if (format instanceof BridgedFormat) {
                return BridgedFormat.of(format.names().serDes().get(0), name, tokens.string(node.output));
            }
            throw tokens.at(node.output)
                    .error(Formats.unsupported(
                            "With this INPUTFORMAT, the OUTPUTFORMAT " + tokens.string(node.output)));
        }
        return format;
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
