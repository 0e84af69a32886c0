package dev.tenon.common;

import java.util.Locale;

/** Sizes and counts as people read them. */
public final class Units {
    public static final long KB = 1024;
    public static final long MB = 1024 * KB;
    public static final long GB = 1024 * MB;

    private Units() {}

    public static String bytes(double bytes) {
        if (bytes < KB) {
            return Math.round(bytes) + " B";
        }
        if (bytes < MB) {
            return Math.round(bytes / KB) + " KB";
        }
        if (bytes < 10 * GB) {
            return (long) (bytes / MB) + " MB";
        }
        return String.format(Locale.ROOT, "%,.0f GB", bytes / GB);
    }

    /** Such as "40 ms", "3.2 s", "12 min 5 s" or "2 h 40 min". */
    public static String duration(long millis) {
        if (millis < 1000) {
            return millis + " ms";
        }
        if (millis >= 7_200_000) {
            return millis / 3_600_000 + " h " + millis / 60_000 % 60 + " min";
        }
        return millis < 120_000
                ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0)
                : millis / 60_000 + " min " + millis / 1000 % 60 + " s";
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    public static long divideRoundingUp(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
