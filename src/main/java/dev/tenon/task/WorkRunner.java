package dev.tenon.task;

import dev.tenon.operator.aggregate.Aggregator;
import dev.tenon.operator.exchange.ShuffleReader;
import dev.tenon.operator.join.BlockJoin;
import dev.tenon.operator.join.MatchBitmap;
import dev.tenon.operator.join.PartitionJoin;
import dev.tenon.operator.skew.KeySpiller;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.Work;
import dev.tenon.task.bucket.BucketJoin;
import dev.tenon.task.bucket.BucketProbe;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Produces the rows of a task's {@link Work} and pushes them into its pipeline. */
final class WorkRunner {
    private final TaskContext context;
    private final BatchSink pipeline;

    private final List<BucketProbe> bucketProbes;

    WorkRunner(TaskContext context, Pipeline pipeline) {
        this.context = context;
        this.pipeline = pipeline.head();
        bucketProbes = pipeline.bucketProbes();
    }

    void run(Work work) throws IOException {
        if (work instanceof Work.Scan scan) {
            context.scan(scan.scan(), scan.chunks()).drainInto(pipeline);
        } else if (work instanceof Work.JoinBucket bucket) {
            joinBucket(bucket);
        } else if (work instanceof Work.SortPartitions sort) {
            sortPartitions(sort);
        } else if (work instanceof Work.Read read) {
            context.read(read.ranges()).readInto(pipeline);
        } else if (work instanceof Work.ReadPartition read) {
            new ShuffleReader(context.shuffleStore())
                    .partition(read.partition().files(), read.partition().number())
                    .readInto(pipeline);
        } else if (work instanceof Work.AggregatePartitions aggregate) {
            aggregatePartitions(aggregate);
        } else if (work instanceof Work.JoinPartitions partitions) {
            joinPartitions(partitions);
        } else if (work instanceof Work.JoinTiles tiles) {
            joinTiles(tiles);
        } else if (work instanceof Work.Leftovers leftovers) {
            emitLeftovers(leftovers);
        } else {
            pipeline.accept(new Batch(1, List.of()));
        }
    }

    private void joinBucket(Work.JoinBucket work) throws IOException {
        ShuffleReader reader = new ShuffleReader(context.shuffleStore());
        Map<Integer, BatchSource> shuffled = new HashMap<>();
        work.shuffled()
                .forEach((join, files) ->
                        shuffled.put(join, reader.partition(files, work.task().bucket())));
        BucketJoin.Environment environment = new BucketJoin.Environment(
                context::scan,
                shuffled,
                RowSteps::before,
                context.hashTables(),
                context.buffer(BufferPlan::mergeWindow).limit(),
                context.spec().memory().bufferBytes(),
                context::heldByScans,
                context.configuration());
        new BucketJoin(work.task(), environment, pipeline, bucketProbes).run();
    }

    private void sortPartitions(Work.SortPartitions work) throws IOException {
        ShuffleReader reader = new ShuffleReader(context.shuffleStore());
        for (Work.PartitionFiles partition : work.partitions()) {
            ExternalSort sort =
                    new ExternalSort(work.ordering(), context.hashTables(), context.localDisk(), context.batchRows());
            reader.partition(partition.files(), partition.number()).readInto(sort);
            sort.finish(pipeline);
        }
    }

    private void aggregatePartitions(Work.AggregatePartitions work) throws IOException {
        ShuffleReader reader = new ShuffleReader(context.shuffleStore());
        Aggregator aggregator =
                new Aggregator(work.aggregate(), context.hashTables(), context.localDisk(), context.batchRows());
        for (int partition : work.partitions()) {
            Optional<Batch> grandTotal = work.aggregate().grandTotalIn(partition, work.of());
            aggregator.run(
                    sink -> {
                        if (grandTotal.isPresent()) {
                            sink.accept(grandTotal.get());
                        }
                        reader.partition(work.files(), partition).readInto(sink);
                    },
                    pipeline);
        }
    }

    private void joinPartitions(Work.JoinPartitions work) throws IOException {
        JoinTally tally = context.tally(work.join(), pipeline);
        KeySpiller leftSpill = context.keySpiller(work.join(), Side.LEFT);
        KeySpiller rightSpill = context.keySpiller(work.join(), Side.RIGHT);
        PartitionJoin.Context shared = new PartitionJoin.Context(
                tally.output(),
                leftSpill,
                rightSpill,
                work.line(),
                context.hashTables(),
                context.localDisk(),
                context.spec().sink() instanceof Sink.Write
                        && context.spec().steps().stream()
                                .allMatch(step -> step instanceof Step.Project || step instanceof Step.Filter));
        ShuffleReader reader = new ShuffleReader(context.shuffleStore());
        for (Work.Partition partition : work.partitions()) {
            PartitionJoin.run(
                    shared,
                    partition,
                    tally.counting(reader.partition(work.left(), partition.number())),
                    tally.counting(reader.partition(work.right(), partition.number())));
        }
        context.reportSpilled(leftSpill.finish());
        context.reportSpilled(rightSpill.finish());
    }

    private void joinTiles(Work.JoinTiles work) throws IOException {
        JoinTally tally = context.tally(work.join(), pipeline);
        for (Work.Tile tile : work.tiles()) {
            BlockJoin.run(
                    tally.output(),
                    input(tally, Side.LEFT, tile.left()),
                    input(tally, Side.RIGHT, tile.right()),
                    tile.build(),
                    context.hashTables());
        }
    }

    private BlockJoin.Input input(JoinTally tally, Side side, Work.TileSide rows) {
        RowsKey report = rows.report();
        return new BlockJoin.Input(
                tally.counting(context.read(rows.ranges())),
                report == null ? tally.output().leftovers(side) : context.reportMatches(report));
    }

    private void emitLeftovers(Work.Leftovers work) throws IOException {
        JoinTally tally = context.tally(work.join(), pipeline);
        for (Work.MatchedRows run : work.runs()) {
            tally.counting(context.read(run.rows()))
                    .readInto(MatchBitmap.replay(run.matches(), tally.output().leftovers(work.side())));
        }
    }
}
