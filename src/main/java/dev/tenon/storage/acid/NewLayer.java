package dev.tenon.storage.acid;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.layout.BucketNames;
import dev.tenon.storage.table.Committed;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Transactions;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * The folder that one insert adds to one partition. Nobody reads it before its transaction is committed.
 *
 * @param partition the qualified folder that it goes into
 * @param receipt the name of an empty file that goes with it, by which a repeated run knows it
 */
public record NewLayer(
        String partition, String name, OutputFormat format, List<WrittenFile> files, Optional<String> receipt) {
    /** Other readers go by this file to tell how deletes are kept. */
    private static final String VERSION_FILE = "_orc_acid_version";

    private Path folder() {
        return FileSystems.child(FileSystems.path(partition), name);
    }

    /** Whether a committed delta of a partition has this receipt. */
    public static boolean isReceived(String partition, String receipt, Committed writes, Configuration configuration)
            throws IOException {
        Path root = FileSystems.path(partition);
        FileSystem fileSystem = FileSystems.of(root, configuration);
        for (FileStatus entry : Directories.entries(fileSystem, root)) {
            if (Layer.parse(Names.of(entry))
                            .filter(layer -> writes.has(layer.last()))
                            .isPresent()
                    && fileSystem.exists(FileSystems.child(entry.getPath(), receipt))) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a folder that is there already, such as one of a dropped table. Its rows would count as this write's. */
    public void requireFree(Configuration configuration) throws IOException {
        if (FileSystems.of(folder(), configuration).exists(folder())) {
            throw new IOException(folder() + " is there already, though its write id is new. Move it out of the table");
        }
    }

    public void place(Configuration configuration) throws IOException {
        Path folder = folder();
        FileSystem fileSystem = FileSystems.of(folder, configuration);
        boolean full = Transactions.areFull(format.properties());
        Directories.makeDirectory(fileSystem, folder);
        if (full) {
            try (OutputStream version = fileSystem.create(new Path(folder, VERSION_FILE), false)) {
                version.write('2');
            }
        }
        if (files.isEmpty()) {
            // Hive overlooks a base without any file.
            TableWriter.writeEmpty(
                    new OutputFormat(
                            format.fields(),
                            format.format(),
                            RowId.first(0, 0, 0).asFirstIn(format.properties())),
                    new Path(folder, full ? eventsName(0) : BucketNames.fileName(null, 0, 0) + format.extension()),
                    fileSystem);
        }
        Map<Integer, Integer> copies = new HashMap<>();
        Map<String, WrittenFile> byName = files.stream()
                .collect(Collectors.toMap(
                        file -> full
                                ? eventsName(file.bucket())
                                : BucketNames.fileName(
                                                null, file.bucket(), copies.merge(file.bucket(), 1, Integer::sum) - 1)
                                        + format.extension(),
                        file -> file));
        Parallel.forEach(
                List.copyOf(byName.entrySet()),
                file -> move(
                        FileSystems.path(file.getValue().path()),
                        FileSystems.child(folder, file.getKey()),
                        configuration));
        if (receipt.isPresent()) {
            FileSystems.writeEmpty(fileSystem, FileSystems.child(folder, receipt.get()));
        }
    }

    private static String eventsName(int bucket) {
        return String.format(Locale.ROOT, "bucket_%05d", bucket);
    }

    /** A partition may lie on another file system than its table, or in another encryption zone. */
    private static void move(Path source, Path destination, Configuration configuration) throws IOException {
        FileSystem origin = FileSystems.of(source, configuration);
        FileSystem fileSystem = FileSystems.of(destination, configuration);
        if (!origin.equals(fileSystem) || !Directories.tryToRename(fileSystem, source, destination)) {
            IOUtils.copyBytes(origin.open(source), fileSystem.create(destination, false), configuration, true);
        }
    }

    public void remove(Configuration configuration) throws IOException {
        Directories.delete(FileSystems.of(folder(), configuration), folder());
    }
}
