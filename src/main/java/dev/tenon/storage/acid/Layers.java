package dev.tenon.storage.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Units;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * The files that a snapshot sees in one partition. They need no second look: a committed file never changes, and the statement's
 * transaction keeps Hive's cleaner from it.
 *
 * @param groups the files of each layer, in order of path
 */
public record Layers(Path root, boolean encrypted, List<Layers.Group> groups) {
    private static final String MARK = "_metadata_acid";
    private static final String SIDE_FILE = "_flush_length";

    /** Stands for the files that a partition had before it became transactional. */
    private static final Layer ORIGINALS = new Layer("", Layer.Kind.BASE, 0, 0, -1, 0);

    public record Group(Layer layer, List<DataFile> files) {}

    /** A folder that is missing is empty, as in Hive. Each file gets the {@code folders} that name the partition's values. */
    public static Layers in(Path root, List<String> folders, Horizon horizon, Configuration configuration)
            throws IOException {
        FileSystem fileSystem = FileSystems.of(root, configuration);
        Optional<FileStatus> top = Directories.status(fileSystem, root);
        if (top.isEmpty()) {
            return new Layers(root, false, List.of());
        }
        List<Layer> layers = new ArrayList<>();
        List<FileStatus> others = new ArrayList<>();
        Set<Layer> marked = new HashSet<>();
        for (FileStatus entry : entries(fileSystem, root)) {
            Optional<Layer> layer = Layer.parse(Names.of(entry)).filter(unused -> entry.isDirectory());
            layer.ifPresentOrElse(layers::add, () -> others.add(entry));
            if (layer.isPresent() && isMarkedAsCompacted(layer.get(), fileSystem, entry.getPath())) {
                marked.add(layer.get());
            }
        }
        Choice choice = Choice.among(layers, marked, horizon, root.toString());
        List<Layer> chosen = Stream.concat(
                        Stream.of(Objects.requireNonNullElse(choice.base(), ORIGINALS)), choice.deltas().stream())
                .toList();
        return new Layers(root, top.get().isEncrypted(), Parallel.map(chosen, layer -> {
            List<DataFile> files = new ArrayList<>();
            collect(
                    fileSystem,
                    layer,
                    layer.equals(ORIGINALS) ? others : entries(fileSystem, FileSystems.child(root, layer.name())),
                    folders,
                    files);
            files.sort(Comparator.comparing(DataFile::path));
            return new Group(layer, files);
        }));
    }

    private static List<FileStatus> entries(FileSystem fileSystem, Path folder) throws IOException {
        List<FileStatus> entries = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> found = fileSystem.listLocatedStatus(folder); found.hasNext(); ) {
            entries.add(found.next());
        }
        entries.removeIf(entry -> Names.isHidden(Names.of(entry), false));
        return entries;
    }

    /** Hive 4 also marks the base that TRUNCATE leaves, which is an overwrite. */
    private static boolean isMarkedAsCompacted(Layer layer, FileSystem fileSystem, Path folder) throws IOException {
        if (layer.kind() != Layer.Kind.BASE || layer.compaction() > 0) {
            return false;
        }
        try (InputStream mark = fileSystem.open(new Path(folder, MARK))) {
            return new String(mark.readNBytes((int) Units.KB), UTF_8)
                    .toLowerCase(Locale.ROOT)
                    .contains("\"compacted\"");
        } catch (FileNotFoundException unmarked) {
            return false;
        }
    }

    private static void collect(
            FileSystem fileSystem, Layer layer, List<FileStatus> entries, List<String> folders, List<DataFile> files)
            throws IOException {
        Set<String> names = entries.stream().map(Names::of).collect(Collectors.toSet());
        for (FileStatus entry : entries) {
            if (entry.isDirectory()) {
                collect(fileSystem, layer, entries(fileSystem, entry.getPath()), folders, files);
            } else if (!Names.of(entry).endsWith(SIDE_FILE)) {
                DataFile file = DataFile.of(entry, folders);
                if (layer.mayGrow() && names.contains(Names.of(entry) + SIDE_FILE)) {
                    // It has no time by which it could be known again.
                    file = new DataFile(
                            file.path(), flushedLength(fileSystem, entry.getPath()), 0, folders, file.blocks());
                }
                if (file.length() > 0) {
                    files.add(file);
                }
            }
        }
    }

    /** Each commit of a streaming client writes a footer, and then adds where that ends to the side file. */
    private static long flushedLength(FileSystem fileSystem, Path file) throws IOException {
        try (InputStream side = fileSystem.open(FileSystems.child(file.getParent(), file.getName() + SIDE_FILE))) {
            byte[] lengths = side.readAllBytes();
            int whole = lengths.length / Long.BYTES;
            return whole == 0 ? 0 : ByteBuffer.wrap(lengths).getLong((whole - 1) * Long.BYTES);
        } catch (FileNotFoundException completedMeanwhile) {
            return fileSystem.getFileStatus(file).getLen();
        }
    }

    public List<DataFile> files() {
        return groups.stream().flatMap(group -> group.files().stream()).toList();
    }
}
