package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/** The names of what writers keep beside their targets. {@link StagedOutput} has a picture. */
final class Neighbours {
    static final String PREFIX = ".tenon-";
    static final String FLAG = ".publishing-1";
    static final String SEIZED = ".undoing-";

    private static final String RANDOM = "[-\\p{XDigit}]{36}";
    private static final String WRITER = Pattern.quote(PREFIX) + "\\p{XDigit}+-" + RANDOM;
    private static final Pattern STAGING_NAME = Pattern.compile(WRITER + "(" + Pattern.quote(SEIZED) + RANDOM + ")?");
    private static final Pattern FLAG_NAME = Pattern.compile(WRITER + Pattern.quote(FLAG));
    private static final int MOST_LISTINGS = 100;

    private Neighbours() {}

    /** A later release must find what a dead run of this one left, so the checksum is a standard one. */
    static String prefixOf(Path target) {
        CRC32C checksum = new CRC32C();
        checksum.update(target.getName().getBytes(UTF_8));
        return PREFIX + Long.toHexString(checksum.getValue()) + "-";
    }

    /** The entries whose names start with the prefix. */
    static List<FileStatus> in(FileSystem fileSystem, Path parent, String prefix) throws IOException {
        for (int tried = 1; ; tried++) {
            try {
                return List.of(
                        fileSystem.listStatus(parent, path -> path.getName().startsWith(prefix)));
            } catch (AccessControlException unseen) {
                return List.of();
            } catch (FileNotFoundException gone) {
                // On a local disk, an entry that goes meanwhile fails the listing, and must not hide the others.
                if (!fileSystem.exists(parent)) {
                    return List.of();
                }
                if (tried == MOST_LISTINGS) {
                    throw gone;
                }
            }
        }
    }

    static boolean isFlag(FileStatus entry) {
        String name = entry.getPath().getName();
        return name.endsWith(FLAG) && FLAG_NAME.matcher(name).matches();
    }

    static boolean isOwnStaging(FileStatus entry) throws IOException {
        return entry.isDirectory()
                && STAGING_NAME.matcher(entry.getPath().getName()).matches()
                && isOwn(entry);
    }

    static boolean isOwn(FileStatus entry) throws IOException {
        // A local file is the process's, whoever HADOOP_USER_NAME says that its user is.
        boolean local = "file".equals(entry.getPath().toUri().getScheme());
        return entry.getOwner().equals(UserGroupInformation.getCurrentUser().getShortUserName())
                || (local && entry.getOwner().equals(System.getProperty("user.name")));
    }
}
