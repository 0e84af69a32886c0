package dev.tenon.storage.format;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.orc.OrcSettings;
import dev.tenon.storage.format.text.Compression;
import dev.tenon.storage.format.text.TextFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.jspecify.annotations.Nullable;

/**
 * The form of the files to write. Making one checks its properties, so that a mistake shows before anything runs.
 *
 * @param properties {@code orc.*}, or the delimiters of text; any others are ignored
 */
public record OutputFormat(List<Field> fields, Table.Format format, Map<String, String> properties) {
    // What the settings decided, under names that no table property has a meaning for.
    private static final String CODEC = "tenon.output.codec";
    private static final String EXTENSION = "tenon.output.extension";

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
        properties.put(CODEC, "");
        String extension = settings.get(Settings.OUTPUT_EXTENSION);
        if (!extension.matches("[\\w.-]*")) {
            throw TenonException.usage(
                    Settings.OUTPUT_EXTENSION.name() + " cannot be '" + extension + "'. Give an ending such as .csv.");
        }
        if (format == Table.Format.TEXT && settings.get(Settings.COMPRESS_OUTPUT)) {
            CompressionCodec codec = Compression.forWriting(codecName(settings, configuration), configuration);
            properties.put(CODEC, codec.getClass().getName());
            extension = extension.isEmpty() ? codec.getDefaultExtension() : extension;
        }
        properties.put(EXTENSION, extension);
        OutputFormat output = new OutputFormat(fields, format, properties);
        output.requireTellingExtension(configuration);
        return output;
    }

    private static String codecName(Settings settings, Configuration configuration) {
        return Stream.concat(
                        Stream.of(settings.get(Settings.OUTPUT_CODEC)),
                        Settings.OUTPUT_CODEC.names().stream().map(name -> configuration.getTrimmed(name, "")))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(DefaultCodec.class.getName());
    }

    /** Readers know the codec of text by the file's name alone. */
    private void requireTellingExtension(Configuration configuration) {
        if (format != Table.Format.TEXT || extension().isEmpty()) {
            return;
        }
        String wanted = extensionOf(codec(configuration));
        if (!wanted.equals(
                extensionOf(new CompressionCodecFactory(configuration).getCodec(new Path("0" + extension()))))) {
            throw TenonException.usage("Files that end with " + extension() + " would not be read back, since they are "
                    + (wanted.isEmpty()
                            ? "not compressed. Set " + Settings.COMPRESS_OUTPUT.name() + ", or change "
                            : "compressed. Add " + wanted + " to ")
                    + Settings.OUTPUT_EXTENSION.name() + ".");
        }
    }

    private static String extensionOf(@Nullable CompressionCodec codec) {
        return codec == null ? "" : codec.getDefaultExtension();
    }

    /** What compresses its text, if anything. */
    @Nullable
    CompressionCodec codec(Configuration configuration) {
        String name = properties.getOrDefault(CODEC, "");
        return name.isEmpty() ? null : Compression.forWriting(name, configuration);
    }

    /** What the names of its files end with. */
    public String extension() {
        return properties.getOrDefault(EXTENSION, "");
    }

    /** The most bytes of a file that is made of several. A header would end up among the rows, and large CSV is split. */
    public long largestConcatenation() {
        if (format == Table.Format.ORC) {
            return Long.MAX_VALUE;
        }
        TextFormat text = TextFormat.of(fields, properties);
        return text.hasHeaderOrFooter() ? 0 : text.csv() != null ? text.wholeFileBytes() : Long.MAX_VALUE;
    }
}
