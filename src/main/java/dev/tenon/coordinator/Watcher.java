package dev.tenon.coordinator;

import dev.tenon.plan.job.JobProgress;

/** Hears of a job while it runs, on the thread that runs it. What it throws stops the job. */
public interface Watcher {
    /** Comes before any progress, if the job runs on YARN. */
    default void runsIn(String applicationId, String trackingUrl) {}

    default void progress(JobProgress progress) {}

    /** The job is about to fail, and came this far. */
    default void failed(JobRunner.Outcome soFar) {}
}
