package dev.tenon.bridge;

import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Fetches each version of a file from a shared file system once, for as long as the process lasts. */
final class LocalCopies {
    private record Version(String location, long length, long modified) {}

    private static final Map<Version, Path> COPIES = new HashMap<>();

    private LocalCopies() {}

    /** Nothing if there is no such file. */
    static Optional<Path> of(String location, Configuration configuration) {
        org.apache.hadoop.fs.Path source = FileSystems.path(Libraries.qualify(location, configuration));
        if (source.toUri().getScheme().equals("file")) {
            return Optional.of(Path.of(source.toUri().getPath())).filter(Files::exists);
        }
        try {
            FileSystem files = FileSystems.of(source, configuration);
            return Optional.of(copy(files, files.getFileStatus(source)));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot fetch " + location + ": " + TenonException.firstLine(failure), failure);
        }
    }

    private static synchronized Path copy(FileSystem files, FileStatus file) throws IOException {
        Version version = new Version(file.getPath().toString(), file.getLen(), file.getModificationTime());
        Path copy = COPIES.get(version);
        if (copy == null) {
            Path folder = Files.createTempDirectory("tenon-added");
            copy = folder.resolve(file.getPath().getName());
            folder.toFile().deleteOnExit();
            copy.toFile().deleteOnExit();
            try (InputStream in = files.open(file.getPath())) {
                Files.copy(in, copy);
            }
            COPIES.put(version, copy);
        }
        return copy;
    }
}
