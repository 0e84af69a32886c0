package dev.tenon.storage.scan;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.LocalFiles;
import dev.tenon.storage.publish.Publication;
import dev.tenon.storage.publish.PublishedView;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.PartitionFolders;
import dev.tenon.storage.table.Partitions;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/**
 * Makes and removes the directories of tables. No metastore says whose a directory is, so Tenon marks those that it made for
 * a managed table, and deletes no others.
 */
public final class TableDirectories {
    @FunctionalInterface
    private interface Action<T> {
        T apply(FileSystem fileSystem, Path path) throws IOException;
    }

    private TableDirectories() {}

    /** As it is published; nothing if it does not exist. */
    private static Optional<List<FileStatus>> entries(String location, Configuration configuration) {
        return at(location, "read", configuration, (fileSystem, path) -> {
            PublishedView view = new PublishedView(configuration);
            view.enter(fileSystem, path);
            return view.list(fileSystem, path, Listing::plain);
        });
    }

    private static Optional<String> entry(String location, String name, Configuration configuration) {
        return entries(location, configuration).orElse(List.of()).stream()
                .map(FileStatus::getPath)
                .filter(path -> path.getName().equals(name))
                .map(Path::toString)
                .findFirst();
    }

    /** On an object store, a writer's staging directory brings a directory into being, which does not count. */
    public static boolean exists(String location, Configuration configuration) {
        return entries(location, configuration)
                .filter(entries -> entries.isEmpty() || !entries.stream().allMatch(Names::isStaging))
                .isPresent();
    }

    public static boolean isManaged(String location, Configuration configuration) {
        return entry(location, Names.MANAGED, configuration).isPresent();
    }

    static Optional<String> schemaFile(String location, Configuration configuration) {
        return entry(location, Names.SCHEMA, configuration);
    }

    public static boolean holdsFiles(String location, Configuration configuration) {
        return exists(location, configuration)
                && Snapshot.take(
                        configuration,
                        snapshot -> at(
                                location,
                                "read",
                                configuration,
                                (fileSystem, path) -> !snapshot.list(path.getName(), path.toString(), folders -> true)
                                        .isEmpty()));
    }

    /** The qualified names of the folders that hold a partition's rows, or the rows of all that begin with these values. */
    public static List<String> ofPartition(
            String location, List<Field> columns, List<Literal> values, Configuration configuration) {
        return at(location, "read", configuration, (fileSystem, path) -> {
            PartitionFolders.Folder top = new PartitionFolders.Folder(path, List.of());
            new PublishedView(configuration)
                    .enter(fileSystem, Directories.below(path, Partitions.folder(columns, values)));
            PartitionFolders folders = PartitionFolders.find(fileSystem, List.of(top), columns, Set.of(values));
            return Stream.concat(Stream.of(folders.home(top, values)), folders.spellings(values).stream())
                    .map(folder -> folder.path().toString())
                    .distinct()
                    .filter(folder -> exists(folder, configuration))
                    .toList();
        });
    }

    /** Does nothing if the directory exists. */
    public static void create(String location, boolean managed, Configuration configuration) {
        if (!exists(location, configuration)) {
            at(location, "create", configuration, (fileSystem, path) -> {
                if (managed) {
                    fileSystem.create(new Path(path, Names.MANAGED), true).close();
                }
                return fileSystem.mkdirs(path);
            });
        }
    }

    /** Moves a directory to the Trash, or deletes it if there is none or it is to be purged. */
    public static void drop(String location, boolean purge, Configuration configuration, Consumer<String> warnings) {
        at(location, "drop", configuration, (fileSystem, path) -> {
            Publication.awaitThoseIn(fileSystem, path, configuration, warnings);
            if (!purge && moveToTrash(fileSystem, path, configuration)) {
                return true;
            }
            // A local directory is deleted file by file, and nobody must read what is left of it, even after a crash.
            Path doomed = fileSystem instanceof LocalFiles ? new Path(path.getParent(), Names.newStaging()) : path;
            if (!doomed.equals(path) && !fileSystem.rename(path, doomed)) {
                return false;
            }
            Directories.delete(fileSystem, doomed);
            return true;
        });
    }

    private static boolean moveToTrash(FileSystem fileSystem, Path path, Configuration configuration)
            throws IOException {
        try {
            return Directories.moveToTrash(fileSystem, path, configuration);
        } catch (IOException failure) {
            throw new IOException(TenonException.firstLine(failure) + ". Say PURGE to do without the Trash.", failure);
        }
    }

    /** Renames a directory. The new name must be free. */
    public static void move(String from, String to, Configuration configuration, Consumer<String> warnings) {
        Path destination = FileSystems.path(FileSystems.qualify(to, configuration));
        at(from, "move", configuration, (fileSystem, path) -> {
            Publication.awaitThoseIn(fileSystem, path, configuration, warnings);
            if (fileSystem.exists(destination)) {
                throw TenonException.usage("Cannot move " + path + " to " + destination
                        + ", which exists already. Drop or move that first.");
            }
            Directories.makeDirectory(fileSystem, destination.getParent());
            if (!fileSystem.rename(path, destination)) {
                throw new IOException("it cannot be renamed to " + destination);
            }
            return true;
        });
    }

    /** Returns once no publication is half done in a directory that another program is to move or remove. */
    public static void awaitWriters(String location, Configuration configuration, Consumer<String> warnings) {
        at(location, "read", configuration, (fileSystem, path) -> {
            Publication.awaitThoseIn(fileSystem, path, configuration, warnings);
            return true;
        });
    }

    /** Copies what one directory holds to another that does not exist yet. */
    public static void copy(String from, String to, Configuration configuration) {
        Path destination = FileSystems.path(to);
        at(
                from,
                "copy",
                configuration,
                (fileSystem, path) -> FileUtil.copy(
                        fileSystem,
                        path,
                        FileSystems.of(destination, configuration),
                        destination,
                        false,
                        configuration));
    }

    private static <T> T at(String location, String verb, Configuration configuration, Action<T> action) {
        Path path = FileSystems.path(FileSystems.qualify(location, configuration));
        try {
            return action.apply(FileSystems.of(path, configuration), path);
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot " + verb + " " + path + ": " + TenonException.firstLine(failure), failure);
        }
    }
}
