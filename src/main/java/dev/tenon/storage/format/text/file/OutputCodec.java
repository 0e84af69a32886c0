package dev.tenon.storage.format.text.file;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.OutputFormat;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.jspecify.annotations.Nullable;

/** Chooses what compresses written text, and the ending that tells readers of it. */
public final class OutputCodec {
    /** What the settings decided, under a name that no table property has a meaning for. */
    private static final String PROPERTY = "tenon.output.codec";

    private OutputCodec() {}

    public static OutputFormat choose(OutputFormat declared, Settings settings, Configuration configuration) {
        CompressionCodec codec = settings.get(Settings.COMPRESS_OUTPUT)
                ? Compression.forWriting(codecName(settings, configuration), configuration)
                : null;
        Map<String, String> properties = new HashMap<>(declared.properties());
        properties.put(PROPERTY, codec == null ? "" : codec.getClass().getName());
        String extension = declared.extension().isEmpty() ? extensionOf(codec) : declared.extension();
        if (!extension.isEmpty()) {
            requireTelling(extension, extensionOf(codec), configuration);
        }
        return new OutputFormat(declared.fields(), declared.format(), properties, extension);
    }

    /** The one that was chosen, if any. */
    public static @Nullable CompressionCodec of(OutputFormat output, Configuration configuration) {
        String name = output.properties().getOrDefault(PROPERTY, "");
        return name.isEmpty() ? null : Compression.forWriting(name, configuration);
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
    private static void requireTelling(String extension, String wanted, Configuration configuration) {
        if (!wanted.equals(
                extensionOf(new CompressionCodecFactory(configuration).getCodec(new Path("0" + extension))))) {
            throw TenonException.usage("Files that end with " + extension + " would not be read back, since they are "
                    + (wanted.isEmpty()
                            ? "not compressed. Set " + Settings.COMPRESS_OUTPUT.name() + ", or change "
                            : "compressed. Add " + wanted + " to ")
                    + Settings.OUTPUT_EXTENSION.name() + ".");
        }
    }

    private static String extensionOf(@Nullable CompressionCodec codec) {
        return codec == null ? "" : codec.getDefaultExtension();
    }
}
