package dev.tenon.storage.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.PrivateDirectory;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.Table;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What ANALYZE TABLE counted, as a hidden JSON file in the table's directory. It records the files of each folder, and is
 * ignored once those of a folder that a query reads have changed. So is one that is damaged or of a later version.
 */
public final class StatisticsFile {
    private static final int FORMAT_VERSION = 1;
    private static final String NAME = "_tenon_statistics.json";

    /** Any part may be missing from a damaged file. */
    private record Contents(
            int formatVersion,
            @Nullable Map<String, String> folders,
            @Nullable Map<String, Counts> columns) {}

    private record Counts(
            String type, long distinct, @Nullable Map<String, Double> frequent) {}

    private final Table table;
    private final String location;
    private final Configuration configuration;

    public StatisticsFile(Table table, Configuration configuration) {
        this.table = table;
        location = FileSystems.qualify(table.location(), configuration);
        this.configuration = configuration;
    }

    /** Stores counts by column position, beside any others that still hold. The files are as they were before the counting. */
    public void write(List<DataFile> files, Map<Integer, ColumnSummary> counted, Consumer<String> warnings)
            throws IOException {
        Path path = pathFor(files);
        FileSystem fileSystem = FileSystems.of(path, configuration);
        Audience audience = Audience.of(fileSystem, FileSystems.path(location));
        // An encryption zone may begin below the table's directory.
        boolean keepsValues = !audience.encrypted()
                || fileSystem.getFileStatus(path.getParent()).isEncrypted();
        Map<Integer, ColumnSummary> all = read(files);
        all.putAll(counted);
        Map<String, Counts> columns = new TreeMap<>();
        all.forEach((position, summary) -> {
            Field column = table.columns().get(position);
            Map<String, Double> frequent = new TreeMap<>();
            summary.frequent().stream()
                    .filter(each -> keepsValues)
                    .forEach(each -> frequent.put(
                            ValueText.format(
                                    column.type(), requireNonNull(each.value().value())),
                            each.share()));
            columns.put(column.name(), new Counts(column.type().toString(), summary.distinct(), frequent));
        });
        // Nobody can open the file before it has its mode.
        PrivateDirectory drafts = PrivateDirectory.create(fileSystem, new Path(path.getParent(), Names.newStaging()));
        try {
            Path draft = new Path(drafts.path(), NAME);
            try (OutputStream out = fileSystem.create(draft, false)) {
                out.write(new GsonBuilder()
                        .setPrettyPrinting()
                        .create()
                        .toJson(new Contents(FORMAT_VERSION, fingerprints(files), columns))
                        .getBytes(UTF_8));
            }
            fileSystem.setPermission(draft, audience.modeFor(fileSystem.getFileStatus(draft)));
            fileSystem.delete(path, false);
            // If this fails, another ANALYZE has just stored its own.
            if (!fileSystem.rename(draft, path) && !fileSystem.exists(path)) {
                throw new IOException("Cannot write " + path);
            }
        } finally {
            drafts.remove(warnings);
        }
    }

    /** The counts that hold for these files, by column position. */
    Map<Integer, ColumnSummary> read(List<DataFile> files) {
        Map<Integer, ColumnSummary> found = new HashMap<>();
        Contents contents = parse(pathFor(files));
        if (contents == null
                || contents.formatVersion != FORMAT_VERSION
                || contents.folders == null
                || contents.columns == null
                || !contents.folders.entrySet().containsAll(fingerprints(files).entrySet())) {
            return found;
        }
        for (int position = 0; position < table.columns().size(); position++) {
            Field column = table.columns().get(position);
            Counts counts = contents.columns.get(column.name());
            if (counts != null
                    && counts.frequent != null
                    && column.type().toString().equals(counts.type)) {
                List<ColumnSummary.Frequent> frequent = new ArrayList<>();
                counts.frequent.forEach((text, share) -> {
                    if (share != null) {
                        ColumnSummary.Frequent.parse(text, column.type(), share).ifPresent(frequent::add);
                    }
                });
                found.put(position, new ColumnSummary(Double.NaN, Double.NaN, 0, counts.distinct, frequent));
            }
        }
        return found;
    }

    private @Nullable Contents parse(Path path) {
        try (InputStream in = FileSystems.of(path, configuration).open(path)) {
            return new Gson().fromJson(new String(in.readAllBytes(), UTF_8), Contents.class);
        } catch (IOException | JsonParseException missingOrDamaged) {
            return null;
        }
    }

    /** A table that is one file has it next to that file. */
    private Path pathFor(List<DataFile> files) {
        Path root = FileSystems.path(location);
        boolean isFile =
                files.size() == 1 && FileSystems.path(files.get(0).path()).equals(root);
        return isFile ? FileSystems.child(root.getParent(), "_" + root.getName() + NAME) : new Path(root, NAME);
    }

    private static Map<String, String> fingerprints(List<DataFile> files) {
        Map<String, String> described = files.stream()
                .collect(Collectors.groupingBy(
                        file -> String.join("/", file.folders()),
                        TreeMap::new,
                        Collectors.mapping(
                                file -> file.path().substring(file.path().lastIndexOf('/')) + " " + file.length() + " "
                                        + file.modified(),
                                joining())));
        described.replaceAll(
                (folder, text) -> UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString());
        return described;
    }
}
