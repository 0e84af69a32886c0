package dev.tenon.storage;

import dev.tenon.common.Settings;
import dev.tenon.storage.orc.OrcSettings;
import dev.tenon.storage.text.TextFormat;
import dev.tenon.vector.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * The form of the files to write. Making one checks its properties, so that a mistake shows before anything runs.
 *
 * @param properties {@code orc.*}, or the delimiters of text; any others are ignored
 */
public record OutputFormat(List<Field> fields, Table.Format format, Map<String, String> properties) {
    public OutputFormat {
        fields = List.copyOf(fields);
        properties = Map.copyOf(properties);
        switch (format) {
            case ORC -> OrcSettings.check(properties);
            case TEXT -> TextFormat.of(fields, properties);
        }
    }

    /** The format of a table or directory with these properties of its {@code own}, as a script's settings complete it. */
    public static OutputFormat of(
            List<Field> fields,
            Table.Format format,
            Map<String, String> own,
            Settings settings,
            Configuration configuration) {
        Map<String, String> properties = new HashMap<>(OrcSettings.inSession(configuration));
        properties.putAll(own);
        return new OutputFormat(fields, format, properties);
    }

    /** What the names of its files end with. */
    public String extension() {
        return "";
    }

    /** A header would end up among the rows. */
    public boolean canConcatenate() {
        return format == Table.Format.ORC || TextFormat.of(fields, properties).headerLines() == 0;
    }
}
