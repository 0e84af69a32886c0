package dev.tenon.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tenon.common.Setting;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Storage;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The file formats that are registered, and those that Tenon takes where a script names none. */
public final class Formats {
    private static final String PLAIN = "TEXT";
    private static final String OWN = "ORC";

    private static final List<FileFormat> ALL = Stream.concat(
                    ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get)
                            .sorted(Comparator.comparing(FileFormat::name)),
                    BridgedFormat.NAMED.stream())
            .toList();

    private static final Map<String, FileFormat> BY_NAME =
            ALL.stream().collect(Collectors.toUnmodifiableMap(FileFormat::name, format -> format));

    private Formats() {}

    public static List<FileFormat> all() {
        return ALL;
    }

    public static FileFormat named(String name) {
        FileFormat format = BY_NAME.get(name);
        return format != null
                ? format
                : BridgedFormat.parse(name).orElseThrow(() -> TenonException.usage(unsupported("The format " + name)));
    }

    /** The one that reads these classes' files: Tenon's own if it has one. */
    public static FileFormat of(String serDe, String inputFormat, String outputFormat) {
        return find(names ->
                        names.serDes().contains(serDe) && names.inputFormat().equals(inputFormat))
                .orElseGet(() -> BridgedFormat.of(serDe, inputFormat, outputFormat));
    }

    /** The words in which to refuse a format that there is not. */
    public static String unsupported(String subject) {
        List<String> kinds =
                ALL.stream().flatMap(format -> format.names().kinds().stream()).toList();
        return subject + " is not supported. Tenon reads " + String.join(", ", kinds.subList(0, kinds.size() - 1))
                + " and " + kinds.get(kinds.size() - 1) + ".";
    }

    /** Hive's format where nothing is said. */
    public static FileFormat plain() {
        return named(PLAIN);
    }

    /** The first that goes by such names. The {@link #plain} one comes before those that share its classes. */
    public static Optional<FileFormat> find(Predicate<FormatNames> wanted) {
        return Stream.concat(Stream.of(plain()), ALL.stream())
                .filter(format -> wanted.test(format.names()))
                .findFirst();
    }

    /** That of a new table without STORED AS. Fails if either setting names a format that there is not. */
    public static FileFormat forNewTable(boolean external, Settings settings) {
        FileFormat general = setBy(Settings.FILE_FORMAT, settings, "");
        if (settings.get(Settings.MANAGED_FILE_FORMAT).equalsIgnoreCase("none")) {
            return general;
        }
        FileFormat managed = setBy(Settings.MANAGED_FILE_FORMAT, settings, "none, ");
        return external ? general : managed;
    }

    private static FileFormat setBy(Setting<String> setting, Settings settings, String otherChoices) {
        String word = settings.get(setting);
        return find(names -> names.words().contains(word.toUpperCase(Locale.ROOT)))
                .orElseThrow(() ->
                        TenonException.usage(setting.name() + " cannot be '" + word + "'. Give one of " + otherChoices
                                + ALL.stream()
                                        .map(format -> format.names().word().toLowerCase(Locale.ROOT))
                                        .collect(joining(", "))
                                + "."));
    }

    /** For rows that a statement stores only to read them again. */
    public static Storage inPassing(List<Field> columns) {
        return new Storage(OWN, columns, Map.of("orc.compress", "LZ4"));
    }

    /** That of the first of some files. If no format claims it, Tenon's own is to say what is wrong. */
    public static SelfDescribingFormat recognize(List<DataFile> files, Configuration configuration) throws IOException {
        if (!files.isEmpty()) {
            try (InputFile file =
                    new InputFile(files.get(0).path(), files.get(0).length(), configuration)) {
                for (FileFormat format : ALL) {
                    if (format instanceof SelfDescribingFormat candidate && startsWith(file, candidate.magics())) {
                        return candidate;
                    }
                }
            }
        }
        return (SelfDescribingFormat) named(OWN);
    }

    private static boolean startsWith(InputFile file, List<String> magics) throws IOException {
        file.seek(0);
        String start = new String(
                file.readNBytes(magics.stream().mapToInt(String::length).max().orElse(0)), UTF_8);
        return magics.stream().anyMatch(start::startsWith);
    }
}
