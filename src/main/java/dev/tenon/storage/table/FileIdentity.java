package dev.tenon.storage.table;

import java.util.regex.Pattern;

/** What tells a file from a later one of the same name. */
public record FileIdentity(String path, long length, long modified) {
    private static final Pattern PUBLISHED_NAME = Pattern.compile("(\\d{6,}_\\d|part-\\d+-tenon_)[^/]*");
    private static final long SECOND_MILLIS = 1000;

    /** Whether Tenon or Hive could have named it. They never add to a file, but other programs, such as loggers, do. */
    public boolean hasPublishedName() {
        return PUBLISHED_NAME.matcher(path.substring(path.lastIndexOf('/') + 1)).matches();
    }

    /** Whether a file of this name, length and time still starts with the bytes that this one had. */
    public boolean livesOnIn(long laterLength, long laterModified) {
        // Object stores may give milliseconds in a listing, but only seconds for one file.
        boolean sameTime = laterModified == modified || laterModified == modified - modified % SECOND_MILLIS;
        return laterLength == length ? sameTime : laterLength > length && !hasPublishedName();
    }
}
