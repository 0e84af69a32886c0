package dev.tenon.coordinator;

import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the winning attempts of one execution have found out about broadcasts and windows. */
final class Findings {
    private final boolean redacted;
    private final Map<Integer, List<Finding.SetAside>> setAside = new HashMap<>();
    /** By join and by run. */
    private final Map<Integer, Map<Long, Finding.BroadcastKey>> broadcastKeys = new HashMap<>();

    private final List<Finding.WindowKey> windowKeys = new ArrayList<>();

    /** If {@code redacted}, keys are reported by a number in the place of their text. */
    Findings(boolean redacted) {
        this.redacted = redacted;
    }

    void add(Finding finding) {
        if (finding instanceof Finding.SetAside rows) {
            setAside.computeIfAbsent(rows.join(), join -> new ArrayList<>()).add(rows);
        } else if (finding instanceof Finding.BroadcastKey key) {
            broadcastKeys
                    .computeIfAbsent(key.join(), join -> new TreeMap<>())
                    .merge(
                            key.run(),
                            key,
                            (one, other) -> new Finding.BroadcastKey(
                                    one.join(),
                                    one.run(),
                                    one.key(),
                                    one.buildRows(),
                                    one.probeRows() + other.probeRows()));
        } else if (finding instanceof Finding.WindowKey key) {
            windowKeys.add(key);
        }
    }

    List<Finding.SetAside> setAside(int join) {
        return setAside.getOrDefault(join, List.of());
    }

    /** If the join had a follow-up, the keys that made more pairs than {@code line}. */
    List<JobResult.HotKey> hotKeysOf(Step.Probe probe, double line) {
        int join = probe.join().id();
        if (setAside(join).isEmpty() || probe.join().nestedLoop()) {
            return List.of();
        }
        List<JobResult.HotKey> keys = new ArrayList<>();
        for (Finding.BroadcastKey key :
                broadcastKeys.getOrDefault(join, Map.of()).values()) {
            if ((double) key.buildRows() * key.probeRows() > line) {
                keys.add(new JobResult.HotKey(
                        shown(key.key(), keys.size()),
                        probe.build().of(key.buildRows(), key.probeRows()),
                        probe.build().of(key.probeRows(), key.buildRows()),
                        0));
            }
        }
        return HotKeys.heaviest(keys.stream());
    }

    List<JobResult.HotPartition> hotKeysOf(WindowSpec window) {
        List<JobResult.HotPartition> keys = new ArrayList<>();
        windowKeys.stream()
                .filter(key -> key.window() == window.number())
                .sorted(Comparator.comparingLong(Finding.WindowKey::rows).reversed())
                .limit(Finding.MOST_KEYS)
                .forEach(key -> keys.add(new JobResult.HotPartition(shown(key.key(), keys.size()), key.rows())));
        return keys;
    }

    private List<@Nullable String> shown(List<@Nullable String> key, int index) {
        return redacted ? Collections.nCopies(key.size(), "redacted " + (index + 1)) : key;
    }
}
