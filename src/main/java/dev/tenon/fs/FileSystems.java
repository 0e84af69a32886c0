package dev.tenon.fs;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.net.URI;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/**
 * The way from a name to a file. A <em>qualified</em> name is {@link Path#toString} of a path with its scheme: plain
 * text, in which nothing is escaped.
 */
public final class FileSystems {
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

    private static final int EMPTY_FILE_BUFFER_BYTES = 512;

    private FileSystems() {}

    /** Hadoop's configuration, from the class path, tuned for writing many short-lived files. */
    public static Configuration newConfiguration() {
        Configuration configuration = new Configuration();
        // Closing a file often outruns the DataNode's report to the NameNode, and HDFS would then sleep for 400 ms.
        // The pauses double, so these add up to three minutes.
        configuration.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
        configuration.setInt("dfs.client.block.write.locateFollowingBlock.retries", 16);
        return configuration;
    }

    /** Whether somebody has set it, and Hadoop does not merely assume it. */
    public static boolean isChosen(Configuration hadoop, String name) {
        String[] sources = hadoop.getPropertySources(name);
        return hadoop.getRaw(name) != null
                && (sources == null || !sources[sources.length - 1].endsWith("-default.xml"));
    }

    /** Adds which file systems are known to exist, and so are worth waiting for. */
    public static void passOnKnown(Configuration forContainers) {
        NameNodes.passOn(forContainers);
    }

    /** The result is shared, and must not be closed. */
    public static FileSystem of(Path path, Configuration configuration) {
        URI uri = path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
        try {
            return LocalFiles.SCHEME.equals(uri.getScheme())
                    ? LocalFiles.instance(configuration)
                    : FileSystem.get(uri, NameNodes.prepare(uri, configuration));
        } catch (UnsupportedFileSystemException | IllegalArgumentException unknown) {
            throw badPath(path.toString(), unknown);
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot reach the file system of " + path + ": " + TenonException.firstLine(failure), failure);
        }
    }

    /** False if the class path lacks the file system of a location, which other programs may well have. */
    public static boolean isKnown(String location, Configuration configuration) {
        try {
            String scheme = path(location).toUri().getScheme();
            return scheme == null
                    || scheme.equals(LocalFiles.SCHEME)
                    || FileSystem.getFileSystemClass(scheme, configuration) != null;
        } catch (IOException | RuntimeException unknown) {
            return false;
        }
    }

    /** Completes a path from the default file system and its working directory. */
    public static String qualify(String userPath, Configuration configuration) {
        try {
            // Hadoop would take all that comes before the colon of "logs-12:30" for a scheme.
            boolean hasScheme = SCHEME.matcher(userPath).lookingAt();
            Path path = hasScheme || userPath.startsWith("/") ? new Path(userPath) : new Path(null, null, userPath);
            return of(path, configuration).makeQualified(path).toString();
        } catch (IllegalArgumentException malformed) {
            throw badPath(userPath, malformed);
        }
    }

    /** Takes a path without a scheme to be on this machine, whatever the default file system is. */
    public static String qualifyLocal(String userPath, Configuration configuration) {
        boolean asGiven = userPath.isEmpty() || SCHEME.matcher(userPath).lookingAt();
        return qualify(
                asGiven
                        ? userPath
                        : LocalFiles.SCHEME + ":"
                                + java.nio.file.Path.of(userPath).toAbsolutePath(),
                configuration);
    }

    public static Path path(String qualified) {
        return new Path(qualified);
    }

    /** Unlike {@code new Path(directory, name)}, this takes a name with a colon in it. */
    public static Path child(Path directory, String name) {
        return new Path(directory, new Path(null, null, name));
    }

    /** Writes an empty file, but never its directory: one that another run has moved away must stay away. */
    public static void writeEmpty(FileSystem fileSystem, Path file) throws IOException {
        fileSystem
                .createNonRecursive(
                        file,
                        true,
                        EMPTY_FILE_BUFFER_BYTES,
                        fileSystem.getDefaultReplication(file),
                        fileSystem.getDefaultBlockSize(file),
                        null)
                .close();
    }

    private static TenonException badPath(String path, Exception cause) {
        return new TenonException(
                TenonException.Category.USAGE,
                "Cannot use the path '" + path + "': " + TenonException.firstLine(cause)
                        + ". Give one such as /data/events, file:///data/events or hdfs://namenode/data/events.",
                cause);
    }
}
