package dev.tenon.coordinator;

import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.TaskResult;

/** Something that happened to a job. Events that come late, twice or about strangers are harmless. */
public sealed interface Event {
    /**
     * A worker is ready for tasks. Its number is never used again, and its size is what was really granted.
     *
     * @param name what users know it by
     * @param logs the address of its log, or empty
     */
    record WorkerJoined(int worker, String host, WorkerSize size, String name, String logs) implements Event {
        public WorkerJoined(int worker, String host, WorkerSize size) {
            this(worker, host, size, host, "");
        }
    }

    /**
     * A worker is gone, and its attempts with it. Its shuffle outputs are not.
     *
     * @param blameless whether it was released, preempted or is replaced by a larger one, so that its tasks are not at fault
     */
    record WorkerLost(int worker, String reason, boolean blameless) implements Event {}

    record AttemptSucceeded(int attempt, TaskResult result) implements Event {}

    /** Also ends a cancelled attempt: its slot is taken until it is heard of. */
    record AttemptFailed(int attempt, Failure failure) implements Event {}

    /** Its worker has stopped it, through no fault of the task or the host. */
    record AttemptGivenUp(int attempt, String reason) implements Event {}

    /** A worker is to finish its attempts, and get no more. */
    record WorkerDraining(int worker) implements Event {}

    /** The job has been running for this long. A coordinator that is never told the time starts no twins. */
    record Tick(long millis) implements Event {}

    /** A host is known to run containers, and so could stand in for one that keeps failing. */
    record HostSeen(String host) implements Event {}

    /** A container ended before its worker was ready. */
    record StartFailed(String host) implements Event {}

    /** YARN has given up a node. Its shuffle outputs may yet be served, so nothing is redone until one is missed. */
    record NodeLost(String host) implements Event {}
}
