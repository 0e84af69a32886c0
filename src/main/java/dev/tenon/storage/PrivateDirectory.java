package dev.tenon.storage;

import dev.tenon.common.TenonException;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.LoggerFactory;

/** A short-lived directory that only its owner may enter. */
public record PrivateDirectory(FileSystem fileSystem, Path path) {
    private static final FsPermission OWNER_ONLY = FsPermission.valueOf("drwx------");

    public static PrivateDirectory create(FileSystem fileSystem, Path path) throws IOException {
        if (!fileSystem.mkdirs(path, OWNER_ONLY)) {
            throw new IOException("Cannot create " + path);
        }
        return new PrivateDirectory(fileSystem, path);
    }

    /** A failure is only logged: litter must neither fail a statement nor hide why it failed. */
    public void remove() {
        try {
            FileSystems.delete(fileSystem, path);
        } catch (IOException failure) {
            LoggerFactory.getLogger(PrivateDirectory.class)
                    .warn("Cannot remove {}: {}", path, TenonException.firstLine(failure));
        }
    }
}
