package dev.tenon.operator.exchange;

import dev.tenon.fs.FileSystems;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;

/** Shuffle outputs as files in a directory: the offset at which each partition starts, the end, then the blocks. */
public final class FileShuffleStore implements ShuffleStore, Closeable {
    private final String directory;
    private final Configuration configuration;
    /** A task reads many partitions of each file, and each opening is a call to the NameNode. These hold no connection. */
    private final Map<ShuffleFile, FSDataInputStream> idle = new ConcurrentHashMap<>();

    public FileShuffleStore(String directory, Configuration configuration) {
        this.directory = directory;
        this.configuration = configuration;
    }

    @Override
    public ShuffleFile write(String name, List<List<byte[]>> partitions) throws IOException {
        ByteBuffer index = ByteBuffer.allocate((partitions.size() + 1) * Long.BYTES);
        long offset = index.capacity();
        for (List<byte[]> blocks : partitions) {
            index.putLong(offset);
            offset += blocks.stream().mapToLong(block -> block.length).sum();
        }
        index.putLong(offset);

        String path = directory + "/" + name;
        Path file = FileSystems.path(path);
        try (OutputStream out = FileSystems.of(file, configuration).create(file, false)) {
            out.write(index.array());
            for (List<byte[]> blocks : partitions) {
                for (byte[] block : blocks) {
                    out.write(block);
                }
            }
        } catch (IOException failure) {
            throw DiskFull.explain(failure, path);
        }
        return new ShuffleFile(path, null, partitions.size());
    }

    @Override
    public void read(List<ShuffleFile> files, int partition, SegmentReader reader) throws IOException {
        for (ShuffleFile file : files) {
            FSDataInputStream kept = idle.remove(file);
            FSDataInputStream in = kept == null ? open(file) : kept;
            boolean keeps = false;
            try {
                reader.read(file, in, seekToSegment(file, partition, in));
                if (partition < file.partitions() && in.hasCapability(StreamCapabilities.UNBUFFER)) {
                    in.unbuffer();
                    keeps = idle.putIfAbsent(file, in) == null;
                }
            } finally {
                if (!keeps) {
                    in.close();
                }
            }
        }
    }

    @Override
    public void close() {
        idle.values().forEach(IOUtils::closeStream);
        idle.clear();
    }

    private FSDataInputStream open(ShuffleFile file) throws LostOutputException {
        try {
            Path path = FileSystems.path(file.name());
            return FileSystems.of(path, configuration).open(path);
        } catch (IOException failure) {
            throw new LostOutputException(file, failure);
        }
    }

    /** Returns the segment's length. */
    private static long seekToSegment(ShuffleFile file, int partition, FSDataInputStream in)
            throws LostOutputException {
        boolean all = partition == file.partitions();
        try {
            in.seek(all ? 0 : (long) partition * Long.BYTES);
            long start = in.readLong();
            in.seek((all ? partition : partition + 1L) * Long.BYTES);
            long end = in.readLong();
            if (start <= (long) file.partitions() * Long.BYTES || end < start) {
                throw new IOException("its index is corrupt");
            }
            in.seek(start);
            return end - start;
        } catch (IOException failure) {
            throw new LostOutputException(file, failure);
        }
    }
}
