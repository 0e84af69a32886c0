package dev.tenon.coordinator;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.planner.GroupTaskPlanner;
import dev.tenon.planner.Parallelism;
import dev.tenon.planner.WriteTaskPlanner;
import dev.tenon.storage.table.Chunk;
import dev.tenon.vector.Hashing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stage under way. Its tasks come in waves, each planned when the one before has finished: first those of its source, then,
 * for each broadcast whose own rows the join keeps, tasks that emit those that were left over.
 */
final class StageRun {
    private final Stage definition;
    private final Execution execution;
    private final StageOutput output;
    private final List<StageRun> inputs = new ArrayList<>();
    private final Deque<Supplier<List<Task>>> waves = new ArrayDeque<>();
    private final TaskQueue waiting = new TaskQueue();
    private final Map<RowsKey, BitSet> matches = new HashMap<>();
    private final Map<Task, Integer> numbers = new HashMap<>();
    private @Nullable ShuffleJoinRun shuffleJoin;
    private int tasks;
    private int wins;
    private int lostOutputs;
    private boolean finished;

    StageRun(Stage definition, Execution execution) {
        this.definition = definition;
        this.execution = execution;
        output = new StageOutput(definition.sink(), execution.job().settings());
        addSourceWaves(definition.source());
        for (int index = 0; index < definition.steps().size(); index++) {
            if (definition.steps().get(index) instanceof Step.Probe probe) {
                addLeftoverWave(probe, input(probe.stage()), index + 1);
            }
        }
        if (definition.sink() instanceof Sink.Write write) {
            waves.add(() ->
                    WriteTaskPlanner.merges(
                                    write.groups().destination(),
                                    output.writtenFiles(),
                                    execution.job().settings())
                            .stream()
                            .map(parts -> new Task(
                                    this,
                                    () -> new Work.MergeFiles(parts),
                                    definition.steps().size(),
                                    List.of(),
                                    0))
                            .toList());
        }
        advance();
    }

    private StageOutput input(StageId id) {
        StageRun input = execution.stage(id);
        inputs.add(input);
        return input.output;
    }

    private void addSourceWaves(Source source) {
        if (source instanceof Source.ShuffleJoin shuffled) {
            JoinSpec join = shuffled.join();
            StageId leftStage = StageId.shuffle(join.id(), Side.LEFT);
            HotKeys hotKeys = execution.hotKeys(
                    (Sink.Shuffle) execution.stage(leftStage).definition.sink());
            ShuffleJoinRun run = new ShuffleJoinRun(
                    this,
                    join,
                    execution.job(),
                    input(leftStage),
                    input(StageId.shuffle(join.id(), Side.RIGHT)),
                    hotKeys);
            waves.addAll(List.of(run::joinTasks, run::tileTasks, run::leftoverTasks));
            shuffleJoin = run;
        } else if (source instanceof Source.Scan scan) {
            waves.add(() -> scan.splits().stream()
                    .map(split ->
                            task(new Work.Scan(scan.scan(), split), split.get(0).hosts()))
                    .toList());
        } else if (source instanceof Source.Buckets buckets) {
            addBucketWave(buckets);
        } else if (source instanceof Source.FileRows rows) {
            addWritingWave(rows.groups(), input(rows.stage()));
        } else if (source instanceof Source.Groups groups) {
            addGroupsWave(groups.aggregate(), input(groups.stage()));
        } else if (source instanceof Source.Partitions partitions) {
            addPartitionsWave(input(partitions.stage()));
        } else if (source instanceof Source.Collected collected) {
            List<BlockRange> ranges = collected.stages().stream()
                    .flatMap(stage -> input(stage).rows().ranges().stream())
                    .toList();
            int useful = Parallelism.readTasks(
                    BlockRange.sizeOf(ranges),
                    execution.job().settings(),
                    execution.job().resources());
            int parts = collected.inOneTask() ? Math.min(1, useful) : useful;
            waves.add(() -> BlockRange.cut(ranges, parts).stream()
                    .map(part -> task(new Work.Read(part), List.of()))
                    .toList());
        } else {
            waves.add(() -> List.of(task(new Work.SingleRow(), List.of())));
        }
    }

    private void addGroupsWave(AggregateSpec aggregate, StageOutput rows) {
        List<Size> sizes = rows.partitionSizes();
        waves.add(() ->
                GroupTaskPlanner.plan(
                                aggregate,
                                sizes,
                                execution.job().settings(),
                                execution.job().resources())
                        .stream()
                        .map(partitions -> new Task(
                                this,
                                () -> new Work.AggregatePartitions(
                                        aggregate, rows.shuffleFiles(), partitions, sizes.size()),
                                0,
                                List.of(),
                                0))
                        .toList());
    }

    private void addPartitionsWave(StageOutput rows) {
        List<Size> sizes = rows.partitionSizes();
        waves.add(() -> IntStream.range(0, sizes.size())
                .filter(partition -> sizes.get(partition).rows() > 0)
                .mapToObj(partition -> new Task(
                        this,
                        () -> new Work.ReadPartition(new Work.PartitionFiles(partition, rows.shuffleFiles())),
                        0,
                        List.of(),
                        0))
                .toList());
    }

    private void addBucketWave(Source.Buckets source) {
        Map<Integer, StageOutput> shuffled = new HashMap<>();
        definition.after().stream()
                .filter(stage -> stage.role() == StageId.Role.BUCKET_SHUFFLE)
                .forEach(stage -> shuffled.put(stage.node(), input(stage)));
        Supplier<Map<Integer, List<ShuffleFile>>> files = () -> shuffled.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, partner -> partner.getValue().shuffleFiles()));
        waves.add(() -> source.tasks().stream()
                .map(task -> new Task(
                        this,
                        () -> new Work.JoinBucket(task, files.get()),
                        0,
                        task.stream().chunks().stream()
                                .findFirst()
                                .map(Chunk::hosts)
                                .orElse(List.of()),
                        0))
                .toList());
    }

    private void addWritingWave(FileGroups groups, StageOutput rows) {
        Job job = execution.job();
        waves.add(() ->
                WriteTaskPlanner.plan(
                                groups,
                                rows.partitionSizes(),
                                rows.shuffleFiles().size(),
                                job.settings(),
                                job.resources())
                        .stream()
                        .map(parts -> new Task(
                                this,
                                () -> new Work.SortPartitions(
                                        parts.stream().map(rows::filesOf).toList(), groups.writingOrder()),
                                0,
                                List.of(),
                                0))
                        .toList());
    }

    private Task task(Work work, List<String> hosts) {
        return new Task(this, () -> work, 0, hosts, 0);
    }

    private void addLeftoverWave(Step.Probe probe, StageOutput broadcast, int nextStep) {
        if (probe.join().type().needsMatches(probe.build())) {
            waves.add(() -> leftoverTasks(probe, broadcast, nextStep));
        }
    }

    /** The bitmap numbers the rows as a table loads them: those of shuffle files, which cannot be cut, and then the ranges. */
    private List<Task> leftoverTasks(Step.Probe probe, StageOutput broadcast, int nextStep) {
        BitSet matched = matches(RowsKey.broadcast(probe.join().id(), probe.build()));
        List<BlockRange> ranges = broadcast.rows().ranges();
        Size size = BlockRange.sizeOf(ranges);
        int first = (int) (broadcast.measurement().size().rows() - size.rows());
        List<Task> wave = new ArrayList<>();
        if (first > 0) {
            wave.add(leftoverTask(
                    probe, () -> new StoredRows(broadcast.shuffleFiles(), List.of()), matched.get(0, first), nextStep));
        }
        int parts = Parallelism.leftoverTasks(
                size, execution.job().settings(), execution.job().resources());
        for (List<BlockRange> part : BlockRange.cut(ranges, parts)) {
            int end = first + (int) BlockRange.sizeOf(part).rows();
            wave.add(leftoverTask(probe, () -> new StoredRows(List.of(), part), matched.get(first, end), nextStep));
            first = end;
        }
        return wave;
    }

    private Task leftoverTask(Step.Probe probe, Supplier<StoredRows> rows, BitSet matched, int nextStep) {
        Supplier<Work> work = () -> new Work.Leftovers(
                probe.join(), probe.build(), List.of(new Work.MatchedRows(rows.get(), matched.toLongArray())));
        return new Task(this, work, nextStep, List.of(), probe.join().id());
    }

    private void advance() {
        while (wins == tasks && !waves.isEmpty() && !output.hasEnoughRows()) {
            List<Task> wave = waves.remove().get();
            tasks += wave.size();
            wave.forEach(waiting::add);
            wave.forEach(output::expect);
            wave.forEach(task -> numbers.put(task, numbers.size()));
        }
        finished = wins == tasks || output.hasEnoughRows();
        if (finished) {
            waiting.clear();
            output.seal();
        }
    }

    /** Takes the result of a task's first success. */
    void addWinner(Task task, TaskResult result) {
        output.add(task, result.output());
        if (definition.sink() instanceof Sink.Shuffle shuffle) {
            execution.hotKeys(shuffle).addProducer(shuffle.side(), (TaskResult.Shuffled) result.output());
        }
        if (shuffleJoin != null) {
            shuffleJoin.add(result);
        }
        result.matches()
                .forEach((rows, words) ->
                        matches.computeIfAbsent(rows, unused -> new BitSet()).or(BitSet.valueOf(words)));
        wins++;
        advance();
    }

    /** Queues the producer of a lost file, if it is one of this stage's and is not being made again already. */
    Optional<Task> lose(ShuffleFile file) {
        Optional<Task> producer = output.lose(file);
        producer.ifPresent(task -> {
            lostOutputs++;
            waiting.add(task);
        });
        return producer;
    }

    void restore(Task task, TaskResult rerun) {
        output.replace(task, (TaskResult.Shuffled) rerun.output());
        lostOutputs--;
    }

    /** Tasks wait while an input is being made again, so that they never hold the slots that its producer needs. */
    boolean inputsAreWhole() {
        return inputs.stream().allMatch(input -> input.lostOutputs == 0);
    }

    /** The steps from {@code first} on, with random numbers that belong to the task and not to its attempt. */
    List<Step> stepsOf(Task task, int first) {
        return definition.steps().stream()
                .skip(first)
                .map(step -> step instanceof Step.Draw draw
                        ? new Step.Draw(Hashing.combine(Hashing.mix(draw.seed()), requireNonNull(numbers.get(task))))
                        : step)
                .toList();
    }

    TaskSpec.Diversion diversion() {
        return definition.sink() instanceof Sink.Shuffle shuffle
                ? execution.hotKeys(shuffle).diversion(tasks)
                : TaskSpec.Diversion.NONE;
    }

    BitSet matches(RowsKey rows) {
        return matches.getOrDefault(rows, new BitSet());
    }

    Stage definition() {
        return definition;
    }

    StageOutput output() {
        return output;
    }

    TaskQueue waiting() {
        return waiting;
    }

    Optional<ShuffleJoinRun> shuffleJoin() {
        return Optional.ofNullable(shuffleJoin);
    }

    int tasks() {
        return tasks;
    }

    int wins() {
        return wins;
    }

    boolean isFinished() {
        return finished;
    }

    float progress() {
        return finished ? 1 : (float) wins / (tasks + waves.size());
    }
}
