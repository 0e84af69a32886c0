package dev.tenon.coordinator;

import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One piece of a stage, and what must stay the same however many attempts it takes. */
final class Task {
    /** The choices of a winning attempt, which a rerun repeats, and the digest that it must then match. */
    record Win(TaskSpec.Diversion diversion, TaskSpec.Memory memory, long digest) {}

    private final StageRun stage;
    private final Supplier<Work> work;
    private final List<Step> steps;
    private final List<String> hosts;
    private final int followsUp;
    private @Nullable Win win;
    private int failures;
    private Set<String> failedHosts = Set.of();

    /**
     * Makes a task that has not run.
     *
     * @param work asked at each attempt, since shuffle files move when they are made again
     * @param steps those that its rows pass on their way to the stage's sink
     * @param followsUp the join whose follow-up it is part of, or 0
     */
    Task(StageRun stage, Supplier<Work> work, List<Step> steps, List<String> hosts, int followsUp) {
        this.stage = stage;
        this.work = work;
        this.steps = steps;
        this.hosts = hosts;
        this.followsUp = followsUp;
    }

    StageRun stage() {
        return stage;
    }

    Work work() {
        return work.get();
    }

    List<Step> steps() {
        return stage.seeded(this, steps);
    }

    /** Where its input is, best first. */
    List<String> hosts() {
        return hosts;
    }

    boolean isFollowUp() {
        return followsUp != 0;
    }

    boolean isFollowUpOf(int join) {
        return followsUp == join;
    }

    @Nullable
    Win win() {
        return win;
    }

    void won(TaskSpec spec, TaskResult result) {
        win = new Win(spec.diversion(), spec.memory(), result.digest());
    }

    /** Returns how many times it has now failed. */
    int fail() {
        return ++failures;
    }

    int failures() {
        return failures;
    }

    void failedOn(String host) {
        failedHosts = Stream.concat(failedHosts.stream(), Stream.of(host)).collect(Collectors.toSet());
    }

    /** A task stays away from the hosts where it has failed, as long as there are others. */
    boolean mayRunOn(String host, Set<String> allHosts) {
        return !failedHosts.contains(host) || failedHosts.containsAll(allHosts);
    }
}
