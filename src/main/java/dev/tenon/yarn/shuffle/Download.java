package dev.tenon.yarn.shuffle;

import static java.util.Objects.requireNonNull;

import dev.tenon.operator.exchange.ShuffleStore;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One partition of some files of one node, as a stream of each segment in turn. Where a request fails, another goes on
 * from the same byte, because running a task again costs far more than asking again.
 */
final class Download extends InputStream {
    private static final int MOST_DENIALS = 4;

    private static final Duration BUSY_LIMIT = Duration.ofMinutes(5);
    private static final long SHORTEST_PAUSE_MILLIS = 125;
    private static final int MOST_DOUBLINGS = 3;

    @FunctionalInterface
    interface Requests {
        Fetch send(List<ShuffleFile> files) throws IOException;
    }

    private final List<ShuffleFile> files;
    private final Requests requests;
    private final Dialer dialer;
    /** Sent, and not yet listened to. */
    private @Nullable Fetch ahead;

    private @Nullable Fetch fetch;
    /** The file after the last that the request names. */
    private int requestEnd;
    /** One missing file fails a whole request, so after a denial the next is asked for alone, to blame the right one. */
    private boolean alone;

    private int file;
    private long length;
    private long position;
    private int failures;
    private int denials;
    private long failingSince;
    private Runnable beforeWaiting = () -> {};

    Download(List<ShuffleFile> files, Requests requests, Dialer dialer) {
        this.files = files;
        this.requests = requests;
        this.dialer = dialer;
    }

    /** Has the service find the files and fill the connection, while the reader is still busy with another node's. */
    void sendAhead() {
        try {
            ahead = isGone() ? null : requests.send(files);
        } catch (IOException failure) {
            // It is asked again in its turn.
            ahead = null;
        }
    }

    /** {@code later} is closed before any wait, since it holds a connection that others may be waiting for. */
    void handTo(ShuffleStore.SegmentReader reader, @Nullable Download later) throws IOException {
        beforeWaiting = later == null ? beforeWaiting : later::close;
        for (; file < files.size(); file++) {
            position = 0;
            try {
                reachPosition();
            } catch (IOException failure) {
                throw Thread.currentThread().isInterrupted()
                        ? failure
                        : new LostOutputException(files.get(file), failure);
            }
            reader.read(files.get(file), this, length);
            alone = false;
            failures = 0;
            denials = 0;
        }
    }

    private void reachPosition() throws IOException {
        while (true) {
            try {
                if (fetch == null || file == requestEnd) {
                    fetch = request();
                    fetch.awaitAnswer();
                }
                length = fetch.nextSegment(files.get(file));
                fetch.body().skipNBytes(position);
                return;
            } catch (IOException failure) {
                endure(failure);
            }
        }
    }

    private Fetch request() throws IOException {
        Fetch sent = ahead;
        ahead = null;
        close();
        requestEnd = alone ? file + 1 : files.size();
        return sent != null ? sent : requests.send(files.subList(file, requestEnd));
    }

    /** Pauses if there is hope, and otherwise throws the failure. */
    private void endure(IOException failure) throws IOException {
        close();
        beforeWaiting.run();
        failingSince = failures++ == 0 ? System.nanoTime() : failingSince;
        Duration failing = Duration.ofNanos(System.nanoTime() - failingSince);
        boolean hopeless;
        if (failure instanceof Fetch.Busy) {
            hopeless = failing.compareTo(BUSY_LIMIT) > 0;
        } else if (failure instanceof Fetch.Denied
                || failure instanceof SSLHandshakeException
                || failure instanceof SSLPeerUnverifiedException) {
            hopeless = alone && ++denials == MOST_DENIALS;
            alone = true;
        } else {
            hopeless = isGone() || dialer.givesUp(requireNonNull(files.get(0).node()), failing);
        }
        if (hopeless || Thread.currentThread().isInterrupted()) {
            throw failure;
        }
        // By chance, or else those that were turned away together would come back together.
        long pause = SHORTEST_PAUSE_MILLIS << Math.min(failures - 1, MOST_DOUBLINGS);
        try {
            Thread.sleep(pause / 2 + ThreadLocalRandom.current().nextLong(pause));
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The task was cancelled.");
        }
    }

    private boolean isGone() {
        return files.get(0).host().filter(dialer::isGone).isPresent();
    }

    @Override
    public int read(byte[] buffer, int offset, int count) throws IOException {
        if (count == 0 || position == length) {
            return count == 0 ? 0 : -1;
        }
        while (true) {
            if (fetch == null) {
                reachPosition();
                continue;
            }
            try {
                int done = fetch.body().read(buffer, offset, (int) Math.min(count, length - position));
                if (done < 0) {
                    throw new EOFException("the shuffle service has sent only part of it");
                }
                position += done;
                failures = 0;
                return done;
            } catch (IOException failure) {
                endure(failure);
            }
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() {
        IOUtils.cleanupWithLogger(null, ahead, fetch);
        ahead = null;
        fetch = null;
    }
}
