package dev.tenon.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The runs so far, by workload and contender. A contender that failed once on a workload has no runs of it. */
final class Figures {
    private record Key(Workload workload, Contender contender) {}

    private final Map<Key, List<Run>> runs = new HashMap<>();
    private final Set<Key> failures = new HashSet<>();

    void add(Workload workload, Contender contender, Run run) {
        runs.computeIfAbsent(new Key(workload, contender), key -> new ArrayList<>())
                .add(run);
    }

    void fail(Workload workload, Contender contender) {
        runs.remove(new Key(workload, contender));
        failures.add(new Key(workload, contender));
    }

    List<Run> runs(Workload workload, Contender contender) {
        return List.copyOf(runs.getOrDefault(new Key(workload, contender), List.of()));
    }

    boolean hasFailed(Workload workload, Contender contender) {
        return failures.contains(new Key(workload, contender));
    }

    boolean tookPart(Workload workload, Contender contender) {
        return hasFailed(workload, contender) || !runs(workload, contender).isEmpty();
    }

    boolean hasFailure() {
        return !failures.isEmpty();
    }
}
