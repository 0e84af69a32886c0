package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Texts that are published along with a table's files, in a hidden folder of the table that is there only while it has any. A catalog
 * keeps in them what it has yet to hear of those files.
 */
public final class Notes {
    private static final String FOLDER = ".tenon-notes";
    private static final int MOST_BYTES = 256 << 20;

    /** The {@code location} is the table's, and is qualified. */
    public record Note(String location, String name, String text) {}

    private Notes() {}

    static Path folderOf(String location) {
        return new Path(FileSystems.path(location), FOLDER);
    }

    /** Whoever may write the table may then leave notes there, and remove those of a dead run. */
    static void makeFolder(FileSystem fileSystem, String location) throws IOException {
        Path folder = folderOf(location);
        Optional<FileStatus> table = Directories.status(fileSystem, folder.getParent());
        if (table.isPresent() && !fileSystem.exists(folder)) {
            Directories.makeDirectory(fileSystem, folder);
            try {
                fileSystem.setPermission(folder, table.get().getPermission());
            } catch (AccessControlException | FileNotFoundException anotherRuns) {
                // It has made the folder, or removed it, just now.
            }
        }
    }

    /** Those that are published. It waits for a writer who is publishing one, or ends the turn of a dead one. */
    public static List<Note> in(String location, Configuration configuration) {
        Path folder = folderOf(location);
        FileSystem fileSystem = FileSystems.of(folder, configuration);
        List<Note> notes = new ArrayList<>();
        try {
            for (FileStatus entry : new PublishedView(configuration)
                    .list(fileSystem, folder, (files, path) -> List.of(files.listStatus(path)))
                    .orElse(List.of())) {
                if (Names.holdsRows(entry)) {
                    try (InputStream in = fileSystem.open(entry.getPath())) {
                        notes.add(new Note(location, Names.of(entry), new String(in.readNBytes(MOST_BYTES), UTF_8)));
                    } catch (FileNotFoundException done) {
                        // Its writer has just removed it.
                    }
                }
            }
        } catch (AccessControlException | AccessDeniedException unseen) {
            // A user may have rights to some partitions alone.
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot read " + folder + ": " + TenonException.firstLine(failure), failure);
        }
        return notes;
    }

    /** Times that change whenever a note comes or goes. Nothing where folders have none, as on an object store. */
    public static Optional<List<Long>> traces(String location, Configuration configuration) {
        Path folder = folderOf(location);
        FileSystem fileSystem = FileSystems.of(folder, configuration);
        try {
            return Renames.areAtomic(fileSystem, folder.getParent(), configuration)
                    ? Optional.of(List.of(
                            fileSystem.getFileStatus(folder.getParent()).getModificationTime(),
                            Directories.status(fileSystem, folder)
                                    .map(FileStatus::getModificationTime)
                                    .orElse(0L)))
                    : Optional.empty();
        } catch (IOException missingOrUnseen) {
            return Optional.empty();
        }
    }

    public static Path pathOf(Note note) {
        return FileSystems.child(folderOf(note.location()), note.name());
    }

    /** It need not be there. */
    public static void remove(Note note, Configuration configuration) throws IOException {
        FileSystem fileSystem = FileSystems.of(pathOf(note), configuration);
        Directories.delete(fileSystem, pathOf(note));
        tidy(note, configuration);
    }

    /** Removes the folder of a note if it is empty. */
    public static void tidy(Note note, Configuration configuration) {
        Directories.removeIfEmpty(FileSystems.of(pathOf(note), configuration), folderOf(note.location()));
    }
}
