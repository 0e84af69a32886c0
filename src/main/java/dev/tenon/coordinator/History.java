package dev.tenon.coordinator;

import dev.tenon.plan.job.Profile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps where and when each attempt ran, and how it ended. */
final class History {
    private static final int MAX_FAILURE_LENGTH = 1000;

    private final Map<Integer, Profile.Container> containers = new LinkedHashMap<>();
    private final List<Profile.Span> ended = new ArrayList<>();
    private long now;

    void setClock(long millis) {
        now = millis;
    }

    void add(Event.WorkerJoined joined) {
        containers.putIfAbsent(joined.worker(), new Profile.Container(joined.worker(), joined.name(), joined.logs()));
    }

    void end(Attempt attempt, Profile.Fate fate) {
        ended.add(span(attempt, fate, ""));
    }

    void fail(Attempt attempt, String cause) {
        ended.add(span(attempt, Profile.Fate.FAILED, cause.substring(0, Math.min(cause.length(), MAX_FAILURE_LENGTH))));
    }

    List<Profile.Container> containers() {
        return List.copyOf(containers.values());
    }

    List<Profile.Span> attempts(List<Attempt> running) {
        return Stream.concat(ended.stream(), running.stream().map(attempt -> span(attempt, Profile.Fate.RUNNING, "")))
                .toList();
    }

    private Profile.Span span(Attempt attempt, Profile.Fate fate, String failure) {
        Task task = attempt.task();
        return new Profile.Span(
                task.stage().definition().id(),
                task.isFollowUp(),
                attempt.worker().number(),
                attempt.startMillis(),
                now,
                fate,
                failure);
    }
}
