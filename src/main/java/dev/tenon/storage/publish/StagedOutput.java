package dev.tenon.storage.publish;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.storage.FileSystems;
import dev.tenon.storage.Lease;
import dev.tenon.storage.Partitions;
import dev.tenon.storage.PrivateDirectory;
import dev.tenon.storage.Repeater;
import dev.tenon.storage.Table;
import dev.tenon.storage.TableDirectories;
import dev.tenon.storage.TableWriter;
import dev.tenon.storage.WrittenFile;
import dev.tenon.storage.layout.BucketNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Changes a target as a whole, or not at all. The work is done in a hidden directory beside it:
 *
 * <pre>
 *   out                              the target
 *   .tenon-HASH-RANDOM.publishing-1  the writer's {@link Flag}, during its {@link Turn}
 *   .tenon-HASH-RANDOM
 *     attempts           what any attempt writes
 *     .ready-N           the winners' files for one directory, or one file to append; renamed into the target
 *     .replaced-N        the old directory, from just before that rename
 *     renames-1.pending  the {@link Renames}, while they are under way
 *     lease-1            the {@link Lease}, by which later writers tell whether this one is dead
 * </pre>
 *
 * An overwrite moves only whole directories, so the files of two writers cannot mix.
 */
public final class StagedOutput implements AutoCloseable {
    /** Stands in for the files of an ORC result without rows, so that {@code --table} still finds its columns. */
    public static final String SCHEMA_FILE = "_SCHEMA";

    private static final String SUCCESS = "_SUCCESS";
    private static final String ATTEMPTS = "attempts";

    private final FileSystem fileSystem;
    private final Path root;
    private final Target target;
    private final PrivateDirectory staging;
    private final Renames renames;
    private final Flag flag;

    /** Outermost first. */
    private final List<Path> createdParents = new ArrayList<>();

    private @Nullable Lease lease;
    private Optional<String> receipt = Optional.empty();
    private int stagedNames;
    private boolean holdsOnlyCopy;

    private StagedOutput(FileSystem fileSystem, Path root, Target target) {
        this.fileSystem = fileSystem;
        this.root = root;
        this.target = target;
        staging = new PrivateDirectory(
                fileSystem, new Path(root.getParent(), Neighbours.prefixOf(root) + UUID.randomUUID()));
        renames = new Renames(fileSystem, staging.path());
        flag = new Flag(fileSystem, staging.path());
    }

    /** Checks the target and makes the staging directory. The target keeps its content until {@link #publish}. */
    public static StagedOutput begin(
            Target target, List<String> inputLocations, String scratchDirectory, Configuration configuration) {
        Path named = FileSystems.path(FileSystems.qualify(target.directory(), configuration));
        FileSystem fileSystem = FileSystems.of(named, configuration);
        try {
            Path checked = OverwriteGuard.check(
                    fileSystem, named, target.append(), inputLocations, scratchDirectory, configuration);
            StagedOutput output = new StagedOutput(fileSystem, checked, target);
            try {
                output.prepare();
            } catch (IOException failure) {
                output.close();
                throw failure;
            }
            return output;
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot prepare to write " + named + ": " + TenonException.firstLine(failure)
                            + ". Output is staged beside its target, so you must be able to write to its parent.",
                    failure);
        }
    }

    private void prepare() throws IOException {
        // First, since a parent may be missing only because its writer died.
        settleWritersOf(fileSystem, root);
        makeParents(root);
        PrivateDirectory.create(fileSystem, staging.path());
        lease = Lease.take(staging);
        makeDirectory(new Path(staging.path(), ATTEMPTS));
        reclaimNeighbours(lease);
    }

    /** Those of other targets too, since a directory named for a day is rarely written again. */
    private void reclaimNeighbours(Lease own) throws IOException {
        for (FileStatus other : Neighbours.in(fileSystem, root.getParent(), Neighbours.PREFIX)) {
            if (Neighbours.isOwnStaging(other)
                    && own.hasOutlived(other)
                    && !Renames.areUnfinished(fileSystem, other.getPath())) {
                // Or else its flag, if it has one, would stay until that target is used again.
                new Flag(fileSystem, other.getPath()).settle();
                new PrivateDirectory(fileSystem, other.getPath()).remove();
            }
        }
    }

    /** Returns once no change to a directory is half done, and fails if only another user can bring that about. */
    public static void settleWritersOf(FileSystem fileSystem, Path directory) throws IOException {
        for (Flag flag : Flag.over(fileSystem, directory)) {
            flag.settle();
        }
    }

    /** Whether an entry of a directory showed that a writer was changing it. If so, that is over, and the listing is stale. */
    public static boolean settle(FileSystem fileSystem, FileStatus entry) throws IOException {
        boolean isFlag = Neighbours.isFlag(entry);
        if (isFlag) {
            Flag.of(fileSystem, entry).settle();
        }
        return isFlag;
    }

    /** The qualified name of the directory in which attempts write, each under names of its own. */
    public String directory() {
        return new Path(staging.path(), ATTEMPTS).toString();
    }

    /** Puts exactly these files in the target. Without buckets, their names follow their order. */
    public void publish(List<WrittenFile> files) {
        publish(files, Optional.empty());
    }

    /**
     * With one of the {@link Receipts}, an append leaves out the directories that have it already.
     *
     * @return whether it left out any
     */
    public synchronized boolean publish(List<WrittenFile> files, Optional<String> appendReceipt) {
        receipt = appendReceipt.filter(unused -> target.append());
        Map<String, List<WrittenFile>> byFolder = files.stream()
                .collect(Collectors.groupingBy(
                        file -> Partitions.folder(target.partitionColumns(), file.partition()),
                        TreeMap::new,
                        Collectors.toList()));

        try (Turn turn = Turn.take(flag, root, parentsOf(byFolder.keySet()))) {
            if (!requireNonNull(lease).isHeld()) {
                throw new IOException("This run was silent for so long that another removed its files");
            }

            boolean repeated = dropReceipted(byFolder);
            boolean whole = target.existing() == Target.Existing.REPLACED
                    || !fileSystem.exists(root)
                    || (!target.append() && target.partitionColumns().isEmpty());
            if (whole) {
                addMarkers(stageDirectory(root, byFolder), files.isEmpty());
            } else {
                stageInside(byFolder);
            }
            commit(turn);
            createdParents.clear();
            return repeated;
        } catch (IOException failure) {
            String outcome = holdsOnlyCopy
                    ? "Its old content is in " + staging.path() + ", and the next run puts it back."
                    : "Nothing was published.";
            throw TenonException.environment(
                    "Cannot publish " + root + ": " + TenonException.firstLine(failure) + ". " + outcome, failure);
        }
    }

    private Set<Path> parentsOf(Set<String> folders) {
        Set<Path> parents = new LinkedHashSet<>();
        for (String folder : folders) {
            for (int slash = folder.indexOf('/'); slash >= 0; slash = folder.indexOf('/', slash + 1)) {
                parents.add(FileSystems.path(root + folder.substring(0, slash)));
            }
        }
        return parents;
    }

    private boolean dropReceipted(Map<String, List<WrittenFile>> byFolder) throws IOException {
        int folders = byFolder.size();
        for (String folder : List.copyOf(byFolder.keySet())) {
            if (receipt.isPresent() && fileSystem.exists(new Path(FileSystems.path(root + folder), receipt.get()))) {
                byFolder.remove(folder);
            }
        }
        return byFolder.size() < folders;
    }

    private void stageEmptyFile(Path destination) throws IOException {
        Path ready = nextName(".ready-");
        fileSystem.create(ready, false).close();
        renames.add(ready, destination);
    }

    private void stageInside(Map<String, List<WrittenFile>> byFolder) throws IOException {
        for (Map.Entry<String, List<WrittenFile>> folder : byFolder.entrySet()) {
            Path directory = FileSystems.path(root + folder.getKey());
            if (target.append() && fileSystem.exists(directory)) {
                stageFiles(directory, folder.getValue());
            } else {
                stageDirectory(directory, Map.of("", folder.getValue()));
            }
        }
        if (!fileSystem.exists(new Path(root, SUCCESS))) {
            stageEmptyFile(new Path(root, SUCCESS));
        }
    }

    private void stageFiles(Path directory, List<WrittenFile> files) throws IOException {
        if (receipt.isPresent()) {
            stageEmptyFile(new Path(directory, receipt.get()));
        }
        Set<String> taken = Stream.of(fileSystem.listStatus(directory))
                .map(entry -> entry.getPath().getName())
                .collect(Collectors.toSet());
        for (Map.Entry<String, Path> file : names(files, taken).entrySet()) {
            Path ready = nextName(".ready-");
            Renames.move(fileSystem, file.getValue(), ready);
            renames.add(ready, new Path(directory, file.getKey()));
        }
    }

    /** Returns what will take the place of {@code directory}. */
    private Path stageDirectory(Path directory, Map<String, List<WrittenFile>> byFolder) throws IOException {
        Path ready = nextName(".ready-");
        makeDirectory(ready);
        for (Map.Entry<String, List<WrittenFile>> folder : byFolder.entrySet()) {
            Path inner = FileSystems.path(ready + folder.getKey());
            makeDirectory(inner);
            if (receipt.isPresent()) {
                fileSystem.create(new Path(inner, receipt.get()), false).close();
            }
            for (Map.Entry<String, Path> file :
                    names(folder.getValue(), Set.of()).entrySet()) {
                Renames.move(fileSystem, file.getValue(), new Path(inner, file.getKey()));
            }
        }
        if (fileSystem.exists(directory)) {
            fileSystem.setPermission(ready, fileSystem.getFileStatus(directory).getPermission());
            renames.add(directory, nextName(".replaced-"));
        } else {
            makeParents(directory);
        }
        renames.add(ready, directory);
        return ready;
    }

    private Map<String, Path> names(List<WrittenFile> files, Set<String> taken) {
        Map<String, Path> named = new LinkedHashMap<>();
        for (WrittenFile file : files) {
            int number = target.layout() == null ? named.size() : file.bucket();
            int copy = 0;
            while (taken.contains(BucketNames.fileName(target.layout(), number, copy))
                    || named.containsKey(BucketNames.fileName(target.layout(), number, copy))) {
                copy++;
            }
            named.put(BucketNames.fileName(target.layout(), number, copy), FileSystems.path(file.path()));
        }
        return named;
    }

    private void addMarkers(Path ready, boolean empty) throws IOException {
        if (empty && target.format().format() == Table.Format.ORC) {
            TableWriter.writeEmpty(target.format(), new Path(ready, SCHEMA_FILE), fileSystem);
        }
        if (fileSystem.exists(new Path(root, TableDirectories.MANAGED))) {
            fileSystem.create(new Path(ready, TableDirectories.MANAGED), false).close();
        }
        fileSystem.create(new Path(ready, SUCCESS), false).close();
    }

    private void commit(Turn turn) throws IOException {
        holdsOnlyCopy = true;
        try {
            renames.apply(requireNonNull(lease));
        } catch (IOException failure) {
            turn.leaveFlag();
            takeBack();
            throw failure;
        }
        holdsOnlyCopy = false;
    }

    private void takeBack() throws IOException {
        // A run that took this one for dead undoes the renames itself, and may have published since.
        if (!requireNonNull(lease).isHeld()) {
            holdsOnlyCopy = false;
            return;
        }
        try (Repeater unused = flag.keepAlive()) {
            renames.undo();
        } catch (IOException failure) {
            flag.abandon();
            throw failure;
        }
        // The undoing may have seen nothing left to do only because the directory was seized meanwhile.
        if (requireNonNull(lease).isHeld()) {
            flag.lower();
        }
        holdsOnlyCopy = false;
    }

    private void makeParents(Path path) throws IOException {
        Path parent = path.getParent();
        if (!fileSystem.exists(parent)) {
            makeParents(parent);
            makeDirectory(parent);
            createdParents.add(parent);
        }
    }

    private void makeDirectory(Path directory) throws IOException {
        if (!fileSystem.mkdirs(directory)) {
            throw new IOException("Cannot create " + directory);
        }
    }

    private Path nextName(String prefix) {
        return new Path(staging.path(), prefix + stagedNames++);
    }

    /** Removes what is left. Called from a shutdown hook, it waits for a {@link #publish} that is under way. */
    @Override
    public synchronized void close() {
        if (lease != null) {
            lease.close();
        }
        if (holdsOnlyCopy) {
            return;
        }
        staging.remove();
        for (int index = createdParents.size() - 1; index >= 0; index--) {
            try {
                fileSystem.delete(createdParents.get(index), false);
            } catch (IOException inUse) {
                // Someone else has put files there, so it stays.
            }
        }
        createdParents.clear();
    }
}
