package dev.tenon.coordinator;

import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.TaskSpec;

/** Something that the coordinator wants done. Nothing follows {@link Succeed} or {@link Fail}. */
public sealed interface Command {
    record Launch(int worker, TaskSpec spec) implements Command {}

    /** The attempt's result is no longer wanted. */
    record Cancel(int worker, int attempt) implements Command {}

    /** A host keeps failing: its workers are to be given up, and their replacements started elsewhere. */
    record Avoid(String host) implements Command {}

    record Succeed(JobResult result) implements Command {}

    record Fail(Failure failure) implements Command {}
}
