package dev.tenon.storage.publish;

import static java.util.stream.Collectors.joining;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.PartitionFolders;
import dev.tenon.storage.table.Partitions;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A target as it lies on its file system.
 *
 * @param root holds all that the statement changes, and has no symbolic link in its path
 * @param home where the files go or, with dynamic partitions, where their folders do
 * @param spellings the folders that hold the target's rows now. A partition can have several, such as {@code n=1} and {@code n=01}
 */
record Site(
        Target target,
        FileSystem fileSystem,
        Path root,
        PartitionFolders.Folder home,
        List<PartitionFolders.Folder> spellings) {
    static Site find(Target target, List<String> inputs, String scratch, Configuration configuration)
            throws IOException {
        if (target.listedFolder() != null) {
            return listed(target, inputs, scratch, configuration);
        }
        Path table = FileSystems.path(FileSystems.qualify(target.location(), configuration));
        FileSystem fileSystem = FileSystems.of(table, configuration);
        // First, since a folder may be missing only because a writer of the first format died.
        FirstFormat.settleWritersOf(
                fileSystem, FileSystems.path(FileSystems.qualify(target.directory(), configuration)), configuration);
        PartitionFolders.Folder top = new PartitionFolders.Folder(table, List.of());
        PartitionFolders folders =
                PartitionFolders.find(fileSystem, List.of(top), target.staticColumns(), Set.of(target.staticValues()));
        PartitionFolders.Folder home = folders.home(top, target.staticValues());
        List<PartitionFolders.Folder> spellings = folders.spellings(target.staticValues());
        OverwriteGuard.check(fileSystem, home.path(), target.existing().replaces(), inputs, scratch, configuration);

        Path named = home.path();
        for (PartitionFolders.Folder spelling : spellings) {
            while (!Directories.contains(named, spelling.path())) {
                named = named.getParent();
            }
        }
        Path common = named;
        Path root = Directories.followLinks(fileSystem, common);
        UnaryOperator<PartitionFolders.Folder> rebase = folder -> new PartitionFolders.Folder(
                Directories.below(root, Directories.relative(common, folder.path())), folder.names());
        return new Site(
                target,
                fileSystem,
                root,
                rebase.apply(home),
                spellings.stream().map(rebase).toList());
    }

    private static Site listed(Target target, List<String> inputs, String scratch, Configuration configuration)
            throws IOException {
        Path named = FileSystems.path(target.directory());
        FileSystem fileSystem = FileSystems.of(named, configuration);
        OverwriteGuard.check(
                fileSystem,
                named,
                target.existing().replaces() && target.partitionColumns().isEmpty(),
                inputs,
                scratch,
                configuration);
        Path root = Directories.followLinks(fileSystem, named);
        PartitionFolders.Folder home =
                new PartitionFolders.Folder(root, Partitions.folders(target.staticColumns(), target.staticValues()));
        return new Site(target, fileSystem, root, home, List.of(home));
    }

    String name() {
        return target.listedFolder() != null
                ? target.directory()
                : target.location()
                        + home.names().stream().map(name -> "/" + name).collect(joining());
    }

    /** The home and the other spellings. */
    List<PartitionFolders.Folder> folders() {
        return Stream.concat(Stream.of(home), spellings.stream()).distinct().toList();
    }
}
