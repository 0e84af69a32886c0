package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.Lease;
import dev.tenon.fs.Repeater;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Tells a writer that is at work from one that died at it, by a file that it keeps touching. */
final class Silence {
    /** A writer that has not touched its file for this long is taken to be dead. */
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration POLL = Duration.ofMillis(100);

    /** So that a process that may not undo a dead writer's work waits for it only once. */
    private static final Map<Path, Long> SILENT_SINCE = new ConcurrentHashMap<>();

    @FunctionalInterface
    interface Condition {
        boolean holds() throws IOException;
    }

    private Silence() {}

    static Repeater breakWith(Repeater.Sign sign) {
        return new Repeater(LIMIT.dividedBy(5), sign);
    }

    /** Waits while the work goes on. Returns true if the file fell silent meanwhile, and false if the work ended. */
    static boolean await(FileSystem fileSystem, Path file, Condition goesOn) throws IOException {
        long start = System.nanoTime();
        long touched = -1;
        // Looks are counted, not seconds: while the file system stands still, the writer cannot give a sign either.
        for (long quietLooks = 0; goesOn.holds(); pause(POLL.toMillis())) {
            long modified = Directories.status(fileSystem, file)
                    .map(FileStatus::getModificationTime)
                    .orElse(Long.MAX_VALUE);
            quietLooks = modified == touched ? quietLooks + 1 : 0;
            touched = modified;
            // The clocks of two machines may differ, though hardly by a lease's term.
            if (System.currentTimeMillis() - modified > Lease.TERM.toMillis()) {
                return true;
            }
            if (quietLooks >= LIMIT.dividedBy(POLL) || Long.valueOf(modified).equals(SILENT_SINCE.get(file))) {
                SILENT_SINCE.put(file, modified);
                return true;
            }
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IOException("Waited " + PATIENCE.toMinutes() + " minutes for the writer of " + file
                        + " to finish publishing");
            }
        }
        return false;
    }

    static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for another writer");
        }
    }
}
