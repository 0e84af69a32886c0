package dev.tenon.storage.scan;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.publish.PublishedView;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.PartitionFolders;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFormats;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the folders that have a value for each of a table's partition columns, without entering them. */
public final class PartitionSearch {
    /** The {@code name} has the columns in their order, each spelt as its folder has it. */
    public record Found(String name, String location) {}

    private PartitionSearch() {}

    /**
     * In order of their names. With {@code asHive}, a folder must name the next column. Otherwise they may be nested in any order and
     * with others between them, as for a query. The rest are {@code passedOver}.
     */
    public static List<Found> in(
            Table table, boolean asHive, Configuration configuration, Consumer<String> passedOver) {
        Path root = FileSystems.path(FileSystems.qualify(table.location(), configuration));
        FileSystem fileSystem = FileSystems.of(root, configuration);
        PublishedView view = new PublishedView(configuration);
        List<Field> columns = table.partitionColumns();
        List<Found> found = new ArrayList<>();
        try {
            view.enter(fileSystem, root);
            for (List<PartitionFolders.Folder> level = List.of(new PartitionFolders.Folder(root, List.of()));
                    !level.isEmpty(); ) {
                List<PartitionFolders.Folder> next = new ArrayList<>();
                for (List<PartitionFolders.Folder> children :
                        Parallel.map(level, folder -> children(table, folder, fileSystem, view))) {
                    for (PartitionFolders.Folder child : children) {
                        int named =
                                Partitions.leadingValues(columns, child.names()).size();
                        if (asHive && named < child.names().size()) {
                            passedOver.accept(child.path().toString());
                        } else if (named < columns.size()) {
                            next.add(child);
                        } else {
                            found.add(new Found(
                                    nameOf(columns, child.names()), child.path().toString()));
                        }
                    }
                }
                level = next;
            }
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot list the folders of " + root + ": " + TenonException.firstLine(failure), failure);
        }
        return found.stream().sorted(Comparator.comparing(Found::name)).toList();
    }

    private static List<PartitionFolders.Folder> children(
            Table table, PartitionFolders.Folder folder, FileSystem fileSystem, PublishedView view) throws IOException {
        List<FileStatus> entries =
                view.list(fileSystem, folder.path(), Listing::plain).orElse(List.of());
        entries.forEach(entry -> TableFormats.requireNone(table.name(), entry));
        return entries.stream()
                .filter(entry -> entry.isDirectory() && !Names.isHidden(entry))
                .map(entry -> folder.child(Names.of(entry)))
                .toList();
    }

    private static String nameOf(List<Field> columns, List<String> folders) {
        return columns.stream()
                .map(column -> folders.stream()
                        .filter(folder -> Partitions.unescape(folder)
                                .toLowerCase(Locale.ROOT)
                                .startsWith(column.name() + "="))
                        .findFirst()
                        .orElseThrow())
                .collect(joining("/"));
    }
}
