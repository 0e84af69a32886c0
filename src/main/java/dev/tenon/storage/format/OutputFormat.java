package dev.tenon.storage.format;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * The form of the files to write. Making one checks its properties, so that a mistake shows before anything runs.
 *
 * @param format the name of a {@link FileFormat}
 * @param properties those that mean nothing to the format are ignored
 * @param extension what the names of the files end with
 */
public record OutputFormat(List<Field> fields, String format, Map<String, String> properties, String extension) {
    public OutputFormat {
        fields = List.copyOf(fields);
        properties = Map.copyOf(properties);
        Formats.named(format).checkOutput(fields, properties);
    }

    public OutputFormat(List<Field> fields, String format, Map<String, String> properties) {
        this(fields, format, properties, "");
    }

    /** The format of a table or directory with these properties of its {@code own}, as a script's settings complete it. */
    public static OutputFormat of(
            List<Field> fields,
            String format,
            Map<String, String> own,
            Settings settings,
            Configuration configuration) {
        String extension = settings.get(Settings.OUTPUT_EXTENSION);
        if (!extension.matches("[\\w.-]*")) {
            throw TenonException.usage(
                    Settings.OUTPUT_EXTENSION.name() + " cannot be '" + extension + "'. Give an ending such as .csv.");
        }
        return Formats.named(format)
                .complete(new OutputFormat(fields, format, own, extension), settings, configuration);
    }

    FileFormat fileFormat() {
        return Formats.named(format);
    }

    /** Whether a file without rows still tells its columns. */
    public boolean describesItself() {
        return fileFormat() instanceof SelfDescribingFormat;
    }

    /** The most bytes of a file that is made of several. */
    public long largestConcatenation() {
        return fileFormat().largestConcatenation(this);
    }
}
