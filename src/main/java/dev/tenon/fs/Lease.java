package dev.tenon.fs;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Shows that a directory's run is alive, by writing an empty file in it again and again. Only the times that the
 * file system gives to such files are compared, so the clocks of clients do not matter.
 */
public final class Lease implements AutoCloseable {
    /** A run that has not renewed its lease for this long is dead. */
    public static final Duration TERM = Duration.ofHours(1);

    public static final String FILE = "lease-1";

    private static final Duration RENEWAL = Duration.ofMinutes(1);

    private final FileSystem fileSystem;
    private final Path file;
    private final FileStatus taken;
    private final Repeater renewals;

    private Lease(FileSystem fileSystem, Path directory, Duration renewal) throws IOException {
        this.fileSystem = fileSystem;
        file = new Path(directory, FILE);
        fileSystem.create(file, false).close();
        taken = fileSystem.getFileStatus(file);
        renewals = new Repeater(renewal, () -> {
            if (isHeld()) {
                FileSystems.writeEmpty(fileSystem, file);
            }
        });
    }

    public static Lease take(FileSystem fileSystem, Path directory) throws IOException {
        return take(fileSystem, directory, RENEWAL);
    }

    static Lease take(FileSystem fileSystem, Path directory, Duration renewal) throws IOException {
        return new Lease(fileSystem, directory, renewal);
    }

    /** False once another run has removed the directory, even if a late attempt has made it again. */
    public boolean isHeld() throws IOException {
        return fileSystem.exists(file);
    }

    /** Whether another directory on the same file system is this user's, and belongs to a dead run. */
    public boolean hasOutlived(FileStatus other) throws IOException {
        if (!other.isDirectory()) {
            return false;
        }
        long renewed;
        try {
            // The directory's own time is the last resort: on an object store it means nothing, and may be 0.
            renewed = Directories.status(fileSystem, new Path(other.getPath(), FILE))
                    .orElse(other)
                    .getModificationTime();
        } catch (AccessControlException | AccessDeniedException anotherUsers) {
            return false;
        }
        // A file system may know the user by another name than Hadoop does.
        return renewed > 0
                && taken.getModificationTime() - renewed > TERM.toMillis()
                && other.getOwner().equals(taken.getOwner());
    }

    /** Stops renewing it. */
    @Override
    public void close() {
        renewals.close();
    }
}
