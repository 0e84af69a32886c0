package dev.tenon.yarn.control;

import dev.tenon.coordinator.JobRunner;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.plan.task.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the master answers. */
public sealed interface Reply {
    Reply NOTHING = new Nothing();

    /** The request has arrived, and there is no news. */
    record Nothing() implements Reply {}

    /** The request could not be read, or its answer could not be written. */
    record Garbled(Failure failure) implements Reply {}

    /** The client's job goes on, without the hosts that have gone. */
    record JobRunning(JobProgress progress, List<String> goneHosts) implements Reply {}

    record JobSucceeded(JobRunner.Outcome outcome) implements Reply {}

    /** A job that could not be planned has no figures {@code soFar}. */
    record JobFailed(Failure failure, JobRunner.@Nullable Outcome soFar) implements Reply {}

    /** A worker is to start some attempts, then to interrupt others, and not to wait for the hosts that have gone. */
    record Orders(List<PackedSpec> launch, List<Integer> cancel, List<String> goneHosts) implements Reply {}

    /** A worker is to exit. */
    record Dismissed() implements Reply {}
}
