package dev.tenon.fs;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** A private directory, with a lease, for what a run keeps for a while: spills, broadcasts, shuffle files or a temporary table. */
public final class Scratch implements AutoCloseable {
    private static final String PREFIX = "tenon-";

    /** In a table's directory it must be hidden. */
    private static final String HIDDEN_PREFIX = ".tenon-scratch-";

    private static final Pattern RANDOM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final PrivateDirectory directory;
    private final Consumer<String> warnings;
    private final Lease lease;

    private Scratch(FileSystem fileSystem, Path parent, String prefix, Consumer<String> warnings) throws IOException {
        directory = PrivateDirectory.create(fileSystem, new Path(parent, prefix + UUID.randomUUID()));
        this.warnings = warnings;
        try {
            lease = Lease.take(fileSystem, directory.path());
        } catch (IOException failure) {
            directory.remove(warnings);
            throw failure;
        }
    }

    /** Litter must not fail a statement, and another run may be removing the same. */
    private Scratch reclaimingNeighbours(String prefix) {
        FileSystem fileSystem = directory.fileSystem();
        Path parent = directory.path().getParent();
        try {
            for (FileStatus other : Directories.entriesIfAllowed(fileSystem, parent, prefix)) {
                if (RANDOM.matcher(other.getPath().getName().substring(prefix.length()))
                                .matches()
                        && lease.hasOutlived(other)) {
                    new PrivateDirectory(fileSystem, other.getPath()).remove(warnings);
                }
            }
        } catch (IOException failure) {
            warnings.accept(
                    "Cannot look for the files of dead runs in " + parent + ": " + TenonException.firstLine(failure));
        }
        return this;
    }

    /** The qualified name of the directory in which one is made: {@code onCluster}, in a place that other machines can reach. */
    public static String parent(Settings settings, boolean onCluster, Configuration configuration) {
        String chosen = settings.get(Settings.SCRATCH_DIRECTORY);
        if (!chosen.isEmpty() || !onCluster) {
            return chosen.isEmpty()
                    ? FileSystems.qualifyLocal(System.getProperty("java.io.tmpdir"), configuration)
                    : FileSystems.qualify(chosen, configuration);
        }
        try {
            return FileSystems.qualify(
                    "/tmp/" + PREFIX + UserGroupInformation.getCurrentUser().getShortUserName(), configuration);
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }

    /** Makes one, and removes those that the user's dead runs have left beside it. */
    public static Scratch create(
            Settings settings, boolean onCluster, Configuration configuration, Consumer<String> warnings) {
        Path parent = FileSystems.path(parent(settings, onCluster, configuration));
        FileSystem fileSystem = FileSystems.of(parent, configuration);
        boolean inSharedFolder =
                onCluster && settings.get(Settings.SCRATCH_DIRECTORY).isEmpty();
        try {
            if (inSharedFolder) {
                PrivateDirectory.create(fileSystem, parent);
            }
            Scratch scratch = new Scratch(fileSystem, parent, PREFIX, warnings);
            try {
                if (inSharedFolder) {
                    requireOwnParent(scratch.directory);
                }
            } catch (IOException failure) {
                scratch.close();
                throw failure;
            }
            return scratch.reclaimingNeighbours(PREFIX);
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot create a scratch directory in " + parent + ": " + TenonException.firstLine(failure)
                            + ". Set " + Settings.SCRATCH_DIRECTORY.name() + " to a directory that you may write to.",
                    failure);
        }
    }

    /**
     * Makes one for rows from an encryption zone: where the settings say if that is encrypted too, and else in the first of the
     * {@code candidates} that is encrypted and that the user may write to.
     */
    public static Scratch encrypted(
            List<String> candidates, Settings settings, Configuration configuration, Consumer<String> warnings) {
        Optional<IOException> refusal = Optional.empty();
        if (!settings.get(Settings.SCRATCH_DIRECTORY).isEmpty()) {
            Scratch chosen = create(settings, true, configuration, warnings);
            if (chosen.isEncrypted()) {
                return chosen;
            }
            chosen.close();
        }
        for (String candidate : candidates) {
            // Not in the directory of a temporary table, which may be dropped first.
            Path parent = FileSystems.path(candidate.replaceFirst("/" + Pattern.quote(HIDDEN_PREFIX) + ".*", ""));
            FileSystem fileSystem = FileSystems.of(parent, configuration);
            try {
                if (fileSystem.getFileStatus(parent).isEncrypted()) {
                    return new Scratch(fileSystem, parent, HIDDEN_PREFIX, warnings).reclaimingNeighbours(HIDDEN_PREFIX);
                }
            } catch (IOException failure) {
                refusal = refusal.or(() -> Optional.of(failure));
            }
        }
        throw TenonException.environment(
                candidates.get(0)
                        + " is encrypted, so its rows must not lie in unencrypted scratch space, and none can be made there"
                        + refusal.map(failure -> " (" + TenonException.firstLine(failure) + ")")
                                .orElse("") + ". Set "
                        + Settings.SCRATCH_DIRECTORY.name()
                        + " to a directory in an encryption zone that you may write to.",
                refusal.orElse(null));
    }

    public boolean isEncrypted() {
        try {
            return directory.fileSystem().getFileStatus(directory.path()).isEncrypted();
        } catch (IOException failure) {
            throw TenonException.from(failure);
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
        directory.remove(warnings);
    }
}
