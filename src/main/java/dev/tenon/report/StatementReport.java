package dev.tenon.report;

import dev.tenon.coordinator.JobRunner;
import dev.tenon.plan.JobResult;
import org.jspecify.annotations.Nullable;

/**
 * One statement that ran a query.
 *
 * @param target the directory that it wrote, if it did not return rows
 * @param skippedRows the offset of its LIMIT
 */
public record StatementReport(
        String sql, boolean onYarn, @Nullable String target, long millis, JobRunner.Outcome outcome, long skippedRows) {
    public StatementReport(
            String sql, boolean onYarn, @Nullable String target, long millis, JobRunner.Outcome outcome) {
        this(sql, onYarn, target, millis, outcome, 0);
    }

    /** Returned or written. */
    public long rows() {
        return Math.max(0, result().rows() - skippedRows);
    }

    public JobResult result() {
        return outcome.result();
    }
}
