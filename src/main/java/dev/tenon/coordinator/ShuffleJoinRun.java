package dev.tenon.coordinator;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.Size;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.planner.tasks.FollowUpPlanner;
import dev.tenon.planner.tasks.JoinTaskPlanner;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.planner.tasks.RangeFollowUp;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The waves of a shuffle join: join tasks, the follow-up's tiles, and the padding that had to wait for them. In a range join, two
 * more come before the tiles, which sample the hot keys and store them again by range.
 */
final class ShuffleJoinRun {
    private final StageRun stage;
    private final JoinSpec join;
    private final List<Step> steps;
    private final Job job;
    private final StageOutput left;
    private final StageOutput right;
    private final HotKeys hotKeys;
    private final Size input;
    private final int joinTasks;
    private final Size line;
    private Size output = Size.ZERO;
    private @Nullable RangeFollowUp ranges;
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
        input = left.size().plus(right.size());
        long shuffledBytes = Stream.concat(left.partitionSizes().stream(), right.partitionSizes().stream())
                .mapToLong(Size::bytes)
                .sum();
        // A join multiplies its rows only where both sides have duplicates.
        double growth = join.hasRange()
                ? 1
                : Math.min(left.measurement().rowsPerKey(), right.measurement().rowsPerKey());
        joinTasks = Parallelism.joinTasks(shuffledBytes, growth, job.settings(), job.resources());
        line = Parallelism.line(join, input, joinTasks, job.settings());
    }

    List<Waves.Wave> waves() {
        return join.hasRange()
                ? List.of(
                        this::joinTasks, this::samplingTasks, this::groupingTasks, this::tileTasks, this::leftoverTasks)
                : List.of(this::joinTasks, this::tileTasks, this::leftoverTasks);
    }

    private List<Task> joinTasks() {
        return JoinTaskPlanner.plan(
                        join, left.partitionSizes(), right.partitionSizes(), hotKeys.freeze(line.rows()), joinTasks)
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

    private List<Task> samplingTasks() {
        ranges = new RangeFollowUp(join, hotKeys.keyRows(), job.settings(), job.resources());
        return ranges.parts().stream()
                .map(parts -> rowlessTask(new Work.SampleRanges(join, parts)))
                .toList();
    }

    private List<Task> groupingTasks() {
        RangeFollowUp planner = requireNonNull(ranges);
        return planner.parts().stream()
                .map(parts -> rowlessTask(new Work.GroupByRange(join, parts, planner.boundsFor(parts))))
                .toList();
    }

    private Task rowlessTask(Work work) {
        return new Task(stage, () -> work, List.of(), List.of(), join.id());
    }

    private List<Task> tileTasks() {
        RangeFollowUp.Rectangles rows =
                ranges == null ? new RangeFollowUp.Rectangles(hotKeys.keyRows(), List.of()) : ranges.rectangles();
        FollowUpPlanner.FollowUp followUp = FollowUpPlanner.plan(
                join,
                rows.keys(),
                rows.shared(),
                new FollowUpPlanner.Totals(input, output, joinTasks),
                job.settings(),
                job.resources());
        undecided = followUp.leftoverTasks();
        return followUp.tileTasks().stream()
                .map(tiles -> followUpTask(new Work.JoinTiles(join, tiles)))
                .toList();
    }

    private List<Task> leftoverTasks() {
        return undecided.stream()
                .map(runs -> followUpTask(new Work.Leftovers(
                        join,
                        runs.get(0).key().side(),
                        runs.stream()
                                .map(run -> new Work.MatchedRows(
                                        new StoredRows(List.of(), run.ranges()),
                                        stage.matches(run.key())
                                                .get(
                                                        Math.toIntExact(run.first()),
                                                        Math.toIntExact(run.first() + run.rows()))
                                                .toLongArray()))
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
                output = output.plus(rows.out());
            }
        }
        if (ranges != null) {
            result.findings().forEach(ranges::add);
        }
    }

    int joinId() {
        return join.id();
    }

    List<JobResult.HotKey> provenHotKeys() {
        if (line.rows() == TaskSpec.Diversion.NEVER) {
            return List.of();
        }
        // Where not every pair comes out, their number says nothing.
        Size outputLine = join.asksOnlyExistence() || join.hasRange()
                ? new Size(Long.MAX_VALUE, Long.MAX_VALUE)
                : new Size(
                        (long) Math.max(
                                (double) line.rows(), Parallelism.quarterShare((double) output.rows(), joinTasks)),
                        (long) Math.max(
                                (double) line.bytes(), Parallelism.quarterShare((double) output.bytes(), joinTasks)));
        return hotKeys.provenHot(line, outputLine);
    }
}
