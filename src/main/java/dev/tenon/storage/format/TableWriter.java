package dev.tenon.storage.format;

import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_DEFAULT;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_KEY;

import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes one file, which exists only if it has rows and {@link #finish} was called. */
public final class TableWriter implements BatchSink, Closeable {
    private final OutputFormat format;
    private final Path file;
    private final long memoryBytes;
    private final @Nullable LayoutStamp stamp;
    private final FileSystem fileSystem;
    private final Configuration configuration;
    private @Nullable FSDataOutputStream stream;
    private @Nullable FormatWriter writer;
    private boolean ended;

    private TableWriter(
            OutputFormat format,
            @Nullable LayoutStamp stamp,
            Path file,
            long memoryBytes,
            FileSystem fileSystem,
            Configuration configuration) {
        this.configuration = configuration;
        this.stamp = stamp;
        this.format = format;
        this.file = file;
        this.memoryBytes = memoryBytes;
        this.fileSystem = fileSystem;
    }

    /** Prepares to write to a qualified name that is not in use. */
    public static TableWriter open(
            OutputFormat format,
            @Nullable LayoutStamp stamp,
            String file,
            long memoryBytes,
            Configuration configuration) {
        Path path = FileSystems.path(file);
        return new TableWriter(format, stamp, path, memoryBytes, FileSystems.of(path, configuration), configuration);
    }

    /** Writes a file that has the format's columns and no rows. */
    public static void writeEmpty(OutputFormat format, Path file, FileSystem fileSystem) throws IOException {
        try (TableWriter empty = new TableWriter(format, null, file, Units.MB, fileSystem, fileSystem.getConf())) {
            empty.create();
            empty.finish();
        }
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (ended) {
            throw new IllegalStateException(file + " is closed");
        }
        if (batch.size() > 0) {
            (writer == null ? create() : writer).accept(batch);
        }
    }

    private FormatWriter create() throws IOException {
        stream = create(format, file, fileSystem);
        writer = format.fileFormat().writer(format, stamp, file, stream, memoryBytes, configuration);
        return writer;
    }

    private static FSDataOutputStream create(OutputFormat format, Path file, FileSystem fileSystem) throws IOException {
        return fileSystem.create(
                file,
                false,
                fileSystem.getConf().getInt(IO_FILE_BUFFER_SIZE_KEY, IO_FILE_BUFFER_SIZE_DEFAULT),
                fileSystem.getDefaultReplication(file),
                format.fileFormat().blockBytes(format).orElse(fileSystem.getDefaultBlockSize(file)));
    }

    /** What has reached the file so far. A format may hold back some rows. */
    public long length() {
        return stream == null || writer == null ? 0 : writer.length(stream);
    }

    /** Makes one file of several that were written in this format, without parsing their rows. Returns its length. */
    public static long concatenate(
            OutputFormat format, List<WrittenFile> parts, String file, Configuration configuration) throws IOException {
        Path path = FileSystems.path(file);
        try (FSDataOutputStream out = create(format, path, FileSystems.of(path, configuration))) {
            format.fileFormat().concatenate(format, parts, path, out, configuration);
            return out.getPos();
        }
    }

    /** Completes the file and returns its length: 0 if there were no rows, and so no file. */
    public long finish() throws IOException {
        if (ended) {
            throw new IllegalStateException(file + " is closed");
        }
        long bytes = 0;
        if (writer != null && stream != null) {
            writer.finish();
            stream.close();
            bytes = writer.length(stream);
        }
        ended = true;
        writer = null;
        stream = null;
        return bytes;
    }

    /** Removes the file unless it was finished. */
    @Override
    public void close() throws IOException {
        FSDataOutputStream unfinished = stream;
        FormatWriter abandoned = writer;
        ended = true;
        writer = null;
        stream = null;
        if (unfinished != null) {
            try (unfinished) {
                if (abandoned != null) {
                    abandoned.abandon();
                }
            } finally {
                fileSystem.delete(file, false);
            }
        }
    }
}
