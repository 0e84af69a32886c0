package dev.tenon.coordinator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Counts each host's failures in a row. A fault that shows everywhere is not the hosts', so at most a third of them are avoided, and
 * never the only one.
 */
final class FailingHosts {
    /** Fewer than a task's attempts, so that one bad host cannot use them all up. */
    private static final int FAILURES_TO_AVOID = 3;

    private final Map<String, Integer> failures = new HashMap<>();
    private final Set<String> avoided = new HashSet<>();

    void add(String host) {
        failures.putIfAbsent(host, 0);
    }

    void credit(String host) {
        failures.put(host, 0);
    }

    /** Returns whether the host is to be avoided. */
    boolean blame(String host) {
        return failures.merge(host, 1, Integer::sum) >= FAILURES_TO_AVOID ? condemn(host) : avoided.contains(host);
    }

    /** For a host that is known to be bad. Returns whether it is to be avoided. */
    boolean condemn(String host) {
        if (avoided.size() < (failures.size() + 1) / 3) {
            avoided.add(host);
        }
        return avoided.contains(host);
    }
}
