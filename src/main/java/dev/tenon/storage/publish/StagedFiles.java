package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.WrittenFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The files that wait in a staging directory, each of which is renamed once, straight to its place. */
final class StagedFiles {
    private final Staging staging;
    private final Map<String, FileStatus> written;
    private final Map<Path, FileStatus> markers = new ConcurrentHashMap<>();

    StagedFiles(Staging staging) throws IOException {
        this.staging = staging;
        written = Directories.entries(staging.fileSystem(), staging.attempts()).stream()
                .collect(Collectors.toMap(Names::of, file -> file));
    }

    FileStatus get(WrittenFile file) throws IOException {
        FileStatus status = written.get(FileSystems.path(file.path()).getName());
        if (status == null) {
            throw new FileNotFoundException(file.path() + " has gone");
        }
        return status;
    }

    /** Stages a file without rows, once for each destination. */
    FileStatus marker(Path destination, OutputFormat format) throws IOException {
        FileStatus status = markers.get(destination);
        if (status == null) {
            Path file = new Path(staging.attempts(), "marker-" + UUID.randomUUID());
            if (destination.getName().equals(Names.SCHEMA)) {
                TableWriter.writeEmpty(format, file, staging.fileSystem());
            } else {
                staging.fileSystem().create(file, false).close();
            }
            status = staging.fileSystem().getFileStatus(file);
            markers.put(destination, status);
        }
        return status;
    }
}
