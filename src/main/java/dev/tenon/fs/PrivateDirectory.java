package dev.tenon.fs;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A short-lived directory that only its owner may enter. */
public record PrivateDirectory(FileSystem fileSystem, Path path) {
    private static final FsPermission OWNER_ONLY = FsPermission.valueOf("drwx------");

    public static PrivateDirectory create(FileSystem fileSystem, Path path) throws IOException {
        if (!fileSystem.mkdirs(path, OWNER_ONLY)) {
            throw new IOException("Cannot create " + path);
        }
        return new PrivateDirectory(fileSystem, path);
    }

    /** A failure is only a warning: litter must neither fail a statement nor hide why it failed. */
    public void remove(Consumer<String> warnings) {
        try {
            Directories.delete(fileSystem, path);
        } catch (IOException failure) {
            warnings.accept("Cannot remove " + path + ", which may hold rows: " + TenonException.firstLine(failure));
        }
    }
}
