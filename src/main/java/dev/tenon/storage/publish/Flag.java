package dev.tenon.storage.publish;

import dev.tenon.storage.FileSystems;
import dev.tenon.storage.PrivateDirectory;
import dev.tenon.storage.Repeater;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * An empty file that says that a writer's target may be half changed. It lies beside the writer's staging directory, so that
 * other users see it too. Whoever finds one waits until it has gone.
 *
 * <p>If it falls silent, a run of the same user seizes the staging directory by renaming it, and undoes what was begun. Every
 * rename of a publication has one end in that directory, so a writer that was only slow can change nothing more, and neither can
 * an earlier run that seized it.
 */
record Flag(FileSystem fileSystem, Path staging) {
    private static final int MOST_SEIZURES = 10;

    static Flag of(FileSystem fileSystem, FileStatus entry) {
        String name = entry.getPath().getName();
        return new Flag(
                fileSystem,
                new Path(entry.getPath().getParent(), name.substring(0, name.length() - Neighbours.FLAG.length())));
    }

    static List<Flag> in(FileSystem fileSystem, Path parent, String prefix) throws IOException {
        return Neighbours.in(fileSystem, parent, prefix).stream()
                .filter(Neighbours::isFlag)
                .map(entry -> of(fileSystem, entry))
                .toList();
    }

    /** Those of the writers of a directory and, if it is a partition, of the writers of what it is part of. */
    static List<Flag> over(FileSystem fileSystem, Path directory) throws IOException {
        List<Flag> flags = new ArrayList<>();
        for (Path target = directory; !target.isRoot(); target = target.getParent()) {
            flags.addAll(in(fileSystem, target.getParent(), Neighbours.prefixOf(target)));
            if (!target.getName().contains("=")) {
                break;
            }
        }
        return flags;
    }

    private Path file() {
        return staging.suffix(Neighbours.FLAG);
    }

    void raise() throws IOException {
        FileSystems.writeEmpty(fileSystem, file());
    }

    void lower() throws IOException {
        fileSystem.delete(file(), false);
    }

    Repeater keepAlive() {
        return new Repeater(Silence.LIMIT.dividedBy(5), this::touch);
    }

    private void touch() throws IOException {
        fileSystem.setTimes(file(), System.currentTimeMillis(), -1);
    }

    /** Spares the next run the wait for silence. */
    void abandon() throws IOException {
        fileSystem.setTimes(file(), 0, -1);
    }

    /** Returns once the flag has gone, and the target is whole. */
    void settle() throws IOException {
        for (int tried = 0; Silence.await(fileSystem, file()); tried++) {
            if (tried == MOST_SEIZURES) {
                throw new IOException("Cannot take " + staging + " over from its dead writer");
            }
            try {
                requireOwn(fileSystem.getFileStatus(file()));
                touch();
            } catch (FileNotFoundException lowered) {
                return;
            }
            try (Repeater unused = keepAlive()) {
                seize();
            }
        }
    }

    private void requireOwn(FileStatus flag) throws IOException {
        if (!Neighbours.isOwn(flag)) {
            throw new IOException("A run of " + flag.getOwner() + " stopped while it was publishing, as " + file()
                    + " shows, so the files may be half changed. Any run of that user that reads or writes them"
                    + " puts them right");
        }
    }

    /** Leaves the flag to another run that seizes the directory meanwhile. */
    private void seize() throws IOException {
        for (FileStatus entry : Neighbours.in(fileSystem, staging.getParent(), staging.getName())) {
            if (Neighbours.isOwnStaging(entry)) {
                Path seized = staging.suffix(Neighbours.SEIZED + UUID.randomUUID());
                if (!fileSystem.rename(entry.getPath(), seized) || !undoIn(seized)) {
                    return;
                }
                new PrivateDirectory(fileSystem, seized).remove();
            }
        }
        lower();
    }

    private boolean undoIn(Path seized) throws IOException {
        try {
            Renames.undoAbandoned(fileSystem, staging, seized);
        } catch (IOException failure) {
            if (fileSystem.exists(seized)) {
                throw failure;
            }
        }
        return fileSystem.exists(seized);
    }
}
