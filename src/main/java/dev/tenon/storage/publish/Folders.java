package dev.tenon.storage.publish;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Clears up after a turn. */
final class Folders {
    private Folders() {}

    /** Innermost first. */
    static void removeEmpty(Staging staging, List<String> folders) {
        for (String folder : folders.stream().sorted(Comparator.reverseOrder()).toList()) {
            Directories.removeIfEmpty(staging.fileSystem(), staging.folder(folder));
        }
    }

    /** What is left to do once a turn is committed. Any number of runs may do it, at once or again. */
    static void finish(Turn turn, Journal journal, Consumer<String> warnings) throws IOException {
        FileSystem fileSystem = turn.staging().fileSystem();
        for (String name : journal.completed()) {
            Path success = new Path(turn.staging().folder(name), Names.SUCCESS);
            if (fileSystem.exists(success.getParent()) && !fileSystem.exists(success)) {
                fileSystem.create(success, true).close();
            }
        }
        Parallel.map(journal.changes(), change -> lowerMark(turn, change)).stream()
                .flatMap(Optional::stream)
                .findFirst()
                .ifPresent(warnings);
        removeEmpty(turn.staging(), journal.emptied());
    }

    /** Returns a warning if the old files had to stay. */
    private static Optional<String> lowerMark(Turn turn, Journal.Change change) throws IOException {
        FileSystem fileSystem = turn.staging().fileSystem();
        Path mark = turn.markIn(change.folder());
        try {
            if (!change.trash()
                    || !Directories.moveToTrash(fileSystem, mark, turn.staging().configuration())) {
                Directories.delete(fileSystem, mark);
            }
            return Optional.empty();
        } catch (IOException failure) {
            Path aside = new Path(mark.getParent(), Names.SET_ASIDE + UUID.randomUUID());
            if (change.removed().isEmpty() && fileSystem.exists(mark)) {
                throw failure;
            }
            return Renames.moveIfThere(fileSystem, mark, aside)
                    ? Optional.of("The files that were replaced could not "
                            + (change.trash() ? "go to the Trash" : "be deleted")
                            + " (" + TenonException.firstLine(failure) + "), and stay in folders such as " + aside + "."
                            + (change.trash() ? " With 'auto.purge'='true', a table does without the Trash." : ""))
                    : Optional.empty();
        }
    }
}
