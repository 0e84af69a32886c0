package dev.tenon.storage;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.storage.publish.StagedOutput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * A file of a table, never of length 0.
 *
 * @param folders the names of those between the table's location and the file
 */
record DataFile(String path, long length, long modified, List<String> folders, List<DataFile.Block> blocks) {
    private static final Pattern ACID_FOLDER =
            Pattern.compile("(base_\\d{7,}|(delete_)?delta_\\d+_\\d+(_\\d+)?)(_v\\d+)?");
    private static final int MOST_HOSTS = 3;

    record Block(long offset, long length, List<String> hosts) {}

    private record Folder(Path path, List<String> names) {}

    private record Contents(List<Folder> folders, List<DataFile> files) {}

    /** Every visible file at any depth, in order of path. A folder is entered only if {@code wanted} accepts the names that lead to it. */
    static List<DataFile> under(
            String table, String location, Predicate<List<String>> wanted, Configuration configuration)
            throws IOException {
        Path root = FileSystems.path(location);
        FileSystem fileSystem = FileSystems.of(root, configuration);
        StagedOutput.settleWritersOf(fileSystem, root);
        boolean isDirectory;
        try {
            isDirectory = fileSystem.getFileStatus(root).isDirectory();
        } catch (FileNotFoundException missing) {
            throw TenonException.usage(
                    "Table " + table + " is said to be at " + location + ", which does not exist. Check the path.");
        }
        List<DataFile> files = new ArrayList<>();
        List<Folder> level = List.of(new Folder(root, List.of()));
        while (!level.isEmpty()) {
            List<Contents> found = Parallel.map(level, folder -> list(fileSystem, folder, isDirectory));
            found.forEach(contents -> files.addAll(contents.files()));
            level = found.stream()
                    .flatMap(contents -> contents.folders().stream())
                    .filter(folder -> wanted.test(folder.names()))
                    .toList();
        }
        files.sort(Comparator.comparing(DataFile::path));
        return files;
    }

    private static Contents list(FileSystem fileSystem, Folder folder, boolean isDirectory) throws IOException {
        if (isDirectory && ACID_FOLDER.matcher(folder.path().getName()).matches()) {
            throw Tables.transactional(folder.path().toString());
        }
        Contents contents = new Contents(new ArrayList<>(), new ArrayList<>());
        RemoteIterator<LocatedFileStatus> entries = fileSystem.listLocatedStatus(folder.path());
        while (entries.hasNext()) {
            LocatedFileStatus entry = entries.next();
            if (StagedOutput.settle(fileSystem, entry)) {
                return list(fileSystem, folder, isDirectory);
            }
            // A file that the user names is read whatever it is called.
            if (isDirectory && isHidden(entry)) {
                continue;
            }
            if (entry.isDirectory()) {
                List<String> names = new ArrayList<>(folder.names());
                names.add(entry.getPath().getName());
                contents.folders().add(new Folder(entry.getPath(), names));
            } else if (entry.getLen() > 0) {
                contents.files().add(of(entry, folder.names()));
            }
        }
        return contents;
    }

    /** The name of a partition column may start with an underscore. */
    private static boolean isHidden(LocatedFileStatus entry) {
        String name = entry.getPath().getName();
        return name.startsWith(".") || (name.startsWith("_") && !(entry.isDirectory() && name.contains("=")));
    }

    private static DataFile of(LocatedFileStatus file, List<String> folders) throws IOException {
        List<Block> blocks = new ArrayList<>();
        for (BlockLocation block : file.getBlockLocations()) {
            blocks.add(new Block(block.getOffset(), block.getLength(), List.of(block.getHosts())));
        }
        return new DataFile(file.getPath().toString(), file.getLen(), file.getModificationTime(), folders, blocks);
    }

    /** A part of this file, with the hosts that hold most of it. */
    Chunk chunk(long offset, long size, long rows, List<Literal> partitionValues) {
        Map<String, Long> held = new TreeMap<>();
        for (Block block : blocks) {
            long overlap = Math.min(offset + size, block.offset() + block.length()) - Math.max(offset, block.offset());
            if (overlap > 0) {
                block.hosts().forEach(host -> held.merge(host, overlap, Long::sum));
            }
        }
        List<String> hosts = held.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_HOSTS)
                .map(Map.Entry::getKey)
                .toList();
        return new Chunk(path, length, modified, offset, size, rows, hosts, partitionValues, 0, false);
    }
}
