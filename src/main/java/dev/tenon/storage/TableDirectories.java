package dev.tenon.storage;

import dev.tenon.common.TenonException;
import dev.tenon.storage.publish.StagedOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes and removes the directories of tables. No metastore says whose a directory is, so Tenon marks those that it made for
 * a managed table, and deletes no others.
 */
public final class TableDirectories {
    public static final String MANAGED = "_TENON_MANAGED";

    @FunctionalInterface
    private interface Action {
        boolean apply(FileSystem fileSystem, Path path) throws IOException;
    }

    private TableDirectories() {}

    public static boolean exists(String location, Configuration configuration) {
        return at(location, "read", configuration, FileSystem::exists);
    }

    public static boolean isManaged(String location, Configuration configuration) {
        return exists(location + "/" + MANAGED, configuration);
    }

    public static boolean holdsFiles(String location, Configuration configuration) {
        return at(
                location,
                "read",
                configuration,
                (fileSystem, path) -> fileSystem.exists(path)
                        && !DataFile.under(path.getName(), path.toString(), folders -> true, configuration)
                                .isEmpty());
    }

    /** Returns whether the directory is new. */
    public static boolean create(String location, boolean managed, Configuration configuration) {
        return at(location, "create", configuration, (fileSystem, path) -> {
            StagedOutput.settleWritersOf(fileSystem, path);
            if (fileSystem.exists(path)) {
                return false;
            }
            if (managed) {
                fileSystem.create(new Path(path, MANAGED), false).close();
            }
            return fileSystem.mkdirs(path);
        });
    }

    public static void delete(String location, Configuration configuration) {
        at(location, "delete", configuration, (fileSystem, path) -> {
            // Or else the undoing of a dead writer would later bring the old files back.
            StagedOutput.settleWritersOf(fileSystem, path);
            FileSystems.delete(fileSystem, path);
            return true;
        });
    }

    private static boolean at(String location, String verb, Configuration configuration, Action action) {
        Path path = FileSystems.path(FileSystems.qualify(location, configuration));
        try {
            return action.apply(FileSystems.of(path, configuration), path);
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot " + verb + " " + path + ": " + TenonException.firstLine(failure), failure);
        }
    }
}
