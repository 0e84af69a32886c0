package dev.tenon.storage.publish;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.Repeater;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;

/** Waits for another run's turn and, if its writer has died, ends it: undoes it if it is not committed, and else finishes it. */
record Takeover(Turn turn, Consumer<String> warnings) {
    private static final int MOST_TRIES = 10;

    /**
     * For a reader, which needs no more than a decision. Returns whether the turn is abandoned: not committed, silent, and not
     * this run's to undo.
     */
    boolean awaitDecision() throws IOException {
        return await(EnumSet.of(Turn.State.PENDING, Turn.State.ABORTED)).isPresent();
    }

    /** For a writer, which cannot go on while old files may come back. */
    void awaitEnd() throws IOException {
        Optional<IOException> obstacle = await(EnumSet.complementOf(EnumSet.of(Turn.State.OVER)));
        if (obstacle.isPresent() && turn.state() != Turn.State.COMMITTED) {
            throw obstacle.get();
        }
    }

    void endIfPossible() throws IOException {
        await(EnumSet.complementOf(EnumSet.of(Turn.State.OVER)));
    }

    /** Returns why the turn stays in one of these states, if it does. */
    private Optional<IOException> await(Set<Turn.State> states) throws IOException {
        Staging staging = turn.staging();
        for (int tried = 1;
                Silence.await(staging.fileSystem(), staging.lease(), () -> states.contains(turn.state()));
                tried++) {
            try {
                end();
                break;
            } catch (IOException failure) {
                if (!(failure instanceof Undoing.Overtaken) || tried == MOST_TRIES) {
                    return states.contains(turn.state()) ? Optional.of(explain(failure)) : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    private IOException explain(IOException failure) throws IOException {
        Staging staging = turn.staging();
        String owner = Directories.status(staging.fileSystem(), staging.path())
                .map(FileStatus::getOwner)
                .orElse("another user");
        return new IOException(
                mayInterfere(staging)
                        ? "A run of " + owner + " stopped while it was publishing, as " + staging.path()
                                + " shows, and this one cannot undo that (" + TenonException.firstLine(failure)
                                + "). Any run of that user that reads or writes these files does"
                        : "A run fell silent while it was publishing, as " + staging.path() + " shows. "
                                + Renames.adviceForStores(staging.path()),
                failure);
    }

    private static boolean mayInterfere(Staging staging) throws IOException {
        return staging.renamesAreAtomic() || Renames.isDeclaredDead(staging.path(), staging.configuration());
    }

    private void end() throws IOException {
        Optional<Journal> journal = turn.journal();
        if (journal.isEmpty()) {
            return;
        }
        Staging staging = turn.staging();
        Turn decider = turn.siblings(journal.get()).get(0);
        // A decision to commit is final, and finishing takes nothing from a writer that is still alive.
        boolean committed = turn.state() == Turn.State.COMMITTED || decider.state() == Turn.State.COMMITTED;
        if (!committed) {
            // Whatever the decider's file system, the writer must be unable to commit.
            if (!mayInterfere(staging)
                    || !(decider.state() != Turn.State.PENDING
                            || mayInterfere(decider.staging())
                            || Renames.isDeclaredDead(staging.path(), staging.configuration()))) {
                throw new IOException(
                        "its first target is where renames are not atomic. " + Renames.adviceForStores(staging.path()));
            }
            staging.touch();
            decider.decide(Turn.State.ABORTED);
            committed = decider.state() == Turn.State.COMMITTED;
        }
        turn.decide(committed ? Turn.State.COMMITTED : Turn.State.ABORTED);
        try (Repeater unused = Silence.breakWith(staging::touch)) {
            switch (turn.state()) {
                case COMMITTED -> finish(turn, journal.get(), warnings);
                case ABORTED -> {
                    new Undoing(turn, false).run(journal.get());
                    // Its files can never be published now.
                    staging.removeIfIdle(warnings);
                }
                case PENDING, OVER -> {}
            }
        }
    }

    /** The deciding journal stays until all the others say the same, since its absence would mean an abort to them. */
    static void finish(Turn turn, Journal journal, Consumer<String> warnings) throws IOException {
        List<Turn> siblings = turn.siblings(journal);
        try {
            if (siblings.get(0).equals(turn)) {
                for (Turn follower : siblings.subList(1, siblings.size())) {
                    follower.decide(Turn.State.COMMITTED);
                }
            }
        } finally {
            Folders.finish(turn, journal, warnings);
        }
        turn.end(Turn.State.COMMITTED);
    }
}
