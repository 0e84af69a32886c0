package dev.tenon.task;

import dev.tenon.operator.aggregate.Aggregator;
import dev.tenon.operator.exchange.ShuffleReader;
import dev.tenon.operator.join.PartitionJoin;
import dev.tenon.operator.skew.KeySpiller;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.operator.window.LeadingRows;
import dev.tenon.operator.window.WindowOperator;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Leaders;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.Work;
import dev.tenon.task.bucket.BucketJoin;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Produces the rows of a task's {@link Work} and pushes them into its pipeline. */
final class WorkRunner implements Work.Visitor {
    private final TaskContext context;
    private final BatchSink pipeline;

    private final Pipeline operators;
    private final TrafficCounter traffic;
    private final ShuffleReader reader;

    WorkRunner(TaskContext context, Pipeline pipeline) {
        this.context = context;
        this.pipeline = pipeline.head();
        operators = pipeline;
        traffic = context.traffic();
        reader = new ShuffleReader(context.shuffleStore());
    }

    private BatchSource partition(List<ShuffleFile> files, int partition) {
        return traffic.in(reader.partition(files, partition));
    }

    @Override
    public void singleRow(Work.SingleRow work) throws IOException {
        pipeline.accept(new Batch(1, List.of()));
    }

    @Override
    public void scan(Work.Scan work) throws IOException {
        context.scan(work.scan(), work.chunks()).drainInto(pipeline);
    }

    @Override
    public void read(Work.Read work) throws IOException {
        traffic.in(context.read(work.ranges())).readInto(pipeline);
    }

    @Override
    public void readPartitions(Work.ReadPartitions work) throws IOException {
        for (Work.PartitionFiles partition : work.partitions()) {
            share(partition).readInto(pipeline);
        }
    }

    private BatchSource share(Work.PartitionFiles partition) {
        return traffic.in((BatchSource) sink -> reader.partition(partition.files(), partition.number())
                .readInto(block -> {
                    int first = block.size() * partition.share() / partition.of();
                    int end = block.size() * (partition.share() + 1) / partition.of();
                    if (first < end) {
                        sink.accept(block.slice(first, end - first));
                    }
                }));
    }

    @Override
    public void mergeFiles(Work.MergeFiles work) throws IOException {
        throw new IllegalStateException("Files are merged without a pipeline.");
    }

    @Override
    public void joinBucket(Work.JoinBucket work) throws IOException {
        Map<Integer, BatchSource> shuffled = new HashMap<>();
        work.shuffled()
                .forEach((join, files) ->
                        shuffled.put(join, partition(files, work.task().bucket())));
        BucketJoin.Environment environment = new BucketJoin.Environment(
                context::scan,
                shuffled,
                operators::chain,
                context.takeShares(operators.bucketProbes().size()),
                context.buffer(BufferPlan::mergeWindow).limit(),
                context.spec().memory().bufferBytes(),
                context::heldByScans,
                context.configuration());
        new BucketJoin(work.task(), environment, pipeline, operators.bucketProbes()).run();
    }

    @Override
    public void sortPartitions(Work.SortPartitions work) throws IOException {
        MemoryLedger memory = context.takeShares(1);
        for (Work.PartitionFiles partition : work.partitions()) {
            ExternalSort sort = new ExternalSort(work.ordering(), memory, context.localDisk(), context.batchRows());
            share(partition).readInto(sort);
            sort.finish(pipeline);
        }
    }

    @Override
    public void aggregatePartitions(Work.AggregatePartitions work) throws IOException {
        Aggregator aggregator =
                new Aggregator(work.aggregate(), context.takeShares(1), context.localDisk(), context.batchRows());
        for (int partition : work.partitions()) {
            Optional<Batch> grandTotal = work.aggregate().grandTotalIn(partition, work.of());
            aggregator.run(
                    sink -> {
                        if (grandTotal.isPresent()) {
                            sink.accept(grandTotal.get());
                        }
                        partition(work.files(), partition).readInto(sink);
                    },
                    pipeline);
        }
    }

    @Override
    public void windowPartitions(Work.WindowPartitions work) throws IOException {
        WindowOperator window = new WindowOperator(work.window(), work.line(), context.takeShares(1), pipeline);
        Leaders leaders = work.leaders();
        for (int partition : work.partitions()) {
            BatchSource rows = partition(work.files(), partition);
            window.sortAndCompute(
                    leaders == null ? rows : leading(leaders, rows), context.localDisk(), context.batchRows());
        }
        context.report(window.hotKeys());
    }

    /** Each producer has kept its own leaders. Finding those of all is cheaper than sorting the rest. */
    private BatchSource leading(Leaders leaders, BatchSource rows) {
        return sink -> {
            LeadingRows leading =
                    new LeadingRows(leaders, context.buffer(BufferPlan::reduction), context.batchRows(), sink);
            rows.readInto(leading);
            leading.flush();
        };
    }

    @Override
    public void windowOfPiece(Work.WindowOfPiece work) throws IOException {
        WindowOperator window = new WindowOperator(work.window(), work.line(), context.takeShares(1), pipeline);
        window.computePiece(work.pieces(), work.own(), context::open);
        traffic.countIn(work.pieces().get(work.own()).size());
        context.report(window.hotKeys());
    }

    @Override
    public void joinPartitions(Work.JoinPartitions work) throws IOException {
        JoinTally tally = context.tally(work.join(), pipeline);
        KeySpiller leftSpill = context.keySpiller(work.join(), Side.LEFT);
        KeySpiller rightSpill = context.keySpiller(work.join(), Side.RIGHT);
        PartitionJoin.Context shared = new PartitionJoin.Context(
                tally.output(),
                leftSpill,
                rightSpill,
                work.line(),
                context.takeShares(1),
                context.localDisk(),
                context.spec().sink() instanceof Sink.Write
                        && context.spec().steps().stream()
                                .allMatch(step -> step instanceof Step.Project || step instanceof Step.Filter));
        for (Work.Partition partition : work.partitions()) {
            PartitionJoin.run(
                    shared,
                    partition,
                    tally.counting(partition(work.left(), partition.number())),
                    tally.counting(partition(work.right(), partition.number())));
        }
        context.reportSpilled(leftSpill.finish());
        context.reportSpilled(rightSpill.finish());
    }

    @Override
    public void joinTiles(Work.JoinTiles work) throws IOException {
        new FollowUpWork(context, work.join()).joinTiles(work.tiles(), pipeline);
    }

    @Override
    public void sampleRanges(Work.SampleRanges work) throws IOException {
        new FollowUpWork(context, work.join()).sample(work.parts());
    }

    @Override
    public void groupByRange(Work.GroupByRange work) throws IOException {
        new FollowUpWork(context, work.join()).group(work.parts(), work.bounds());
    }

    @Override
    public void leftovers(Work.Leftovers work) throws IOException {
        new FollowUpWork(context, work.join()).emitLeftovers(work.side(), work.runs(), pipeline);
    }
}
