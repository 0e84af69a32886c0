package dev.tenon.storage.table;

import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finds the folders of some partitions by their values, however they are spelt: {@code month=01} and {@code Month=1} both hold the
 * rows of month 1 for a query, so both must for a writer.
 */
public final class PartitionFolders {
    /** A folder, with the names that lead to it from the table's location. */
    public record Folder(Path path, List<String> names) {
        Folder child(String name) {
            return new Folder(
                    FileSystems.child(path, name),
                    Stream.concat(names.stream(), Stream.of(name)).toList());
        }
    }

    private final List<Field> columns;

    /** Partitions are known by the names that Tenon would give their folders, one for each column. */
    private final Set<List<String>> wantedBeginnings = new HashSet<>();

    private final Set<String> wantedNames = new HashSet<>();
    private final Map<List<String>, List<Folder>> found = new HashMap<>();

    private PartitionFolders(List<Field> columns, Set<List<Literal>> partitions) {
        this.columns = columns;
        for (List<Literal> partition : partitions) {
            List<String> names = standardNames(partition);
            wantedNames.addAll(names);
            IntStream.rangeClosed(0, names.size()).forEach(length -> wantedBeginnings.add(names.subList(0, length)));
        }
    }

    /** Searches from these folders, for partitions that have a value for each of the columns. */
    public static PartitionFolders find(
            FileSystem fileSystem, List<Folder> starts, List<Field> columns, Set<List<Literal>> partitions)
            throws IOException {
        PartitionFolders folders = new PartitionFolders(columns, partitions);
        List<Folder> level = starts;
        while (!level.isEmpty()) {
            List<Folder> entered = level.stream().filter(folders::visit).toList();
            level = Parallel.map(entered, folder -> subfolders(fileSystem, folder)).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        return folders;
    }

    private static List<Folder> subfolders(FileSystem fileSystem, Folder folder) throws IOException {
        // A user may have rights to one partition alone.
        return Directories.entriesIfAllowed(fileSystem, folder.path(), "").stream()
                .filter(entry -> entry.isDirectory() && !Names.isHidden(entry))
                .map(entry -> entry.getPath().getName())
                .sorted()
                .map(folder::child)
                .toList();
    }

    /** Notes a folder, and returns whether a wanted partition could lie below it. */
    private boolean visit(Folder folder) {
        Optional<List<String>> spelt = Partitions.standardNames(columns, folder.names());
        if (spelt.isEmpty()) {
            return false;
        }
        List<String> named =
                spelt.get().stream().filter(name -> !name.isEmpty()).toList();
        if (!spelt.get().subList(0, named.size()).equals(named)) {
            // The folders are nested in another order than the columns have.
            return wantedNames.containsAll(named);
        }
        if (wantedBeginnings.contains(named)) {
            found.computeIfAbsent(named, unused -> new ArrayList<>()).add(folder);
            return named.size() < columns.size();
        }
        return false;
    }

    public List<Folder> spellings(List<Literal> partition) {
        return found.getOrDefault(standardNames(partition), List.of());
    }

    /**
     * Where a partition's new files go, at or below {@code top}. A folder that exists is used again, since a metastore may point
     * to it.
     */
    public Folder home(Folder top, List<Literal> partition) {
        List<String> names = standardNames(partition);
        Folder home = top;
        for (int length = top.names().size() + 1; length <= names.size(); length++) {
            int depth = length;
            Folder standard = home.child(names.get(length - 1));
            List<Folder> regular = found.getOrDefault(names.subList(0, length), List.of()).stream()
                    .filter(folder -> folder.names().size() == depth)
                    .toList();
            home = regular.isEmpty() || regular.contains(standard) ? standard : regular.get(0);
        }
        return home;
    }

    private List<String> standardNames(List<Literal> partition) {
        return IntStream.range(0, partition.size())
                .mapToObj(column -> Partitions.name(columns.get(column), partition.get(column)))
                .toList();
    }
}
