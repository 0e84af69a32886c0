package dev.tenon.yarn.worker;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stops the attempts that were under way when a host went, and now do nothing. They are most likely in the middle of
 * reading from it or writing to it, and would wait for minutes. Their next attempts go around it.
 */
final class StrandedAttempts {
    private static final Duration IDLE = Duration.ofSeconds(1);

    private record Look(long nanos, long work) {}

    private final Map<Thread, Look> suspects = new ConcurrentHashMap<>();
    private final Set<Thread> stopped = ConcurrentHashMap.newKeySet();

    void suspect(Collection<Thread> attempts) {
        attempts.forEach(thread -> suspects.put(thread, look(thread)));
    }

    /** One that waits again while it cleans up is interrupted again. */
    void check() {
        suspects.forEach((thread, before) -> {
            Look now = look(thread);
            long elapsed = now.nanos - before.nanos;
            if (!thread.isAlive()) {
                suspects.remove(thread);
                stopped.remove(thread);
            } else if (elapsed >= IDLE.toNanos()) {
                if (now.work - before.work < elapsed / StallWatch.IDLE_SHARE) {
                    stopped.add(thread);
                    thread.interrupt();
                }
                suspects.put(thread, now);
            }
        });
    }

    boolean wasStopped(Thread attempt) {
        return stopped.contains(attempt);
    }

    private static Look look(Thread thread) {
        return new Look(System.nanoTime(), ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()));
    }
}
