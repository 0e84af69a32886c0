package dev.tenon.fs;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Gives a sign of life on a file system at intervals, from a thread of its own, so that one that hangs delays no other. */
public final class Repeater implements AutoCloseable {
    /** A failure is logged, and the next one tried. */
    @FunctionalInterface
    public interface Sign {
        void give() throws IOException;
    }

    private final CountDownLatch closed = new CountDownLatch(1);

    public Repeater(Duration interval, Sign sign) {
        Thread thread = new Thread(() -> repeat(interval, sign), "tenon-sign-of-life");
        thread.setDaemon(true);
        thread.start();
    }

    private void repeat(Duration interval, Sign sign) {
        try {
            while (!closed.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                give(sign);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void give(Sign sign) {
        try {
            if (closed.getCount() > 0) {
                sign.give();
            }
        } catch (IOException failure) {
            LoggerFactory.getLogger(Repeater.class)
                    .warn("Cannot give a sign of life: {}", TenonException.firstLine(failure));
        }
    }

    /** No sign is under way, or given, after this. */
    @Override
    public synchronized void close() {
        closed.countDown();
    }
}
