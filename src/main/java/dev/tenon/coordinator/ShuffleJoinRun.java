package dev.tenon.coordinator;

import dev.tenon.plan.Size;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.planner.FollowUpPlanner;
import dev.tenon.planner.JoinTaskPlanner;
import dev.tenon.planner.Parallelism;
import java.util.List;
import java.util.stream.Stream;

/** The three waves of a shuffle join: join tasks, the follow-up's tiles, and the padding that had to wait for them. */
final class ShuffleJoinRun {
    private final StageRun stage;
    private final JoinSpec join;
    private final List<Step> steps;
    private final Job job;
    private final StageOutput left;
    private final StageOutput right;
    private final HotKeys hotKeys;
    private final long inputRows;
    private final int joinTasks;
    private final long line;
    private long outputRows;
    private List<List<FollowUpPlanner.Undecided>> undecided = List.of();

    ShuffleJoinRun(
            StageRun stage,
            JoinSpec join,
            List<Step> steps,
            Job job,
            StageOutput left,
            StageOutput right,
            HotKeys hotKeys) {
        this.stage = stage;
        this.join = join;
        this.steps = steps;
        this.job = job;
        this.left = left;
        this.right = right;
        this.hotKeys = hotKeys;
        inputRows =
                left.measurement().size().rows() + right.measurement().size().rows();
        long shuffledBytes = Stream.concat(left.partitionSizes().stream(), right.partitionSizes().stream())
                .mapToLong(Size::bytes)
                .sum();
        // A join multiplies its rows only where both sides have duplicates.
        double growth =
                Math.min(left.measurement().rowsPerKey(), right.measurement().rowsPerKey());
        joinTasks = Parallelism.joinTasks(shuffledBytes, growth, job.settings(), job.resources());
        line = Parallelism.line(join, inputRows, joinTasks, job.settings());
    }

    List<Task> joinTasks() {
        return JoinTaskPlanner.plan(
                        join.type(), left.partitionSizes(), right.partitionSizes(), hotKeys.freeze(line), joinTasks)
                .stream()
                .map(partitions -> new Task(
                        stage,
                        () -> new Work.JoinPartitions(
                                join, left.shuffleFiles(), right.shuffleFiles(), partitions, line),
                        steps,
                        List.of(),
                        0))
                .toList();
    }

    List<Task> tileTasks() {
        FollowUpPlanner.FollowUp followUp = FollowUpPlanner.plan(
                join,
                hotKeys.keyRows(),
                new FollowUpPlanner.Totals(inputRows, outputRows, joinTasks),
                job.settings(),
                job.resources());
        undecided = followUp.leftoverTasks();
        return followUp.tileTasks().stream()
                .map(tiles -> followUpTask(new Work.JoinTiles(join, tiles)))
                .toList();
    }

    List<Task> leftoverTasks() {
        return undecided.stream()
                .map(runs -> followUpTask(new Work.Leftovers(
                        join,
                        runs.get(0).key().side(),
                        runs.stream()
                                .map(run -> new Work.MatchedRows(
                                        new StoredRows(List.of(), run.ranges()),
                                        stage.matches(run.key()).toLongArray()))
                                .toList())))
                .toList();
    }

    private Task followUpTask(Work work) {
        return new Task(stage, () -> work, steps, List.of(), join.id());
    }

    /** Takes the result of any task of the stage. Those of other branches have no part in this join. */
    void add(TaskResult result) {
        for (TaskResult.JoinRows rows : result.joins()) {
            if (rows.join() == join.id()) {
                hotKeys.addJoinTask(result.spilled());
                outputRows += rows.rowsOut();
            }
        }
    }

    int joinId() {
        return join.id();
    }

    List<JobResult.HotKey> provenHotKeys() {
        if (line == TaskSpec.Diversion.NEVER) {
            return List.of();
        }
        double pairsLine = join.asksOnlyExistence()
                ? Double.POSITIVE_INFINITY
                : Math.max((double) line, Parallelism.quarterShare((double) outputRows, joinTasks));
        return hotKeys.provenHot(line, pairsLine);
    }
}
