package dev.tenon.storage.table;

import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/** The names of what lies in a table besides its rows. Hive and Spark skip them all. */
public final class Names {
    /** Stands in for the files of a result without rows, if they would have described themselves, so that {@code --table} still finds its columns. */
    public static final String SCHEMA = "_SCHEMA";

    /** Marks a directory that Tenon made for a managed table. */
    public static final String MANAGED = "_TENON_MANAGED";

    public static final String SUCCESS = "_SUCCESS";

    /** Starts the name of a folder of old files that could neither be put back nor go to the Trash. */
    public static final String SET_ASIDE = ".tenon-old-";

    /** Starts the name of a folder of old files that belong to the table if another program appended, but not if it overwrote. */
    public static final String UNCLEAR = ".tenon-unclear-";

    /** The number is the version of the format of everything in a staging directory, and of the marks. */
    private static final String STAGING_PREFIX = ".tenon-2-";

    public static final Pattern STAGING = Pattern.compile(Pattern.quote(STAGING_PREFIX) + "[-\\p{XDigit}]{36}");

    private Names() {}

    public static String newStaging() {
        return STAGING_PREFIX + UUID.randomUUID();
    }

    public static boolean isStaging(FileStatus entry) {
        return entry.isDirectory() && STAGING.matcher(of(entry)).matches();
    }

    /** Whether a query skips it. The name of a partition column may start with an underscore. */
    public static boolean isHidden(FileStatus entry) {
        return isHidden(of(entry), entry.isDirectory());
    }

    public static boolean isHidden(String name, boolean ofFolder) {
        return name.startsWith(".") || (name.startsWith("_") && !(ofFolder && name.contains("=")));
    }

    public static boolean holdsRows(FileStatus entry) {
        return !entry.isDirectory() && !isHidden(entry) && entry.getLen() > 0;
    }

    /** An overwrite spares the work of other running programs, the Trash of an encryption zone, and what belongs to a local disk. */
    public static boolean isSparedFolder(String name) {
        return name.startsWith(".") || name.equals("_temporary") || name.equals("lost+found");
    }

    public static String of(FileStatus entry) {
        return entry.getPath().getName();
    }
}
