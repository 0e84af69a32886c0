package dev.tenon.storage.format.text;

import com.opencsv.CSVParserBuilder;
import com.opencsv.ICSVParser;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import java.util.Map;

/** The properties of Hive's {@code OpenCSVSerde}. */
public record CsvDialect(char separator, char quote, char escape, boolean quotesAll) {
    public static final String SERDE = "org.apache.hadoop.hive.serde2.OpenCSVSerde";

    /** Only a file that one task reads whole can have line ends within quotes. This is well above the size that writers aim at. */
    static final long WHOLE_FILE_BYTES = 512 * Units.MB;

    // An unclosed quote would otherwise take the rest of the file.
    static final int MOST_LINES_PER_RECORD = 10_000;
    static final long MOST_BYTES_OVER_LINES = 32 * Units.MB;

    static CsvDialect of(Map<String, String> properties) {
        char separator = character(properties, "separatorChar", ',');
        char quote = character(properties, "quoteChar", '"');
        char given = character(properties, "escapeChar", '"');
        // Hive takes this one, which is its default, to mean the default of its parser.
        char escape = given == '"' ? '\\' : given;
        // A quote cannot be the escape. Doubling one always works.
        CsvDialect dialect = new CsvDialect(
                separator,
                quote,
                escape == quote ? ICSVParser.NULL_CHARACTER : escape,
                Boolean.parseBoolean(properties.getOrDefault("applyQuotesToAll", "true")));
        if (separator == quote || separator == dialect.escape || quote == dialect.escape) {
            throw TenonException.usage("separatorChar, quoteChar and escapeChar must differ.");
        }
        return dialect;
    }

    private static char character(Map<String, String> properties, String name, char standard) {
        String value = properties.getOrDefault(name, String.valueOf(standard));
        // As in Hive, only the first character counts.
        if (value.isEmpty() || value.charAt(0) >= 0x80 || value.matches("(?s)[\r\n].*")) {
            throw TenonException.usage(
                    name + " cannot be '" + value + "'. Give one ASCII character that is not a line end.");
        }
        return value.charAt(0);
    }

    ICSVParser newParser() {
        return new CSVParserBuilder()
                .withSeparator(separator)
                .withQuoteChar(quote)
                .withEscapeChar(escape)
                .build();
    }
}
