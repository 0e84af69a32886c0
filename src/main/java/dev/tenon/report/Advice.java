package dev.tenon.report;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a user could change, where the figures show that it would matter. */
public final class Advice {
    /** What people write where they have no value. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)\\s*(|-|\\?|-1(\\.0*)?|0[-0.]*|-9{2,}|9{4,}|null|\\\\N|nan|nil|none|n/?a|unknown|undefined"
                    + "|(0001-01-01|1900-01-01|1970-01-01|9999-12-31)( 00:00:00)?)\\s*");

    private static final int TELLING_GROWTH = 10;
    private static final long TELLING_ROWS = 100_000;

    private Advice() {}

    /** Sentences, and usually none. */
    public static List<String> of(StatementReport statement) {
        List<String> advice = new ArrayList<>();
        List<JobResult.JoinSummary> joins = statement.result().joins();
        for (int index = 0; index < joins.size(); index++) {
            onPlaceholder(index + 1, joins.get(index)).ifPresent(advice::add);
            onGrowth(index + 1, joins.get(index)).ifPresent(advice::add);
        }
        onSpill(statement).ifPresent(advice::add);
        return advice;
    }

    private static Optional<String> onPlaceholder(int number, JobResult.JoinSummary join) {
        return join.hotKeys().stream()
                .filter(key -> key.key().stream()
                        .allMatch(value ->
                                value != null && PLACEHOLDER.matcher(value).matches()))
                .findFirst()
                .map(key -> "The hot key " + KeyText.of(key) + " of join " + number
                        + " looks like a placeholder. If it stands for no value," + " join on NULLIF(key, "
                        + KeyText.printable(key.key().get(0)) + "), since NULL matches nothing.");
    }

    /** A join without an equality is expected to multiply. */
    private static Optional<String> onGrowth(int number, JobResult.JoinSummary join) {
        if (Set.of("nested-loop", "range").contains(join.strategy())
                || join.rowsOut() < TELLING_ROWS
                || join.rowsOut() / TELLING_GROWTH < join.rowsIn()) {
            return Optional.empty();
        }
        return Optional.of("Join " + number + " made " + Units.count(join.rowsOut(), "row") + " out of "
                + Units.count(join.rowsIn(), "row")
                + ". If you did not mean that, look for a key column that the condition lacks, or for duplicates.");
    }

    private static Optional<String> onSpill(StatementReport statement) {
        if (statement.result().counters().localSpillBytes() == 0) {
            return Optional.empty();
        }
        WorkerSize worker = statement.result().worker();
        String remedy;
        if (!worker.budgetIsAThird()) {
            remedy = "unset " + Settings.HASH_TABLE_BUDGET.name();
        } else {
            remedy = "raise " + (statement.onYarn() ? Settings.CONTAINER_MB.name() : "TENON_HEAP") + " above "
                    + worker.memoryMb() + " MB, or lower " + Settings.CONTAINER_VCORES.name();
        }
        return Optional.of("With more memory for each task, less would go to disk: " + remedy + ".");
    }
}
