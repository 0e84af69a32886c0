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
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finds the folders of some partitions by their values, however they are spelt: {@code month=01} and {@code Month=1} both hold the
 * rows of month 1 for a query, so both must for a writer.
 */
public final class PartitionFolders {
    /** A folder, with the names that lead to it from the table's location. */
    public record Folder(Path path, List<String> names) {
        public Folder child(String name) {
            return new Folder(FileSystems.child(path, name), append(names, name));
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
            level = Parallel.map(entered, folder -> folders.subfolders(fileSystem, folder)).stream()
                    .flatMap(List::stream)
                    .toList();
        }
        return folders;
    }

    /** Those that may lead to a wanted partition. A user may have rights to one partition alone. */
    private List<Folder> subfolders(FileSystem fileSystem, Folder folder) throws IOException {
        return Directories.entriesIfAllowed(
                        fileSystem,
                        folder.path(),
                        name -> !Names.isHidden(name, true) && mayBeWanted(append(folder.names(), name)))
                .stream()
                .filter(FileStatus::isDirectory)
                .map(entry -> entry.getPath().getName())
                .sorted()
                .map(folder::child)
                .toList();
    }

    private static List<String> append(List<String> names, String name) {
        return Stream.concat(names.stream(), Stream.of(name)).toList();
    }

    private boolean mayBeWanted(List<String> folders) {
        return Partitions.standardNames(columns, folders)
                .filter(spelt -> spelt.stream().allMatch(name -> name.isEmpty() || wantedNames.contains(name)))
                .isPresent();
    }

    /** Notes a folder, and returns whether a wanted partition could lie below it. */
    private boolean visit(Folder folder) {
        List<String> spelt = Partitions.standardNames(columns, folder.names()).orElse(List.of());
        List<String> named = spelt.stream().filter(name -> !name.isEmpty()).toList();
        if (!spelt.subList(0, named.size()).equals(named)) {
            // The folders are nested in another order than the columns have.
            return true;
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
