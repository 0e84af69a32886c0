package dev.tenon.storage.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;

/**
 * A file of a table, never of length 0.
 *
 * @param folders the names of those between the table's location and the file
 */
public record DataFile(String path, long length, long modified, List<String> folders, List<DataFile.Block> blocks) {
    private static final int MOST_HOSTS = 3;

    public record Block(long offset, long length, List<String> hosts) {}

    public static DataFile of(FileStatus file, List<String> folders) throws IOException {
        List<Block> blocks = new ArrayList<>();
        if (file instanceof LocatedFileStatus located) {
            for (BlockLocation block : located.getBlockLocations()) {
                blocks.add(new Block(block.getOffset(), block.getLength(), List.of(block.getHosts())));
            }
        }
        return new DataFile(file.getPath().toString(), file.getLen(), file.getModificationTime(), folders, blocks);
    }

    public FileIdentity identity() {
        return new FileIdentity(path, length, modified);
    }

    /** The same file, as if these folders led to the place from which it was listed. */
    public DataFile below(List<String> outer) {
        return new DataFile(
                path,
                length,
                modified,
                Stream.concat(outer.stream(), folders.stream()).toList(),
                blocks);
    }

    /** Those that hold most of a part of this file, best first. */
    public List<String> hostsOf(long offset, long size) {
        Map<String, Long> held = new TreeMap<>();
        for (Block block : blocks) {
            long overlap = Math.min(offset + size, block.offset() + block.length()) - Math.max(offset, block.offset());
            if (overlap > 0) {
                block.hosts().forEach(host -> held.merge(host, overlap, Long::sum));
            }
        }
        return held.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_HOSTS)
                .map(Map.Entry::getKey)
                .toList();
    }
}
