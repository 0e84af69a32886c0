package dev.tenon.storage.publish;

import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.layout.BucketNames;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.PartitionFolders;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Works out, from what the folders hold now, how the outputs of one staging directory change them. It changes nothing. */
final class ChangePlanner {
    /**
     * @param sources the staged file for each one that the journal adds, by its destination
     * @param obstacles the marks of any turns, and the flags of the first format, that were found in the folders
     * @param replaced what each folder holds whose rows are replaced
     * @param repeated the targets to which an earlier attempt of the run has appended
     */
    record Plan(
            Journal journal,
            Map<Path, Path> sources,
            List<FileStatus> obstacles,
            Map<Path, List<FileStatus>> replaced,
            Set<Target> repeated) {}

    /** One output's share of a folder. The {@code markers} are files without rows that go with them. */
    private record Addition(Output output, List<WrittenFile> files, List<String> markers) {}

    private static final class Draft {
        private final Path folder;
        private final List<Addition> additions = new ArrayList<>();
        private Target.Existing existing = Target.Existing.KEPT;
        private boolean stays;
        private @Nullable List<FileStatus> entries;

        Draft(Path folder) {
            this.folder = folder;
        }
    }

    private final Staging staging;
    private final StagedFiles staged;
    private final FileSystem fileSystem;
    private final Map<Path, Draft> drafts = new TreeMap<>();
    private final Set<String> completed = new TreeSet<>();
    private final Map<Path, Path> sources = new ConcurrentHashMap<>();
    private final Set<Target> repeated = ConcurrentHashMap.newKeySet();

    ChangePlanner(Staging staging, StagedFiles staged) {
        this.staging = staging;
        this.staged = staged;
        fileSystem = staging.fileSystem();
    }

    /** The outputs are in the statement's order, each with its site. */
    Plan plan(List<Site> sites, List<Output> outputs, List<String> stagings) throws IOException {
        for (int index = 0; index < sites.size(); index++) {
            assign(sites.get(index), outputs.get(index));
        }
        list();
        List<Journal.Change> changes = Parallel.map(List.copyOf(drafts.values()), this::change);
        Journal journal = new Journal(
                stagings,
                changes,
                missingFolders(),
                drafts.values().stream()
                        .filter(draft -> draft.existing.replaces() && !draft.stays)
                        .map(draft -> nameOf(draft.folder))
                        .toList(),
                List.copyOf(completed));
        return new Plan(
                journal,
                sources,
                drafts.values().stream()
                        .flatMap(draft -> entriesOf(draft).stream())
                        .filter(entry -> Turn.isMark(entry) || FirstFormat.isFlag(entry))
                        .toList(),
                drafts.values().stream()
                        .filter(draft -> draft.existing.replaces())
                        .collect(Collectors.toMap(draft -> draft.folder, ChangePlanner::entriesOf)),
                repeated);
    }

    private void assign(Site site, Output output) throws IOException {
        Target target = site.target();
        if (target.listedFolder() == null) {
            completed.add(nameOf(site.home().path()));
        }
        List<String> receipts = output.receipt().filter(unused -> target.existing() == Target.Existing.KEPT).stream()
                .toList();
        Draft top = draft(site.home().path());
        top.stays = true;
        if (target.existing().refuses() || target.partitionColumns().isEmpty()) {
            site.folders().forEach(folder -> subject(draft(folder.path()), target.existing()));
        }
        List<String> markers = new ArrayList<>();
        if (target.existing() == Target.Existing.REFUSED_FOR_MANAGED) {
            markers.add(Names.MANAGED);
        }
        if (output.files().isEmpty()
                && target.listedFolder() == null
                && target.format().describesItself()) {
            markers.add(Names.SCHEMA);
        }
        top.additions.add(new Addition(output, List.of(), markers));

        Map<List<Literal>, List<WrittenFile>> byPartition = output.files().stream()
                .collect(Collectors.groupingBy(
                        file -> Stream.concat(target.staticValues().stream(), file.partition().stream())
                                .toList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        PartitionFolders folders = PartitionFolders.find(
                fileSystem,
                site.folders(),
                Stream.concat(target.staticColumns().stream(), target.partitionColumns().stream())
                        .toList(),
                byPartition.keySet());
        byPartition.forEach((partition, files) -> {
            Draft home = draft(folders.home(site.home(), partition).path());
            home.stays = true;
            home.additions.add(new Addition(output, files, receipts));
            if (target.existing().replaces()) {
                subject(home, target.existing());
                folders.spellings(partition).forEach(folder -> subject(draft(folder.path()), target.existing()));
            }
        });
    }

    private Draft draft(Path folder) {
        return drafts.computeIfAbsent(folder, Draft::new);
    }

    private static void subject(Draft draft, Target.Existing existing) {
        if (draft.existing == Target.Existing.KEPT) {
            draft.existing = existing;
        }
    }

    /** What becomes of a folder's rows becomes of those in its subfolders. */
    private void list() throws IOException {
        List<Draft> level = List.copyOf(drafts.values());
        while (!level.isEmpty()) {
            Parallel.forEach(
                    level.stream().filter(draft -> draft.entries == null).toList(), draft -> {
                        List<FileStatus> entries = Directories.entries(fileSystem, draft.folder);
                        draft.entries = entries.isEmpty() && !fileSystem.exists(draft.folder) ? null : entries;
                    });
            List<Draft> next = new ArrayList<>();
            for (Draft draft : level) {
                for (FileStatus entry : entriesOf(draft)) {
                    if (entry.isDirectory()
                            && (draft.existing.replaces()
                                    ? !Names.isSparedFolder(Names.of(entry))
                                    : draft.existing.refuses() && !Names.isHidden(entry))) {
                        Draft inner = draft(FileSystems.child(draft.folder, Names.of(entry)));
                        if (inner.existing == Target.Existing.KEPT) {
                            inner.existing = draft.existing;
                            next.add(inner);
                        }
                    }
                }
            }
            level = next;
        }
    }

    private static List<FileStatus> entriesOf(Draft draft) {
        return draft.entries == null ? List.of() : draft.entries;
    }

    private Journal.Change change(Draft draft) throws IOException {
        List<FileStatus> entries = entriesOf(draft);
        List<FileStatus> removed = entries.stream()
                .filter(entry -> !entry.isDirectory() && isRemoved(Names.of(entry), draft.existing))
                .sorted()
                .toList();
        Set<String> taken = entries.stream().map(Names::of).collect(Collectors.toCollection(HashSet::new));
        removed.forEach(entry -> taken.remove(Names.of(entry)));
        boolean inUse = taken.stream().anyMatch(name -> !name.startsWith("."));

        List<Journal.Entry> added = new ArrayList<>();
        for (Addition addition : draft.additions) {
            Target target = addition.output().target();
            if (addition.output().receipt().filter(taken::contains).isPresent()) {
                repeated.add(target);
                continue;
            }
            Map<String, FileStatus> files = new LinkedHashMap<>();
            for (WrittenFile file : addition.files()) {
                files.put(
                        addition.output().keepsNames()
                                ? freeName(FileSystems.path(file.path()).getName(), taken)
                                : freeName(target, target.layout() == null ? files.size() : file.bucket(), taken),
                        staged.get(file));
            }
            for (String marker : addition.markers()) {
                boolean needless = marker.equals(Names.SCHEMA) && draft.existing == Target.Existing.KEPT && inUse;
                if (!needless && taken.add(marker)) {
                    files.put(marker, staged.marker(FileSystems.child(draft.folder, marker), target.format()));
                }
            }
            files.forEach((name, file) -> {
                added.add(Journal.Entry.of(name, file));
                sources.put(FileSystems.child(draft.folder, name), file.getPath());
            });
        }
        return new Journal.Change(
                nameOf(draft.folder),
                removed.stream()
                        .map(entry -> Journal.Entry.of(Names.of(entry), entry))
                        .toList(),
                added,
                draft.existing == Target.Existing.REPLACED && removed.stream().anyMatch(entry -> entry.getLen() > 0));
    }

    /** Hidden files go too: a checksum, a receipt or statistics would describe rows that are no longer there. */
    private static boolean isRemoved(String name, Target.Existing existing) {
        return existing.replaces() ? !name.equals(Names.MANAGED) : existing.refuses() && name.equals(Names.SCHEMA);
    }

    private static String freeName(Target target, int number, Set<String> taken) {
        for (int copy = 0; ; copy++) {
            String name = BucketNames.fileName(target.layout(), number, copy)
                    + target.format().extension();
            if (taken.add(name)) {
                return name;
            }
        }
    }

    /** As in Hive, the number of a copy comes before the extension, by which a codec is known. */
    private static String freeName(String wanted, Set<String> taken) {
        String name = wanted;
        for (int copy = 1; !taken.add(name); copy++) {
            name = wanted.replaceFirst("(?=\\.[^.]*$)|$", "_copy_" + copy);
        }
        return name;
    }

    /** A file that a new or immutable table must not have. To be trusted only of a plan without obstacles. */
    Optional<Path> refusedRows() {
        return drafts.values().stream()
                .filter(draft -> draft.existing.refuses())
                .flatMap(draft -> entriesOf(draft).stream())
                .filter(Names::holdsRows)
                .map(FileStatus::getPath)
                .findFirst();
    }

    private List<String> missingFolders() throws IOException {
        Set<Path> missing = new TreeSet<>();
        Set<Path> present = new HashSet<>(Set.of(staging.path().getParent()));
        for (Draft draft : drafts.values()) {
            if (draft.entries == null) {
                Path folder = draft.folder;
                do {
                    missing.add(folder);
                    folder = folder.getParent();
                } while (!missing.contains(folder)
                        && !present.contains(folder)
                        && !(fileSystem.exists(folder) && present.add(folder)));
            }
        }
        return missing.stream().map(this::nameOf).toList();
    }

    private String nameOf(Path folder) {
        return Directories.relative(staging.path().getParent(), folder);
    }
}
