package dev.tenon.storage;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.LoggerFactory;

/** The directory for one run's spills, broadcasts and shuffle files. */
public final class Scratch implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("tenon-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final PrivateDirectory directory;
    private final Lease lease;

    private Scratch(PrivateDirectory directory) throws IOException {
        this.directory = directory;
        lease = Lease.take(directory);
        reclaimNeighbours();
    }

    /** Litter must not fail a statement, and another run may be removing the same. */
    private void reclaimNeighbours() {
        FileSystem fileSystem = directory.fileSystem();
        Path parent = directory.path().getParent();
        try {
            for (FileStatus other : fileSystem.listStatus(
                    parent, path -> NAME.matcher(path.getName()).matches())) {
                if (lease.hasOutlived(other)) {
                    new PrivateDirectory(fileSystem, other.getPath()).remove();
                }
            }
        } catch (IOException failure) {
            LoggerFactory.getLogger(Scratch.class)
                    .info("Cannot look for dead runs in {}: {}", parent, TenonException.firstLine(failure));
        }
    }

    /** Makes the directory: {@code onCluster}, in a place that other machines can reach. Those that the user's dead runs have left there are removed. */
    public static Scratch create(Settings settings, boolean onCluster, Configuration configuration) {
        String chosen = settings.get(Settings.SCRATCH_DIRECTORY);
        String standard = onCluster
                ? "/tmp"
                : LocalFiles.SCHEME + ":"
                        + java.nio.file.Path.of(System.getProperty("java.io.tmpdir"))
                                .toAbsolutePath();
        Path parent = FileSystems.path(FileSystems.qualify(chosen.isEmpty() ? standard : chosen, configuration));
        FileSystem fileSystem = FileSystems.of(parent, configuration);
        try {
            if (chosen.isEmpty() && onCluster) {
                String user = UserGroupInformation.getCurrentUser().getShortUserName();
                parent = FileSystems.child(parent, "tenon-" + user);
                PrivateDirectory.create(fileSystem, parent);
            }
            PrivateDirectory directory =
                    PrivateDirectory.create(fileSystem, new Path(parent, "tenon-" + UUID.randomUUID()));
            try {
                if (chosen.isEmpty() && onCluster) {
                    requireOwnParent(directory);
                }
                return new Scratch(directory);
            } catch (IOException failure) {
                directory.remove();
                throw failure;
            }
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot create a scratch directory in " + parent + ": " + TenonException.firstLine(failure)
                            + ". Set " + Settings.SCRATCH_DIRECTORY.name() + " to a directory that you may write to.",
                    failure);
        }
    }

    /** Anybody can make a name in {@code /tmp} first, and could then put another jar in the place of the one that is to run. */
    private static void requireOwnParent(PrivateDirectory directory) throws IOException {
        String owner = directory
                .fileSystem()
                .getFileStatus(directory.path().getParent())
                .getOwner();
        if (!owner.equals(directory.fileSystem().getFileStatus(directory.path()).getOwner())) {
            throw new IOException("it belongs to " + owner);
        }
    }

    /** Its qualified name. */
    public String directory() {
        return directory.path().toString();
    }

    @Override
    public void close() {
        lease.close();
        directory.remove();
    }
}
