package dev.tenon.storage.scan;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.publish.PublishedView;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFormats;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * One version of the tables that a statement reads. Readers write nothing and hold no lock. They list twice instead: a publication
 * that the first listing saw in part is over before the second gets past its marks, so the two differ. Afterwards, tasks
 * {@linkplain Chunk#requireListedFile check} that the files they read are those that were listed.
 */
public final class Snapshot {
    private static final int MOST_TRIES = 20;

    /** Rows that a statement has read, and was about to replace, have been changed by another. */
    public static final class Outdated extends TenonException {
        private static final long serialVersionUID = 1;

        private final transient Snapshot snapshot;

        private Outdated(Snapshot snapshot, Path folder) {
            super(
                    Category.ENVIRONMENT,
                    "Another program changed " + folder
                            + " after this statement had read it, and overwriting it would lose"
                            + " that change. Nothing was published. Run the statement again.",
                    null);
            this.snapshot = snapshot;
        }

        public boolean isOf(Snapshot other) {
            return snapshot.equals(other);
        }
    }

    private final Configuration configuration;
    private final PublishedView view;
    private final List<Listing> listings = new ArrayList<>();

    /** Without files: those of transactional tables need no second look. */
    private final List<Listing> settled = new ArrayList<>();

    private final IdentityHashMap<Listing, Map<List<String>, List<DataFile>>> byFolder = new IdentityHashMap<>();

    /** For each table whose partitions were asked for, whether the answer still holds. */
    private final List<Map.Entry<String, BooleanSupplier>> answers = new ArrayList<>();

    private final Map<Path, List<Listing>> byRealRoot = new HashMap<>();

    /**
     * Where to start a listing.
     *
     * @param wanted whether to enter a folder there, by the names that lead to it
     * @param listed as in {@link Partition}
     */
    record Start(Path root, Predicate<List<String>> wanted, boolean listed) {}

    private Snapshot(Configuration configuration) {
        this.configuration = configuration;
        view = new PublishedView(configuration);
    }

    /** Calls the reader, which lists tables and may look into their files, until no publication has come between. */
    public static <T> T take(Configuration configuration, Consumer<String> warnings, Function<Snapshot, T> reader) {
        for (int tried = 1; ; tried++) {
            Snapshot snapshot = new Snapshot(configuration);
            Optional<String> changed;
            try {
                T result = reader.apply(snapshot);
                changed = snapshot.ofAnotherVersion();
                if (changed.isEmpty()) {
                    snapshot.view.warnings().forEach(warnings);
                    return result;
                }
            } catch (TenonException failure) {
                // A file that is being replaced can look missing or damaged.
                changed = snapshot.ofAnotherVersion();
                if (changed.isEmpty()) {
                    throw failure;
                }
            }
            if (tried == MOST_TRIES) {
                throw TenonException.environment(
                        "Table " + changed.get() + " was changed each of the " + MOST_TRIES
                                + " times that it was listed."
                                + " Run the statement when it is written less often, or read fewer of its partitions.",
                        null);
            }
        }
    }

    /** For a reader whose caller will list the table again, and pass the warnings on then. */
    public static <T> T take(Configuration configuration, Function<Snapshot, T> reader) {
        return take(configuration, warning -> {}, reader);
    }

    public Configuration configuration() {
        return configuration;
    }

    /** Asks for a table's partitions, and again when it is checked that no publication came between. */
    List<Partition> partitions(String table, Supplier<List<Partition>> question) {
        List<Partition> answer = question.get();
        answers.add(Map.entry(table, () -> question.get().equals(answer)));
        return answer;
    }

    List<DataFile> list(String table, String location, Predicate<List<String>> wanted) throws IOException {
        return list(table, List.of(new Start(FileSystems.path(location), wanted, false)))
                .get(0);
    }

    /** The files below each start. Several threads may ask what is wanted. */
    List<List<DataFile>> list(String table, List<Start> starts) throws IOException {
        Map<FileSystem, List<Path>> roots = starts.stream()
                .filter(start -> !start.listed())
                .map(Start::root)
                .collect(Collectors.groupingBy(root -> FileSystems.of(root, configuration)));
        for (Map.Entry<FileSystem, List<Path>> some : roots.entrySet()) {
            view.enter(some.getKey(), some.getValue());
        }
        List<Listing> found = Parallel.map(starts, start -> walk(table, start, true));
        listings.addAll(found);
        return found.stream().map(Listing::files).toList();
    }

    /** Notes a folder of a transactional table that the statement reads. */
    void addSettled(String table, Path root, boolean encrypted) {
        settled.add(new Listing(
                table,
                new Start(root, names -> true, true),
                List.of(),
                0,
                encrypted ? List.of(root.toString()) : List.of()));
    }

    private Listing walk(String table, Start start, boolean withBlocks) throws IOException {
        return Listing.of(table, start, FileSystems.of(start.root(), configuration), view, withBlocks);
    }

    /** For a table whose partitions are listed by a catalog. Its own folder may have too many entries to be listed. */
    void enter(Table table) throws IOException {
        Path root = FileSystems.path(FileSystems.qualify(table.location(), configuration));
        FileSystem fileSystem = FileSystems.of(root, configuration);
        view.enter(fileSystem, root);
        try {
            for (String name : TableFormats.BY_FOLDER.keySet()) {
                Directories.status(fileSystem, new Path(root, name))
                        .ifPresent(entry -> TableFormats.requireNone(table.name(), entry));
            }
        } catch (AccessControlException | AccessDeniedException onlyItsPartitionsAreOpen) {
            // Those may lie elsewhere.
        }
    }

    /** The name of a table, if there is one, that may have been listed in part before a publication and in part after it. */
    private Optional<String> ofAnotherVersion() {
        // A publication that only the second listing meets may have begun during the first.
        int met = view.publicationsMet();
        return firstChanged((first, second) -> first.isSameVersionAs(second) && view.publicationsMet() == met)
                .or(() -> answers.stream()
                        .filter(answer -> !answer.getValue().getAsBoolean())
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    private Optional<String> firstChanged(BiPredicate<Listing, Listing> unchanged) {
        try {
            return Parallel.map(
                            listings,
                            listing -> Optional.of(listing.table()).filter(table -> !stands(listing, unchanged)))
                    .stream()
                    .flatMap(Optional::stream)
                    .findFirst();
        } catch (IOException interrupted) {
            throw TenonException.from(interrupted);
        }
    }

    private boolean stands(Listing listing, BiPredicate<Listing, Listing> unchanged) {
        try {
            return unchanged.test(listing, walk(listing.table(), listing.start(), false));
        } catch (IOException | TenonException unreadable) {
            // The next first listing will say why.
            return false;
        }
    }

    /** The locations of a table's partitions that were listed, but for those that lie in its own. */
    public List<String> listedOutside(Table table) {
        Path home = FileSystems.path(FileSystems.qualify(table.location(), configuration));
        return Stream.concat(listings.stream(), settled.stream())
                .filter(listing -> listing.table().equals(table.name()) && !Directories.contains(home, listing.root()))
                .map(listing -> listing.root().toString())
                .toList();
    }

    /** The name of a table, if there is one, some of whose files have been replaced or removed since. */
    public Optional<String> overwritten() {
        return firstChanged(Listing::livesOnIn);
    }

    /** The outermost folders of what was listed that are in encryption zones. */
    public List<String> encryptedFolders() {
        return Stream.concat(listings.stream(), settled.stream())
                .flatMap(listing -> listing.encrypted().stream())
                .distinct()
                .toList();
    }

    /** Throws {@link Outdated} if a folder was listed, but with other rows than these entries have. */
    public synchronized void requireCurrent(Path folder, List<FileStatus> entries) throws IOException {
        if (byRealRoot.isEmpty()) {
            for (Listing listing : listings) {
                Path root = Directories.followLinks(FileSystems.of(listing.root(), configuration), listing.root());
                byRealRoot.computeIfAbsent(root, unused -> new ArrayList<>()).add(listing);
            }
        }
        for (Path root = folder; root != null; root = root.getParent()) {
            List<String> names = Stream.of(Directories.relative(root, folder).split("/"))
                    .skip(1)
                    .toList();
            boolean hidden = names.stream().anyMatch(name -> Names.isHidden(name, true));
            for (Listing listing : byRealRoot.getOrDefault(root, List.of())) {
                if (!hidden
                        && (names.isEmpty() || listing.wanted().test(names))
                        && !matches(filesIn(listing, names), entries)) {
                    throw new Outdated(this, folder);
                }
            }
        }
    }

    private List<DataFile> filesIn(Listing listing, List<String> folders) {
        return byFolder.computeIfAbsent(
                        listing, unused -> listing.files().stream().collect(Collectors.groupingBy(DataFile::folders)))
                .getOrDefault(folders, List.of());
    }

    private static boolean matches(List<DataFile> read, List<FileStatus> entries) {
        Map<String, DataFile> unmatched = read.stream()
                .collect(Collectors.toMap(
                        file -> FileSystems.path(file.path()).getName(),
                        file -> file,
                        (one, other) -> one,
                        HashMap::new));
        for (FileStatus entry : entries) {
            DataFile file = unmatched.remove(entry.getPath().getName());
            // A link's own length and time say nothing of what it leads to.
            if (Names.holdsRows(entry)
                    && !entry.isSymlink()
                    && (file == null
                            || file.length() != entry.getLen()
                            || file.modified() != entry.getModificationTime())) {
                return false;
            }
        }
        return unmatched.isEmpty();
    }
}
