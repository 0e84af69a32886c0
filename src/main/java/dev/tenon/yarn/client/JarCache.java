package dev.tenon.yarn.client;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a jar, or the Java runtime, in the user's home directory, where Hive keeps its own, under a name that its content decides. Later
 * runs then upload nothing, and a NodeManager that has fetched it once keeps it.
 */
final class JarCache {
    private static final Logger LOG = LoggerFactory.getLogger(JarCache.class);
    private static final FsPermission OWNER_ONLY = new FsPermission("700");

    /** A name is handed out for this long. Its file is removed after three times that, when no application has it. */
    private static final Duration TERM = Duration.ofDays(30);

    private final FileSystem files;
    private final Path folder;
    private final Path cached;
    private final long length;

    JarCache(FileSystem files, Staging.Content content, String ending) throws IOException {
        this.files = files;
        CRC32C checksum = new CRC32C();
        try (FSDataOutputStream out =
                new FSDataOutputStream(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum), null)) {
            content.writeTo(out);
            length = out.getPos();
        }
        folder = new Path(files.getHomeDirectory(), ".tenon/jars");
        cached = new Path(
                folder,
                "tenon-" + length + "-" + Long.toHexString(checksum.getValue()) + "-"
                        + System.currentTimeMillis() / TERM.toMillis() + ending);
    }

    /** Containers run it as the user, so it counts only if nobody else can have written it. */
    Optional<FileStatus> find() {
        try {
            FileStatus status = files.getFileStatus(cached);
            return status.getLen() == length && isOwn(status) && isPrivate() ? Optional.of(status) : Optional.empty();
        } catch (IOException absent) {
            LOG.debug("There is no {}", cached, absent);
            return Optional.empty();
        }
    }

    /** Moves an uploaded jar here, and says where it is then. It stays where it was if the user has no usable home. */
    FileStatus adopt(FileStatus uploaded) throws IOException {
        try {
            if (!files.exists(files.getHomeDirectory()) || !files.mkdirs(folder, OWNER_ONLY) || !isPrivate()) {
                return uploaded;
            }
            for (FileStatus other : files.listStatus(folder)) {
                if (uploaded.getModificationTime() - other.getModificationTime() > 3 * TERM.toMillis()) {
                    files.delete(other.getPath(), false);
                }
            }
            if (!files.rename(uploaded.getPath(), cached)) {
                return uploaded;
            }
        } catch (IOException failure) {
            LOG.info("Cannot keep the jar in {}: {}", folder, TenonException.firstLine(failure));
            return uploaded;
        }
        return files.getFileStatus(cached);
    }

    private boolean isPrivate() throws IOException {
        FileStatus status = files.getFileStatus(folder);
        return isOwn(status) && status.getPermission().toShort() == OWNER_ONLY.toShort();
    }

    private static boolean isOwn(FileStatus status) {
        return status.getOwner().equals(Tokens.user().getShortUserName());
    }
}
