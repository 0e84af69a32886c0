package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One try of a writer at changing its target: a journal, and a mark in each folder that the journal lists. The journal is there
 * before the first mark and after the last, and its name is the turn's state. A writer raises its marks and then looks for those of
 * others, so of any two that share a folder at least one sees the other, and steps back.
 */
record Turn(Staging staging, int number) {
    private static final Pattern JOURNAL = Pattern.compile("turn-(\\d{1,9})\\.(pending|committed|aborted)");

    /** A run that undoes a folder first gives the mark an ending of its own. */
    private static final Pattern MARK =
            Pattern.compile("(" + Names.STAGING + ")\\.turn-(\\d{1,9})(\\.[-\\p{XDigit}]{36})?");

    /** A state is never left for an earlier one. */
    enum State {
        PENDING,
        COMMITTED,
        ABORTED,
        OVER
    }

    static Optional<Turn> ofJournal(Staging staging, String fileName) {
        Matcher name = JOURNAL.matcher(fileName);
        return name.matches() ? Optional.of(new Turn(staging, Integer.parseInt(name.group(1)))) : Optional.empty();
    }

    static boolean isMark(FileStatus entry) {
        String name = Names.of(entry);
        return name.startsWith(".") && entry.isDirectory() && MARK.matcher(name).matches();
    }

    /** What all the marks of one turn have in common: the name that they were raised with. */
    static String nameOf(FileStatus mark) {
        Matcher name = parse(mark);
        return Names.of(mark).substring(0, name.end(2));
    }

    private static Matcher parse(FileStatus mark) {
        Matcher name = MARK.matcher(Names.of(mark));
        if (!name.matches()) {
            throw new IllegalArgumentException(mark.getPath() + " is no mark");
        }
        return name;
    }

    /** The turn of a mark; nothing if it is over. */
    static Optional<Turn> ofMark(FileSystem fileSystem, FileStatus mark, Configuration configuration)
            throws IOException {
        Matcher name = parse(mark);
        Optional<Turn> turn = Staging.above(fileSystem, mark.getPath().getParent(), name.group(1), configuration)
                .map(staging -> new Turn(staging, Integer.parseInt(name.group(2))));
        return turn.isPresent() && turn.get().state() != State.OVER ? turn : Optional.empty();
    }

    /** An empty one is the work of a writer that woke after its turn was undone, and means nothing. */
    static void requireNothingIn(FileSystem fileSystem, FileStatus markOfNoTurn) throws IOException {
        if (!Directories.entries(fileSystem, markOfNoTurn.getPath()).isEmpty()) {
            throw new IOException(markOfNoTurn.getPath()
                    + " holds files that a publication was replacing, and may be their only copy. Its staging directory is not"
                    + " above it. If a link leads to this folder, read the table that has the link, which puts things right."
                    + " If the staging directory was removed, move the files back");
        }
    }

    private FileSystem fileSystem() {
        return staging.fileSystem();
    }

    private Path file(String ending) {
        return new Path(staging.path(), "turn-" + number + "." + ending);
    }

    private Path file(State state) {
        return file(state.name().toLowerCase(Locale.ROOT));
    }

    String markName() {
        return staging.path().getName() + ".turn-" + number;
    }

    Path markIn(String folder) {
        return new Path(staging.folder(folder), markName());
    }

    boolean owns(FileStatus entry) {
        return isMark(entry) && nameOf(entry).equals(markName());
    }

    /** Looks in the order of the states, so that it cannot miss a journal that is being renamed. */
    State state() throws IOException {
        boolean pending = fileSystem().exists(file(State.PENDING));
        for (State decided : List.of(State.COMMITTED, State.ABORTED)) {
            if (fileSystem().exists(file(decided))) {
                return decided;
            }
        }
        return pending ? State.PENDING : State.OVER;
    }

    /** Nothing if the turn is over. */
    Optional<Journal> journal() throws IOException {
        for (State state : List.of(State.PENDING, State.COMMITTED, State.ABORTED)) {
            try {
                return Optional.of(Journal.read(fileSystem(), file(state)));
            } catch (FileNotFoundException later) {
                // It has another name by now, or none.
            }
        }
        return Optional.empty();
    }

    /** This turn in each of the statement's staging directories. The first decides for all. */
    List<Turn> siblings(Journal journal) {
        return journal.stagings().stream()
                .map(FileSystems::path)
                .map(path -> path.getName().equals(staging.path().getName())
                        ? this
                        : new Turn(
                                new Staging(
                                        FileSystems.of(path, staging.configuration()), path, staging.configuration()),
                                number))
                .toList();
    }

    void begin(Journal journal) throws IOException {
        journal.write(fileSystem(), file("draft"));
        Renames.move(fileSystem(), file("draft"), file(State.PENDING));
    }

    /** The one step that decides. Returns false if another has decided first. */
    boolean decide(State outcome) throws IOException {
        return Renames.moveIfThere(fileSystem(), file(State.PENDING), file(outcome));
    }

    /** Ends a turn that has changed no file, unless another run has decided it. */
    boolean withdraw() throws IOException {
        return fileSystem().delete(file(State.PENDING), false);
    }

    void end(State outcome) throws IOException {
        // An object store may have copied it without deleting it.
        fileSystem().delete(file(State.PENDING), false);
        fileSystem().delete(file(outcome), false);
    }
}
