package dev.tenon.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waiting for what must come, however slow the machine is. */
public final class Patience {
    /** Only a test that hangs gets near it. The property shortens the wait for one that is known to. */
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("patience.seconds", 300));

    private Patience() {}

    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("waiting until %s", what)
                    .isLessThan(LIMIT);
            Thread.sleep(20);
        }
    }
}
