package dev.tenon.storage.publish;

import dev.tenon.common.Settings;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** What a rename is worth on a file system. On an object store it is a copy and then a deletion, file by file. */
final class Renames {
    private Renames() {}

    /** The path must exist: a mount table says only then which file system it is on. */
    static boolean areAtomic(FileSystem fileSystem, Path path, Configuration configuration) throws IOException {
        String schemes = configuration.get(
                Settings.ATOMIC_FILE_SYSTEMS.name(), Settings.DEFAULTS.get(Settings.ATOMIC_FILE_SYSTEMS));
        return List.of(schemes.trim().split("\\s*,\\s*"))
                .contains(fileSystem.resolvePath(path).toUri().getScheme());
    }

    /** Whether the user vouches that the run of this staging directory is dead. */
    static boolean isDeclaredDead(Path staging, Configuration configuration) {
        return staging.getName().equals(configuration.getTrimmed(Settings.DEAD_WRITER.name()));
    }

    static String adviceForStores(Path staging) {
        return "Renames are not atomic there, so Tenon does not interfere by itself. If that run is dead, repeat this one with "
                + Settings.DEAD_WRITER.name() + "=" + staging.getName() + ", which puts the old files back";
    }

    static void move(FileSystem fileSystem, Path source, Path destination) throws IOException {
        if (!fileSystem.rename(source, destination)) {
            throw new IOException("Cannot rename " + source + " to " + destination);
        }
    }

    /** False if the source has gone, of which file systems tell in various ways. */
    static boolean moveIfThere(FileSystem fileSystem, Path source, Path destination) throws IOException {
        try {
            move(fileSystem, source, destination);
            return true;
        } catch (IOException failure) {
            if (fileSystem.exists(source)) {
                throw failure;
            }
            return false;
        }
    }
}
