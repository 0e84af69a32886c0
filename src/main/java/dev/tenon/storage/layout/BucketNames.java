package dev.tenon.storage.layout;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Bucket numbers in the names of files. */
public final class BucketNames {
    public static final int NONE = -1;

    private static final Pattern HIVE = Pattern.compile("(?:bucket_|(?=\\d+_\\d))(\\d{1,9})(_\\d.*)?");
    private static final Pattern SPARK = Pattern.compile(".*_(\\d{1,9})(\\..*)?");

    private BucketNames() {}

    /** The bucket that a file's name claims, or {@link #NONE}. */
    public static int bucketOf(Layout.Hash hash, String path) {
        Matcher name = (hash == Layout.Hash.SPARK ? SPARK : HIVE).matcher(path.substring(path.lastIndexOf('/') + 1));
        return name.matches() ? Integer.parseInt(name.group(1)) : NONE;
    }

    /** The name of a bucket's file that has {@code copy} others before it. Files without buckets are numbered as Hive's buckets are. */
    public static String fileName(@Nullable Layout layout, int bucket, int copy) {
        return layout != null && layout.hash() == Layout.Hash.SPARK
                ? String.format(Locale.ROOT, "part-%05d-tenon_%05d.c000", copy, bucket)
                : String.format(Locale.ROOT, "%06d_0", bucket) + (copy == 0 ? "" : "_copy_" + copy);
    }
}
