package dev.tenon.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Shows that a private directory's run is alive, by writing an empty file in it again and again. Only the times that the
 * file system gives to such files are compared, so the clocks of clients do not matter.
 */
public final class Lease implements AutoCloseable {
    /** A run that has not renewed its lease for this long is dead. */
    public static final Duration TERM = Duration.ofHours(1);

    static final String FILE = "lease-1";
    private static final Duration RENEWAL = Duration.ofMinutes(1);

    private final FileSystem fileSystem;
    private final Path file;
    private final long taken;
    private final Repeater renewals;

    private Lease(PrivateDirectory directory, Duration renewal) throws IOException {
        fileSystem = directory.fileSystem();
        file = new Path(directory.path(), FILE);
        fileSystem.create(file, false).close();
        taken = fileSystem.getFileStatus(file).getModificationTime();
        renewals = new Repeater(renewal, () -> {
            if (isHeld()) {
                FileSystems.writeEmpty(fileSystem, file);
            }
        });
    }

    public static Lease take(PrivateDirectory directory) throws IOException {
        return take(directory, RENEWAL);
    }

    static Lease take(PrivateDirectory directory, Duration renewal) throws IOException {
        return new Lease(directory, renewal);
    }

    /** False once another run has removed the directory, even if a late attempt has made it again. */
    public boolean isHeld() throws IOException {
        return fileSystem.exists(file);
    }

    /** Whether another private directory on the same file system is this user's, and belongs to a dead run. */
    public boolean hasOutlived(FileStatus other) throws IOException {
        if (!other.isDirectory()
                || !isOld(other)
                || !other.getOwner()
                        .equals(UserGroupInformation.getCurrentUser().getShortUserName())) {
            return false;
        }
        try {
            return isOld(fileSystem.getFileStatus(new Path(other.getPath(), FILE)));
        } catch (FileNotFoundException neverTaken) {
            return true;
        }
    }

    private boolean isOld(FileStatus status) {
        return taken - status.getModificationTime() > TERM.toMillis();
    }

    /** Stops renewing it. */
    @Override
    public void close() {
        renewals.close();
    }
}
