package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.tenon.storage.FileSystems;
import dev.tenon.storage.Lease;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * A list of renames that happen together or not at all. The list is stored in the staging directory before the first of them
 * and removed after the last, so that whoever finds it can undo what a dead writer began.
 */
final class Renames {
    private static final String PENDING = "renames-1.pending";
    private static final String UNDONE = "It took so long that another run undid it";

    private record Rename(Path source, Path destination) {}

    private final FileSystem fileSystem;
    private final Path staging;
    private final List<Rename> renames = new ArrayList<>();

    Renames(FileSystem fileSystem, Path staging) {
        this.fileSystem = fileSystem;
        this.staging = staging;
    }

    void add(Path source, Path destination) {
        renames.add(new Rename(source, destination));
    }

    /** If this fails, {@link #undo} must follow. */
    void apply(Lease lease) throws IOException {
        Path list = new Path(staging, PENDING);
        Path draft = new Path(staging, "renames.draft");
        try (OutputStream out = fileSystem.create(draft, false)) {
            out.write(new Gson()
                    .toJson(renames.stream()
                            .map(rename -> List.of(
                                    rename.source().toUri().getPath(),
                                    rename.destination().toUri().getPath()))
                            .toList())
                    .getBytes(UTF_8));
        }
        move(fileSystem, draft, list);
        // If the directory has been seized, this writer has made it again by now, but without its lease.
        if (!lease.isHeld()) {
            throw new IOException(UNDONE);
        }
        for (Rename rename : renames) {
            place(rename.source(), rename.destination());
        }
        if (!fileSystem.delete(list, false)) {
            throw new IOException(UNDONE);
        }
    }

    /** Safe to repeat, and to call after any number of the renames. */
    void undo() throws IOException {
        for (int index = renames.size() - 1; index >= 0; index--) {
            Path source = renames.get(index).source();
            Path destination = renames.get(index).destination();
            if (fileSystem.exists(destination)) {
                if (!fileSystem.exists(source)) {
                    place(destination, source);
                } else if (staging.equals(destination.getParent())) {
                    restoreOver(source, destination);
                }
            }
        }
        fileSystem.delete(new Path(staging, PENDING), false);
    }

    /** Somebody has made the directory again while its old content was away, and the only copy of that must not go. */
    private void restoreOver(Path directory, Path old) throws IOException {
        if (holdsOutput(fileSystem.getFileStatus(directory))) {
            Path aside = new Path(staging.getParent(), ".tenon-old-" + UUID.randomUUID());
            move(fileSystem, old, aside);
            LoggerFactory.getLogger(Renames.class)
                    .warn(
                            "{} was written by another program while it was being replaced. What it held before is in {}",
                            directory,
                            aside);
        } else {
            move(fileSystem, directory, new Path(staging, ".empty-" + UUID.randomUUID()));
            place(old, directory);
        }
    }

    private boolean holdsOutput(FileStatus entry) throws IOException {
        if (entry.isDirectory()) {
            for (FileStatus inner : fileSystem.listStatus(
                    entry.getPath(), path -> !path.getName().startsWith("."))) {
                if (holdsOutput(inner)) {
                    return true;
                }
            }
        }
        return !entry.isDirectory();
    }

    /** Undoes what was begun in {@code staging}, which now has the name {@code seized}. */
    static void undoAbandoned(FileSystem fileSystem, Path staging, Path seized) throws IOException {
        String[][] pairs;
        try (InputStream in = fileSystem.open(new Path(seized, PENDING))) {
            pairs = new Gson().fromJson(new String(in.readAllBytes(), UTF_8), String[][].class);
        } catch (FileNotFoundException none) {
            return;
        }
        Renames abandoned = new Renames(fileSystem, seized);
        for (String[] pair : pairs) {
            Path source = fileSystem.makeQualified(new Path(null, null, pair[0]));
            Path destination = fileSystem.makeQualified(new Path(null, null, pair[1]));
            if (staging.equals(source.getParent())) {
                requireOwnPaths(staging, source, destination);
                abandoned.add(FileSystems.child(seized, source.getName()), destination);
            } else {
                requireOwnPaths(staging, destination, source);
                abandoned.add(source, FileSystems.child(seized, destination.getName()));
            }
        }
        abandoned.undo();
    }

    /** The list may have been planted, and must not make this user move files from elsewhere. */
    private static void requireOwnPaths(Path staging, Path inside, Path outside) throws IOException {
        Path target = outside;
        while (target != null && !staging.getParent().equals(target.getParent())) {
            target = target.getParent();
        }
        if (!staging.equals(inside.getParent())
                || target == null
                || !staging.getName().startsWith(Neighbours.prefixOf(target))) {
            throw new IOException(staging + "* lists a rename outside its target. Remove it");
        }
    }

    /** Whether a staging directory may hold the only copy of an old output. */
    static boolean areUnfinished(FileSystem fileSystem, Path staging) throws IOException {
        return fileSystem.exists(new Path(staging, PENDING));
    }

    private void place(Path source, Path destination) throws IOException {
        move(fileSystem, source, destination);
        // If another writer got there first, HDFS has moved the directory into that writer's output.
        Path nested = FileSystems.child(destination, source.getName());
        if (source.getName().startsWith(".")
                && fileSystem.getFileStatus(destination).isDirectory()
                && fileSystem.exists(nested)) {
            move(fileSystem, nested, source);
            throw new IOException("Another writer published it at the same moment");
        }
    }

    static void move(FileSystem fileSystem, Path source, Path destination) throws IOException {
        if (!fileSystem.rename(source, destination)) {
            throw new IOException("Cannot rename " + source + " to " + destination);
        }
    }
}
