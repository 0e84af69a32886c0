package dev.tenon.plan.job;

import java.util.List;

/** How far a job has come, in few enough bytes to be sent every moment. */
public record JobProgress(int workers, List<StageFigures> stages, List<FoundKey> hotKeys) {
    /** Of a job that waits for its coordinator. */
    public static final JobProgress NONE = new JobProgress(0, List.of(), List.of());

    /** A hot key, with its rows so far. */
    public record FoundKey(int join, JobResult.HotKey key) {}
}
