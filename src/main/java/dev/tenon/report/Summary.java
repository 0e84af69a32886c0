package dev.tenon.report;

import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import dev.tenon.plan.job.JobResult;
import java.util.ArrayList;
import java.util.List;

/** The few lines that end a statement. */
public final class Summary {
    private static final int MAX_KEYS = 5;

    private Summary() {}

    public static String of(StatementReport statement) {
        JobResult result = statement.result();
        List<String> lines = new ArrayList<>();
        lines.add(headline(statement));
        for (int index = 0; index < result.joins().size(); index++) {
            describe(index + 1, result.joins().get(index), lines);
        }
        for (int index = 0; index < result.windows().size(); index++) {
            describe(index + 1, result.windows().get(index), lines);
        }
        if (result.counters().localSpillBytes() > 0) {
            lines.add("  " + Units.bytes((double) result.counters().localSpillBytes())
                    + " went to local disk, as hash tables had only "
                    + Units.bytes((double) result.worker().hashTableBudget()));
        }
        if (result.failedAttempts() > 0) {
            lines.add("  " + Units.count(result.failedAttempts(), "attempt") + " failed and ran again");
        }
        int twins = statement.outcome().placement().twins();
        if (twins > 0) {
            lines.add("  " + Units.count(twins, "slow attempt") + " got a twin on another worker");
        }
        statement.outcome().notes().forEach(note -> lines.add("  " + note));
        Advice.of(statement).forEach(advice -> lines.add("  Advice: " + advice));
        return String.join("\n", lines);
    }

    public static String headline(StatementReport statement) {
        return Units.count(statement.rows(), "row")
                + (statement.target() == null ? "" : " written to " + statement.target()) + " in "
                + Units.duration(statement.millis()) + ", " + place(statement);
    }

    public static String place(StatementReport statement) {
        if (!statement.onYarn()) {
            return "locally";
        }
        return "on YARN as " + statement.outcome().applicationId() + " with containers of "
                + statement.result().worker().memoryMb() + " MB";
    }

    private static void describe(int number, JobResult.WindowSummary window, List<String> lines) {
        List<JobResult.HotPartition> keys = window.hotKeys();
        if (keys.isEmpty() && window.ranges() == 0) {
            return;
        }
        lines.add("  window " + number
                + (window.partitionBy().isEmpty()
                        ? ""
                        : ", for each " + Spelling.quoted(String.join(", ", window.partitionBy())))
                + (window.ranges() == 0 ? "" : ": cut into ranges for " + Units.count(window.ranges(), "task")));
        keys.stream()
                .limit(MAX_KEYS)
                .forEach(key ->
                        lines.add("    hot key " + KeyText.of(key.key()) + ": " + Units.count(key.rows(), "row")));
        if (keys.size() > MAX_KEYS) {
            lines.add("    and more hot keys, which --report lists");
        }
    }

    private static void describe(int number, JobResult.JoinSummary join, List<String> lines) {
        lines.add("  join " + number + ": " + join.strategy() + " " + join.type() + " join, because " + join.reason());
        List<JobResult.HotKey> keys = join.hotKeys();
        for (JobResult.HotKey key : keys.subList(0, Math.min(MAX_KEYS, keys.size()))) {
            lines.add("    hot key " + KeyText.of(key) + ": " + Units.count(key.leftRows(), "row") + " on the left, "
                    + Units.count(key.rightRows(), "row") + " on the right");
        }
        if (keys.size() > MAX_KEYS) {
            lines.add("    and more hot keys, which --report lists");
        }
        long followUps =
                join.tasks().stream().filter(JobResult.JoinTask::followUp).count();
        if (!keys.isEmpty() && followUps > 0) {
            lines.add("    joined in a follow-up of " + Units.count(followUps, "task"));
        }
    }
}
