package dev.tenon.fs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.LinkOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.security.AccessControlException;

/** Operations on directories, with one meaning on every file system. */
public final class Directories {
    private Directories() {}

    public static Optional<FileStatus> status(FileSystem fileSystem, Path path) throws IOException {
        try {
            return Optional.of(fileSystem.getFileStatus(path));
        } catch (FileNotFoundException missing) {
            return Optional.empty();
        }
    }

    /** None if there is no such directory. A symbolic link counts as a file, so that nothing is changed through it. */
    public static List<FileStatus> entries(FileSystem fileSystem, Path directory) throws IOException {
        try {
            return fileSystem instanceof LocalFiles local
                    ? local.list(directory, entry -> true, LinkOption.NOFOLLOW_LINKS)
                    : List.of(fileSystem.listStatus(directory));
        } catch (FileNotFoundException missing) {
            return List.of();
        }
    }

    /** Those whose names start with the prefix. None if there is no such directory, or the user may not list it. */
    public static List<FileStatus> entriesIfAllowed(FileSystem fileSystem, Path directory, String prefix)
            throws IOException {
        return entriesIfAllowed(fileSystem, directory, name -> name.startsWith(prefix));
    }

    /** Likewise, those whose names are wanted. */
    public static List<FileStatus> entriesIfAllowed(FileSystem fileSystem, Path directory, Predicate<String> wanted)
            throws IOException {
        try {
            return List.of(fileSystem.listStatus(directory, entry -> wanted.test(entry.getName())));
        } catch (FileNotFoundException | AccessControlException | AccessDeniedException unseen) {
            return List.of();
        }
    }

    public static void makeDirectory(FileSystem fileSystem, Path directory) throws IOException {
        if (!fileSystem.mkdirs(directory)) {
            throw new IOException("Cannot create " + directory);
        }
    }

    /** Hadoop answers false both where there was nothing to delete and where it could not. */
    public static void delete(FileSystem fileSystem, Path path) throws IOException {
        if (!fileSystem.delete(path, true) && fileSystem.exists(path)) {
            throw new IOException("some of its files remain");
        }
    }

    /** False if the file has to be copied. */
    public static boolean tryToRename(FileSystem fileSystem, Path source, Path destination) {
        try {
            return fileSystem.rename(source, destination);
        } catch (IOException acrossZonesOrMounts) {
            return false;
        }
    }

    public static void removeIfEmpty(FileSystem fileSystem, Path directory) {
        try {
            // A link to a directory would go however much lay behind it.
            if (fileSystem.getFileStatus(directory).isDirectory()
                    && entries(fileSystem, directory).isEmpty()) {
                fileSystem.delete(directory, false);
            }
        } catch (IOException inUse) {
            // Someone has put files there, so it stays.
        }
    }

    /** False if the file system has no Trash. */
    public static boolean moveToTrash(FileSystem fileSystem, Path path, Configuration configuration)
            throws IOException {
        // The local disk has no server to ask, and asking would load every file system on the class path.
        if (fileSystem instanceof LocalFiles
                && configuration.getFloat(CommonConfigurationKeysPublic.FS_TRASH_INTERVAL_KEY, 0) == 0) {
            return false;
        }
        return Trash.moveToAppropriateTrash(fileSystem, path, configuration);
    }

    /** Where a path leads once symbolic links are followed. Its last parts need not exist. */
    public static Path followLinks(FileSystem fileSystem, Path path) throws IOException {
        return fileSystem instanceof LocalFiles local ? local.followLinks(path) : path;
    }

    /** Whether the second is the first, or lies below it. */
    public static boolean contains(Path directory, Path path) {
        return (path + "/").startsWith(directory.isRoot() ? directory.toString() : directory + "/");
    }

    /** The way from a directory to a path that it {@link #contains}: {@code /a/b}, or nothing. */
    public static String relative(Path directory, Path path) {
        return path.depth() == directory.depth()
                ? ""
                : path.toUri()
                        .getPath()
                        .substring(
                                directory.isRoot()
                                        ? 0
                                        : directory.toUri().getPath().length());
    }

    /** The reverse of {@link #relative}. */
    public static Path below(Path directory, String way) {
        return way.isEmpty() ? directory : FileSystems.path(directory + way.substring(directory.isRoot() ? 1 : 0));
    }
}
