package dev.tenon.coordinator;

import dev.tenon.common.Settings;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.WindowPiece;
import dev.tenon.plan.task.Work;
import dev.tenon.planner.tasks.GroupTaskPlanner;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.planner.tasks.PartitionShare;
import dev.tenon.planner.tasks.SetAsidePlanner;
import dev.tenon.planner.tasks.WriteTaskPlanner;
import dev.tenon.storage.table.Chunk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a stage into waves of tasks: first those of its source, then, for each broadcast, those that join the rows that were set
 * aside, and those that emit what is left over of the broadcast's own rows, if the join keeps them. The branches of a union go through their waves side by side.
 */
final class Waves {
    /** Asked for its tasks once all earlier waves have finished. */
    interface Wave {
        List<Task> tasks();
    }

    private final StageRun stage;
    private final Execution execution;
    private final Settings settings;
    private final Resources resources;

    Waves(StageRun stage, Execution execution) {
        this.stage = stage;
        this.execution = execution;
        settings = execution.job().settings();
        resources = execution.job().resources();
    }

    List<Wave> plan() {
        Stage definition = stage.definition();
        List<Wave> waves = of(definition.source(), definition.steps(), List.of());
        if (definition.sink() instanceof Sink.Write write) {
            waves.add(() ->
                    WriteTaskPlanner.merges(
                                    write.groups().destination(), stage.output().writtenFiles(), settings)
                            .stream()
                            .map(parts -> new Task(stage, () -> new Work.MergeFiles(parts), List.of(), List.of(), 0))
                            .toList());
        }
        return waves;
    }

    /** The {@code later} steps are those after a union. Their leftovers are known only once all its branches have run. */
    private List<Wave> of(Source source, List<Step> own, List<Step> later) {
        List<Step> steps = Stream.concat(own.stream(), later.stream()).toList();
        List<Wave> waves = new ArrayList<>(source.accept(new OfSource(steps)));
        for (int index = 0; index < own.size(); index++) {
            if (own.get(index) instanceof Step.Probe probe) {
                StageOutput broadcast = stage.input(probe.stage());
                List<Step> rest = steps.subList(index + 1, steps.size());
                waves.add(() -> setAsideTasks(probe, broadcast, rest));
                if (probe.join().type().needsMatches(probe.build())) {
                    waves.add(() -> leftoverTasks(probe, broadcast, rest));
                }
            }
        }
        return waves;
    }

    private final class OfSource implements Source.Visitor<List<Wave>> {
        private final List<Step> steps;

        OfSource(List<Step> steps) {
            this.steps = steps;
        }

        @Override
        public List<Wave> singleRow(Source.SingleRow row) {
            return List.of(() -> List.of(task(Work.SingleRow::new, List.of())));
        }

        @Override
        public List<Wave> scan(Source.Scan scan) {
            return List.of(() -> scan.splits().stream()
                    .map(split -> task(
                            () -> new Work.Scan(scan.scan(), split),
                            split.get(0).hosts()))
                    .toList());
        }

        @Override
        public List<Wave> buckets(Source.Buckets buckets) {
            Map<Integer, StageOutput> shuffled = new HashMap<>();
            for (Step step : steps) {
                if (step instanceof Step.BucketProbe probe) {
                    StageId partner = new StageId(probe.join().id(), StageId.Role.BUCKET_SHUFFLE);
                    if (stage.definition().after().contains(partner)) {
                        shuffled.put(partner.node(), stage.input(partner));
                    }
                }
            }
            Supplier<Map<Integer, List<ShuffleFile>>> files = () -> shuffled.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, partner -> partner.getValue().shuffleFiles()));
            return List.of(() -> buckets.tasks().stream()
                    .map(part -> task(
                            () -> new Work.JoinBucket(part, files.get()),
                            part.stream().chunks().stream()
                                    .findFirst()
                                    .map(Chunk::hosts)
                                    .orElse(List.of())))
                    .toList());
        }

        @Override
        public List<Wave> collected(Source.Collected collected) {
            List<BlockRange> ranges = stage.input(collected.stage()).rows().ranges();
            int useful = Parallelism.readTasks(BlockRange.sizeOf(ranges), settings, resources);
            int parts = collected.inOneTask() ? Math.min(1, useful) : useful;
            return List.of(() -> BlockRange.cut(ranges, parts).stream()
                    .map(part -> task(() -> new Work.Read(part), List.of()))
                    .toList());
        }

        @Override
        public List<Wave> partitions(Source.Partitions partitions) {
            StageOutput rows = stage.input(partitions.stage());
            List<Size> sizes = rows.partitionSizes();
            return List.of(() -> IntStream.range(0, sizes.size())
                    .filter(partition -> sizes.get(partition).rows() > 0)
                    .mapToObj(partition -> task(
                            () -> new Work.ReadPartitions(
                                    List.of(new Work.PartitionFiles(partition, rows.shuffleFiles()))),
                            List.of()))
                    .toList());
        }

        @Override
        public List<Wave> groups(Source.Groups groups) {
            StageOutput rows = stage.input(groups.stage());
            List<Size> sizes = rows.partitionSizes();
            return List.of(() -> GroupTaskPlanner.plan(groups.aggregate(), sizes, settings, resources).stream()
                    .map(partitions -> task(
                            () -> new Work.AggregatePartitions(
                                    groups.aggregate(), rows.shuffleFiles(), partitions, sizes.size()),
                            List.of()))
                    .toList());
        }

        @Override
        public List<Wave> windows(Source.Windows windows) {
            StageOutput rows = stage.input(windows.stage());
            return List.of(() ->
                    GroupTaskPlanner.cold(windows.hot(), rows.partitionSizes(), settings, resources).stream()
                            .map(partitions -> task(
                                    () -> new Work.WindowPartitions(
                                            windows.window(),
                                            windows.leaders(),
                                            rows.shuffleFiles(),
                                            partitions,
                                            windows.line()),
                                    List.of()))
                            .toList());
        }

        @Override
        public List<Wave> spread(Source.Spread spread) {
            StageOutput rows = stage.input(spread.stage());
            int tasks = PartitionShare.count(spread.tasks(), rows.shuffleFiles().size());
            return List.of(() -> IntStream.range(0, tasks)
                    .mapToObj(share -> task(
                            () -> new Work.ReadPartitions(spread.partitions().stream()
                                    .map(partition -> rows.filesOf(new PartitionShare(partition, share, tasks)))
                                    .toList()),
                            List.of()))
                    .toList());
        }

        @Override
        public List<Wave> pieces(Source.Pieces source) {
            List<WindowPiece> pieces = stage.input(source.stage()).pieces();
            return List.of(() -> IntStream.range(0, pieces.size())
                    .mapToObj(own ->
                            task(() -> new Work.WindowOfPiece(source.window(), pieces, own, source.line()), List.of()))
                    .toList());
        }

        @Override
        public List<Wave> shuffleJoin(Source.ShuffleJoin shuffled) {
            JoinSpec join = shuffled.join();
            StageId left = StageId.shuffle(join.id(), Side.LEFT);
            HotKeys hotKeys = execution.hotKeys(
                    (Sink.Shuffle) execution.stage(left).definition().sink());
            ShuffleJoinRun run = new ShuffleJoinRun(
                    stage,
                    join,
                    steps,
                    execution.job(),
                    stage.input(left),
                    stage.input(StageId.shuffle(join.id(), Side.RIGHT)),
                    hotKeys);
            stage.addShuffleJoin(run);
            return run.waves();
        }

        @Override
        public List<Wave> fileRows(Source.FileRows rows) {
            StageOutput input = stage.input(rows.stage());
            FileGroups groups = rows.groups();
            return List.of(() ->
                    WriteTaskPlanner.plan(
                                    groups,
                                    input.partitionSizes(),
                                    input.shuffleFiles().size(),
                                    settings,
                                    resources)
                            .stream()
                            .map(parts -> task(
                                    () -> new Work.SortPartitions(
                                            parts.stream().map(input::filesOf).toList(),
                                            groups.writingOrder(),
                                            parts.get(0).share()),
                                    List.of()))
                            .toList());
        }

        @Override
        public List<Wave> branches(Source.Branches union) {
            List<List<Wave>> branches = union.branches().stream()
                    .map(branch -> of(branch.source(), branch.steps(), steps))
                    .toList();
            return IntStream.range(
                            0, branches.stream().mapToInt(List::size).max().orElse(0))
                    .<Wave>mapToObj(round -> () -> branches.stream()
                            .filter(waves -> round < waves.size())
                            .flatMap(waves -> waves.get(round).tasks().stream())
                            .toList())
                    .toList();
        }

        private Task task(Supplier<Work> work, List<String> hosts) {
            return new Task(stage, work, steps, hosts, 0);
        }
    }

    private List<Task> setAsideTasks(Step.Probe probe, StageOutput broadcast, List<Step> rest) {
        List<Finding.SetAside> rows = execution.findings().setAside(probe.join().id());
        return rows.isEmpty()
                ? List.of()
                : SetAsidePlanner.plan(probe, rows, broadcast.size(), settings, resources).stream()
                        .map(part -> new Task(
                                stage,
                                () -> new Work.Read(part.rows()),
                                Stream.concat(Stream.of(probe.followingUp(part.share())), rest.stream())
                                        .toList(),
                                List.of(),
                                probe.join().id()))
                        .toList();
    }

    /** The bitmap numbers the rows as a table loads them: those of shuffle files, which cannot be cut, and then the ranges. */
    private List<Task> leftoverTasks(Step.Probe probe, StageOutput broadcast, List<Step> rest) {
        BitSet matched = stage.matches(RowsKey.broadcast(probe.join().id(), probe.build()));
        List<BlockRange> ranges = broadcast.rows().ranges();
        Size size = BlockRange.sizeOf(ranges);
        int first = (int) (broadcast.measurement().size().rows() - size.rows());
        List<Task> wave = new ArrayList<>();
        if (first > 0) {
            wave.add(leftoverTask(
                    probe, () -> new StoredRows(broadcast.shuffleFiles(), List.of()), matched.get(0, first), rest));
        }
        int parts = Parallelism.leftoverTasks(size, settings, resources);
        for (List<BlockRange> part : BlockRange.cut(ranges, parts)) {
            int end = first + (int) BlockRange.sizeOf(part).rows();
            wave.add(leftoverTask(probe, () -> new StoredRows(List.of(), part), matched.get(first, end), rest));
            first = end;
        }
        return wave;
    }

    private Task leftoverTask(Step.Probe probe, Supplier<StoredRows> rows, BitSet matched, List<Step> rest) {
        Supplier<Work> work = () -> new Work.Leftovers(
                probe.join(), probe.build(), List.of(new Work.MatchedRows(rows.get(), matched.toLongArray())));
        return new Task(stage, work, rest, List.of(), probe.join().id());
    }
}
