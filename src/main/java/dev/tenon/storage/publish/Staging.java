package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Lease;
import dev.tenon.fs.PrivateDirectory;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.AccessControlException;

/**
 * A writer's hidden directory inside its target, where files get the target's group, default ACL, encryption and coding. It is as
 * open as any new folder there, so that readers can follow its journals, but the rows in it are private.
 */
record Staging(FileSystem fileSystem, Path path, Configuration configuration) {
    /** Finds the one that a folder's mark names, which is in that folder or above it. */
    static Optional<Staging> above(FileSystem fileSystem, Path folder, String name, Configuration configuration)
            throws IOException {
        for (Path start : new LinkedHashSet<>(List.of(folder, Directories.followLinks(fileSystem, folder)))) {
            for (Path parent = start; parent != null; parent = parent.getParent()) {
                try {
                    if (fileSystem.exists(new Path(parent, name))) {
                        return Optional.of(new Staging(fileSystem, new Path(parent, name), configuration));
                    }
                } catch (AccessControlException | AccessDeniedException beyondReach) {
                    break;
                }
            }
        }
        return Optional.empty();
    }

    Lease create() throws IOException {
        Directories.makeDirectory(fileSystem, path);
        PrivateDirectory.create(fileSystem, attempts());
        return Lease.take(fileSystem, path);
    }

    Path attempts() {
        return new Path(path, "attempts");
    }

    /** Brings those of an output's files that are staged elsewhere here. */
    Output fetch(Output output) throws IOException {
        List<WrittenFile> files = new ArrayList<>();
        for (WrittenFile file : output.files()) {
            Path source = FileSystems.path(file.path());
            Path here = FileSystems.child(attempts(), source.getName());
            FileSystem origin = FileSystems.of(source, configuration);
            if (!source.equals(here)
                    && !(origin.equals(fileSystem) && Directories.tryToRename(fileSystem, source, here))) {
                IOUtils.copyBytes(origin.open(source), fileSystem.create(here, false), configuration, true);
            }
            files.add(new WrittenFile(here.toString(), file.partition(), file.bucket(), file.rows(), file.bytes()));
        }
        return new Output(output.target(), files, output.receipt(), output.keepsNames());
    }

    Path lease() {
        return new Path(path, Lease.FILE);
    }

    /** A folder as a journal names it. */
    Path folder(String name) {
        return Directories.below(path.getParent(), name);
    }

    /** The reverse, for a folder that {@link #above} led here from. */
    String nameOf(Path folder) throws IOException {
        return Directories.relative(
                path.getParent(),
                Directories.contains(path.getParent(), folder) ? folder : Directories.followLinks(fileSystem, folder));
    }

    boolean renamesAreAtomic() throws IOException {
        return Renames.areAtomic(fileSystem, path.getParent(), configuration);
    }

    void touch() {
        try {
            FileSystems.writeEmpty(fileSystem, lease());
        } catch (IOException failure) {
            // Of two that touch it at once, one fails. And silence costs at worst a publication, never its safety.
        }
    }

    /** Spares other runs the wait for silence. */
    void abandon() {
        try {
            fileSystem.setTimes(lease(), System.currentTimeMillis() - 2 * Lease.TERM.toMillis(), -1);
        } catch (IOException failure) {
            // Then they wait.
        }
    }

    /** Those that have not ended. While there are any, the directory must stay. */
    List<Turn> turns() throws IOException {
        return Directories.entries(fileSystem, path).stream()
                .flatMap(entry -> Turn.ofJournal(this, Names.of(entry)).stream())
                .distinct()
                .toList();
    }

    /** Removes what this user's dead runs have left in the same directory. */
    void reclaimNeighbours(Lease own, Consumer<String> warnings) throws IOException {
        for (FileStatus entry : Directories.entriesIfAllowed(fileSystem, path.getParent(), ".tenon-")) {
            if (Names.isStaging(entry) && own.hasOutlived(entry)) {
                Staging dead = new Staging(fileSystem, entry.getPath(), configuration);
                for (Turn turn : dead.turns()) {
                    new Takeover(turn, warnings).endIfPossible();
                }
                dead.removeIfIdle(warnings);
            }
        }
    }

    void removeIfIdle(Consumer<String> warnings) throws IOException {
        if (turns().isEmpty()) {
            new PrivateDirectory(fileSystem, path).remove(warnings);
        }
    }
}
