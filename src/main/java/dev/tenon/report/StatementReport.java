package dev.tenon.report;

import dev.tenon.coordinator.JobRunner;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.Profile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement that ran a query.
 *
 * @param target the directory that it wrote, if it did not return rows
 * @param skippedRows the offset of its LIMIT
 * @param partitionsWritten their names, in alphabetical order
 */
public record StatementReport(
        String sql,
        boolean onYarn,
        @Nullable String target,
        long millis,
        JobRunner.Outcome outcome,
        long skippedRows,
        List<String> partitionsWritten) {
    public StatementReport(
            String sql, boolean onYarn, @Nullable String target, long millis, JobRunner.Outcome outcome) {
        this(sql, onYarn, target, millis, outcome, 0, List.of());
    }

    /** Returned or written. */
    public long rows() {
        return Math.max(0, result().rows() - skippedRows);
    }

    /** With its figures, but without the lists of its attempts and of what they wrote. */
    public StatementReport withoutAttempts() {
        JobResult result = result();
        Profile profile = result.profile();
        JobResult summary = new JobResult(
                result.rows(),
                List.of(),
                List.of(),
                result.worker(),
                result.counters(),
                result.failedAttempts(),
                result.joins(),
                result.windows(),
                result.stages(),
                result.warnings(),
                new Profile(profile.stages(), List.of(), List.of(), profile.plan()));
        return new StatementReport(
                sql,
                onYarn,
                target,
                millis,
                new JobRunner.Outcome(
                        summary,
                        outcome.applicationId(),
                        outcome.containersStarted(),
                        outcome.notes(),
                        outcome.placement(),
                        outcome.megabyteSeconds()),
                skippedRows,
                partitionsWritten);
    }

    public JobResult result() {
        return outcome.result();
    }
}
