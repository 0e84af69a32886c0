package dev.tenon.yarn.worker;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Settings;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/**
 * Notices when a worker's attempts all wait for something that does not come, such as a dead disk. They are judged
 * together, since one may rightly wait while another builds the table that they share.
 */
final class StallWatch {
    /** A thread that only polls uses less than one part in this many of a processor. */
    static final int IDLE_SHARE = 1000;

    private Set<Thread> watched = Set.of();
    private long since;
    private long workThen;

    /** Says what they wait for, once they have done nothing for {@code limit}. A limit of zero is none. */
    Optional<String> check(Collection<Thread> attempts, Duration limit) {
        Set<Thread> threads = Set.copyOf(attempts);
        if (limit.isZero() || threads.isEmpty()) {
            watched = Set.of();
            return Optional.empty();
        }
        ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
        long work = threads.stream()
                .mapToLong(thread -> clocks.getThreadCpuTime(thread.getId()))
                .sum();
        if (!threads.equals(watched) || Math.abs(work - workThen) > limit.toNanos() / IDLE_SHARE) {
            watched = threads;
            since = System.nanoTime();
            workThen = work;
        }
        if (System.nanoTime() - since < limit.toNanos()) {
            return Optional.empty();
        }
        return Optional.of("Its tasks did nothing for " + limit.toMillis() + " ms ("
                + Settings.TASK_TIMEOUT_MILLIS.name() + "), waiting in "
                + threads.stream().map(StallWatch::place).distinct().collect(joining(" and ")));
    }

    /** The innermost call that is not the JDK's. */
    private static String place(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .findFirst()
                .orElse(thread.getName());
    }
}
