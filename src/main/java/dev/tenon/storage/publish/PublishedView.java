package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.storage.table.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Lists folders as they are published: never while one is half changed. Where a writer has died and this run cannot undo its work,
 * for want of rights or of atomic renames, the listing leads to the old files where they lie. Several threads may use it.
 */
public final class PublishedView {
    private static final int MOST_LISTINGS = 1000;

    @FunctionalInterface
    public interface Lister {
        List<FileStatus> list(FileSystem fileSystem, Path folder) throws IOException;
    }

    private final Configuration configuration;
    private final Set<String> warnings = new ConcurrentSkipListSet<>();
    private final Map<String, String> missing = new ConcurrentHashMap<>();

    /** The marks that need no waiting for: by name, or by path if they are of no turn. Those that hide published files have a value. */
    private final Map<String, Optional<Abandoned>> settled = new ConcurrentHashMap<>();

    private record Abandoned(
            Turn turn, Turn decider, boolean atomic, Map<String, Journal.Change> changes, Set<String> made) {
        static Abandoned of(Turn turn, Journal journal) throws IOException {
            return new Abandoned(
                    turn,
                    turn.siblings(journal).get(0),
                    turn.staging().renamesAreAtomic(),
                    journal.changes().stream().collect(Collectors.toMap(Journal.Change::folder, change -> change)),
                    Set.copyOf(journal.made()));
        }

        /** Whether the old files are still the published ones. The decider ends only after the others have learned the outcome. */
        boolean isUndecided() throws IOException {
            return (decider.equals(turn) || decider.state() != Turn.State.COMMITTED)
                    && EnumSet.of(Turn.State.PENDING, Turn.State.ABORTED).contains(turn.state());
        }
    }

    public PublishedView(Configuration configuration) {
        this.configuration = configuration;
    }

    /** To be called first for a table's location, or a partition's. */
    public void enter(FileSystem fileSystem, Path location) throws IOException {
        FirstFormat.settleWritersOf(fileSystem, location, configuration);
    }

    /** Likewise, for many partitions at once. */
    public void enter(FileSystem fileSystem, List<Path> locations) throws IOException {
        FirstFormat.settleWritersOf(fileSystem, locations, configuration);
    }

    /** Notes that a folder which a catalog lists is not there. One warning serves for all of a table's. */
    public void missed(String table, Path folder) {
        missing.merge(table, folder.toString(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** Nothing if there is no such folder. */
    public Optional<List<FileStatus>> list(FileSystem fileSystem, Path folder, Lister lister) throws IOException {
        for (int tried = 0; tried < MOST_LISTINGS; tried++) {
            // What is learned of a turn during a listing does not say that the listing came after it.
            Map<String, Optional<Abandoned>> known = Map.copyOf(settled);
            try {
                Optional<List<FileStatus>> entries = interpret(fileSystem, folder, lister, known);
                if (entries.isPresent()) {
                    return entries;
                }
            } catch (FileNotFoundException missing) {
                if (missing instanceof NotYetMade || !fileSystem.exists(folder)) {
                    return Optional.empty();
                }
                // Else it was a mark that went while it was read.
            }
        }
        throw new IOException(folder + " was being changed each of the " + MOST_LISTINGS + " times that it was listed");
    }

    private static final class NotYetMade extends FileNotFoundException {
        private static final long serialVersionUID = 1;
    }

    /** Nothing if the listing is stale. */
    private Optional<List<FileStatus>> interpret(
            FileSystem fileSystem, Path folder, Lister lister, Map<String, Optional<Abandoned>> known)
            throws IOException {
        List<FileStatus> entries = lister.list(fileSystem, folder);
        List<FileStatus> published = entries;
        for (FileStatus entry : entries) {
            if (FirstFormat.settle(fileSystem, entry, configuration)) {
                return Optional.empty();
            }
            if (Names.of(entry).startsWith(Names.SET_ASIDE)) {
                warnings.add(entry.getPath() + " holds files that were replaced and could not be removed."
                        + " They are not read. Remove that folder once you need none of them.");
            }
            if (Names.of(entry).startsWith(Names.UNCLEAR)
                    && !Directories.entries(fileSystem, entry.getPath()).isEmpty()) {
                throw unclear(entry.getPath());
            }
            if (!Turn.isMark(entry)) {
                continue;
            }
            Optional<Abandoned> abandoned = known.getOrDefault(
                    Turn.nameOf(entry), known.get(entry.getPath().toString()));
            if (abandoned == null) {
                settle(fileSystem, entry);
                return Optional.empty();
            }
            if (abandoned.isPresent()) {
                if (!abandoned.get().isUndecided()) {
                    settled.remove(Turn.nameOf(entry));
                    return Optional.empty();
                }
                published = before(abandoned.get(), entry, published, lister);
            }
        }
        return Optional.of(published);
    }

    private synchronized void settle(FileSystem fileSystem, FileStatus mark) throws IOException {
        if (settled.containsKey(Turn.nameOf(mark))) {
            return;
        }
        Optional<Turn> turn = Turn.ofMark(fileSystem, mark, configuration);
        if (turn.isEmpty()) {
            Turn.requireNothingIn(fileSystem, mark);
            settled.put(mark.getPath().toString(), Optional.empty());
            return;
        }
        boolean abandoned = new Takeover(turn.get(), warnings::add).awaitDecision();
        Optional<Journal> journal = abandoned ? turn.get().journal() : Optional.empty();
        Abandoned found = journal.isPresent() ? Abandoned.of(turn.get(), journal.get()) : null;
        settled.put(Turn.nameOf(mark), found != null && found.isUndecided() ? Optional.of(found) : Optional.empty());
    }

    private static List<FileStatus> before(
            Abandoned abandoned, FileStatus mark, List<FileStatus> entries, Lister lister) throws IOException {
        Staging staging = abandoned.turn().staging();
        FileSystem fileSystem = staging.fileSystem();
        Path folder = mark.getPath().getParent();
        Journal.Change change = abandoned.changes().get(staging.nameOf(folder));
        if (change == null) {
            throw new IOException(mark.getPath() + " is not where the journal in " + staging.path() + " says");
        }
        List<FileStatus> hidden = lister.list(fileSystem, mark.getPath());
        Reversal reversal = Reversal.of(
                change,
                Directories.entries(fileSystem, folder),
                hidden.stream().map(Names::of).collect(Collectors.toSet()),
                abandoned.atomic());
        if (reversal.superseded() && !hidden.isEmpty()) {
            throw unclear(mark.getPath());
        }
        List<FileStatus> old = Stream.concat(
                        entries.stream().filter(entry -> !reversal.discarded().contains(Names.of(entry))),
                        hidden.stream())
                .toList();
        if (abandoned.made().contains(change.folder()) && old.stream().allMatch(Names::isHidden)) {
            throw new NotYetMade();
        }
        return old;
    }

    private static IOException unclear(Path oldFiles) {
        return new IOException(
                "Another program wrote " + oldFiles.getParent() + " while a dead run of Tenon had its files hidden in "
                        + oldFiles + ". If that program appended, move those files back. If it overwrote, delete them");
    }

    /** How many publications the listings so far have come upon. */
    public int publicationsMet() {
        return settled.size();
    }

    /** What the user should hear of the folders that were listed. */
    public List<String> warnings() {
        return Stream.concat(
                        warnings.stream(),
                        missing.entrySet().stream()
                                .map(table ->
                                        "Table " + table.getKey() + " has no rows where its folders are missing, as is "
                                                + table.getValue() + "."))
                .toList();
    }
}
