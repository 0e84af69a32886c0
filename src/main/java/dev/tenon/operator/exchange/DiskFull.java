package dev.tenon.operator.exchange;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/** Tells a full disk, which no retry cures and the user must hear of, from other failures to write. */
public final class DiskFull {
    /** Java has no exception for a full local disk, and ends its message with the operating system's words. */
    private static final Pattern SYSTEM_WORDS =
            Pattern.compile("(^|: |\\()(No space left on device|(Disk q|Q)uota exceeded)\\)?$");

    private DiskFull() {}

    /** Throws if the disk that holds {@code file} is full, and otherwise returns the failure for the caller to throw. */
    public static IOException explain(IOException failure, String file) {
        if (isFull(failure)) {
            throw TenonException.resources(
                    "There is no room left in " + file.substring(0, file.lastIndexOf('/')) + " ("
                            + TenonException.firstLine(failure)
                            + "). Free some space there, or give hive.exec.scratchdir or the NodeManagers' local"
                            + " directories a larger disk.",
                    failure);
        }
        return failure;
    }

    private static boolean isFull(@Nullable Throwable failure) {
        if (failure == null) {
            return false;
        }
        // HDFS's quotas have an exception of their own, which may come wrapped or as the name in a remote one.
        String kind = failure instanceof RemoteException remote
                ? remote.getClassName()
                : failure.getClass().getName();
        return kind.endsWith("QuotaExceededException")
                || kind.endsWith("QuotaByStorageTypeExceededException")
                || SYSTEM_WORDS.matcher(String.valueOf(failure.getMessage())).find()
                || isFull(failure.getCause());
    }
}
