package dev.tenon.storage.publish;

import dev.tenon.storage.Lease;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Tells a writer that is at work from one that died at it, by a file that it keeps touching. */
final class Silence {
    /** A writer that has not touched its file for this long is taken to be dead. */
    static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration POLL = Duration.ofMillis(100);

    private Silence() {}

    /** Returns true when the file has fallen silent, and false when it has gone. */
    static boolean await(FileSystem fileSystem, Path file) throws IOException {
        long start = System.nanoTime();
        long touched = -1;
        try {
            // Looks are counted, not seconds: while the file system stands still, the writer cannot give a sign either.
            for (long quietLooks = 0; quietLooks < LIMIT.dividedBy(POLL); pause(POLL.toMillis())) {
                long modified = fileSystem.getFileStatus(file).getModificationTime();
                // The clocks of two machines may differ, though hardly by a lease's term.
                if (System.currentTimeMillis() - modified > Lease.TERM.toMillis()) {
                    break;
                }
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException("Waited " + PATIENCE.toMinutes() + " minutes for the writer of " + file
                            + " to finish publishing");
                }
                quietLooks = modified == touched ? quietLooks + 1 : 0;
                touched = modified;
            }
            return true;
        } catch (FileNotFoundException done) {
            return false;
        }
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
