package dev.tenon.plan.job;

import dev.tenon.plan.Size;
import dev.tenon.plan.stage.StageId;
import java.util.List;

/**
 * How far one stage has come.
 *
 * @param number as EXPLAIN gives it
 * @param after the numbers of the stages that it waits for
 * @param tasks those planned so far. A follow-up adds more
 * @param workers those on which its attempts run now
 * @param output of the tasks that are done. Rows written to files count with no bytes
 */
public record StageFigures(
        StageId id,
        int number,
        String title,
        List<Integer> after,
        boolean finished,
        int tasks,
        int tasksDone,
        int workers,
        Size output) {}
