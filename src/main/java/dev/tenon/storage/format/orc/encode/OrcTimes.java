package dev.tenon.storage.format.orc.encode;

import dev.tenon.common.TenonException;

/** Timestamps as ORC's writers take them. */
public final class OrcTimes {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private OrcTimes() {}

    public static long millis(String column, long seconds, int nanos) {
        // The format rounds seconds towards zero, which loses the sign of these.
        if (seconds == -1 && nanos >= NANOS_PER_MILLI) {
            throw TenonException.data(
                    "Column " + column + " holds a time within the last second of 1969, which ORC would"
                            + " store as one second later. CAST the column to STRING.",
                    null);
        }
        return seconds * 1000 + nanos / NANOS_PER_MILLI;
    }
}
