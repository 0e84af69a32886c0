package dev.tenon.planner;

import dev.tenon.common.Units;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.StageFigures;
import java.util.List;

/** What a finished job measured, in the words that EXPLAIN ANALYZE sets beside the plan. */
public record Actuals(List<StageFigures> stages, List<JobResult.JoinSummary> joins) {
    String ofStage(int number) {
        StageFigures stage = stages.get(number - 1);
        return Explain.describe(stage.output()) + " from " + Units.count(stage.tasksDone(), "task");
    }

    String ofJoin(int number) {
        JobResult.JoinSummary join = joins.get(number - 1);
        long followUps =
                join.tasks().stream().filter(JobResult.JoinTask::followUp).count();
        long largest = join.tasks().stream()
                .mapToLong(JobResult.JoinTask::rowsOut)
                .max()
                .orElse(0);
        return Units.count(join.rowsOut(), "row") + " out, at most " + Units.count(largest, "row") + " from one task"
                + (join.hotKeys().isEmpty()
                        ? ""
                        : "; " + Units.count(join.hotKeys().size(), "hot key") + " in a follow-up of "
                                + Units.count(followUps, "task"));
    }
}
