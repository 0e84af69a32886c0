package dev.tenon.plan.job;

import dev.tenon.plan.Counters;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.storage.table.WrittenFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job produced. All figures come from winning attempts only.
 *
 * @param files the staged files to publish, if the job had a destination
 * @param blocks the rows, if it had none
 * @param worker the largest worker that ran a task, as it was really granted
 * @param failedAttempts those that failed or were lost and had to run again
 */
public record JobResult(
        long rows,
        List<WrittenFile> files,
        List<BlockRange> blocks,
        WorkerSize worker,
        Counters counters,
        int failedAttempts,
        List<JoinSummary> joins,
        List<WindowSummary> windows,
        List<StageSummary> stages,
        List<String> warnings,
        Profile profile) {
    /** What one join did. {@code hotKeys} are those that proved hot, heaviest first. */
    public record JoinSummary(String type, String strategy, String reason, List<HotKey> hotKeys, List<JoinTask> tasks) {
        public long rowsIn() {
            return tasks.stream().mapToLong(JoinTask::rowsIn).sum();
        }

        public long rowsOut() {
            return tasks.stream().mapToLong(JoinTask::rowsOut).sum();
        }
    }

    /**
     * A key that proved hot, with exact counts.
     *
     * @param key the text of each key column
     * @param shuffledRows how many of its rows passed through the shuffle before it was known to be hot
     */
    public record HotKey(List<@Nullable String> key, long leftRows, long rightRows, long shuffledRows) {}

    /** What one window met. {@code ranges} is the number of tasks that its hot partitions were cut over, or 0. */
    public record WindowSummary(List<String> partitionBy, List<HotPartition> hotKeys, int ranges) {}

    /** The text of each key column, and an exact count. */
    public record HotPartition(List<@Nullable String> key, long rows) {}

    public record StageSummary(String title, List<StageTask> tasks) {}

    public record StageTask(TaskResult.Traffic traffic, long millis) {}

    public record JoinTask(boolean followUp, long rowsIn, long rowsOut, long bytesIn, long bytesOut, long millis) {}
}
