package dev.tenon.coordinator;

import dev.tenon.plan.task.TaskSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A container as the coordinator sees it: slots, and a budget that the hash tables of all its attempts must share. */
final class Worker {
    private final Event.WorkerJoined identity;
    private final Map<Integer, Attempt> attempts = new LinkedHashMap<>();
    private boolean draining;

    Worker(Event.WorkerJoined identity) {
        this.identity = identity;
    }

    int number() {
        return identity.worker();
    }

    String host() {
        return identity.host();
    }

    void drain() {
        draining = true;
    }

    boolean hasFreeSlot() {
        return !draining && attempts.size() < identity.size().slots();
    }

    /** Tasks of one pipeline always fit together. Those of two stages or branches may each have been planned for the whole budget. */
    boolean hasRoomFor(Map<String, Long> broadcastBytes, TaskSpec.Memory memory) {
        Map<String, Long> tables = new HashMap<>(broadcastBytes);
        long shares = memory.hashTableBytes();
        for (Attempt attempt : attempts.values()) {
            tables.putAll(attempt.broadcastBytes());
            shares += attempt.spec().memory().hashTableBytes();
        }
        long total =
                shares + tables.values().stream().mapToLong(Long::longValue).sum();
        return attempts.isEmpty() || total <= identity.size().hashTableBudget();
    }

    void add(Attempt attempt) {
        attempts.put(attempt.spec().attempt(), attempt);
    }

    void remove(Attempt attempt) {
        attempts.remove(attempt.spec().attempt());
    }

    List<Attempt> attempts() {
        return List.copyOf(attempts.values());
    }
}
