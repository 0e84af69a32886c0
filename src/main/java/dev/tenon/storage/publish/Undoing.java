package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Takes back an aborted turn, and can be repeated after a failure at any step.
 *
 * <p>Every rename of a turn, or of its undoing, has one end in the attempts' directory or in a mark. Where renames are atomic, those
 * are renamed first. So a writer that was only slow can change nothing more, and neither can an earlier run that was undoing.
 */
final class Undoing {
    private static final String DISCARDED = ".tenon-discarded";

    /** Another run is undoing the same turn, and has the better hold. */
    static final class Overtaken extends IOException {
        private static final long serialVersionUID = 1;

        Overtaken(Path mark) {
            super("Another run took over " + mark);
        }
    }

    private final Turn turn;
    private final FileSystem fileSystem;
    private final boolean atomic;
    private final boolean byWriter;

    /** The writer itself undoes at once, so nobody has had the time to overwrite a folder. */
    Undoing(Turn turn, boolean byWriter) throws IOException {
        this.turn = turn;
        this.byWriter = byWriter;
        fileSystem = turn.staging().fileSystem();
        atomic = turn.staging().renamesAreAtomic();
    }

    void run(Journal journal) throws IOException {
        Path attempts = turn.staging().attempts();
        if (atomic && !byWriter) {
            Renames.moveIfThere(fileSystem, attempts, attempts.suffix("." + UUID.randomUUID()));
        }
        Parallel.forEach(journal.changesOf(false), this::undo);
        Parallel.forEach(journal.changesOf(true), this::undo);
        Folders.removeEmpty(turn.staging(), journal.made());
        turn.end(Turn.State.ABORTED);
    }

    /** Until two listings in a row find no mark, since one can miss a mark that is being renamed. */
    private void undo(Journal.Change change) throws IOException {
        Path folder = turn.staging().folder(change.folder());
        for (int clean = 0; clean < 2; ) {
            List<FileStatus> marks = Directories.entries(fileSystem, folder).stream()
                    .filter(turn::owns)
                    .toList();
            clean = marks.isEmpty() ? clean + 1 : 0;
            for (FileStatus mark : marks) {
                Path held = seize(mark.getPath());
                try {
                    restore(change, folder, held);
                } catch (IOException failure) {
                    throw fileSystem.exists(held) ? failure : new Overtaken(held);
                }
            }
        }
    }

    private Path seize(Path mark) throws IOException {
        if (!atomic) {
            return mark;
        }
        Path seized = new Path(mark.getParent(), turn.markName() + "." + UUID.randomUUID());
        if (!Renames.moveIfThere(fileSystem, mark, seized)) {
            throw new Overtaken(mark);
        }
        return seized;
    }

    private void restore(Journal.Change change, Path folder, Path mark) throws IOException {
        fileSystem.delete(new Path(mark, DISCARDED), false);
        List<String> hidden = Directories.entries(fileSystem, mark).stream()
                .map(Names::of)
                .sorted(Comparator.comparing(Names.SUCCESS::equals))
                .toList();
        List<FileStatus> entries = Directories.entries(fileSystem, folder);
        Reversal reversal = Reversal.of(change, entries, Set.copyOf(hidden), atomic);
        Set<String> taken = entries.stream().map(Names::of).collect(Collectors.toCollection(HashSet::new));
        for (String name : reversal.discarded()) {
            discard(FileSystems.child(folder, name), mark);
            taken.remove(name);
        }
        if (reversal.superseded() && !byWriter && !hidden.isEmpty()) {
            Renames.move(fileSystem, mark, new Path(folder, Names.UNCLEAR + UUID.randomUUID()));
            return;
        }
        for (String name : hidden) {
            // Another program's append may have found the name free.
            String free = taken.contains(name) ? name.replaceFirst("(?<=.)(?=\\.|$)", "_" + UUID.randomUUID()) : name;
            Renames.move(fileSystem, FileSystems.child(mark, name), FileSystems.child(folder, free));
        }
        // Not recursively: whatever is still in there is the last copy of something.
        if (!fileSystem.delete(mark, false) && (atomic || fileSystem.exists(mark))) {
            throw new IOException("Cannot remove " + mark);
        }
    }

    private void discard(Path file, Path mark) throws IOException {
        Path doomed = atomic ? new Path(mark, DISCARDED) : file;
        if (atomic) {
            Renames.move(fileSystem, file, doomed);
        }
        if (!fileSystem.delete(doomed, false)) {
            throw new IOException("Cannot remove " + file);
        }
    }
}
