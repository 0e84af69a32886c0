package dev.tenon.task;

import dev.tenon.operator.sort.KeySample;
import dev.tenon.operator.sort.Ranges;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A shuffle that is not by a join's keys, and so has no hot ones. */
final class RoutingSink implements TaskSink {
    private final ShuffleOutput output;
    private final KeySample sample;
    private final UnaryOperator<Batch> prepare;
    private final Function<Batch, int[]> route;

    private RoutingSink(
            TaskContext context, int partitions, UnaryOperator<Batch> prepare, Function<Batch, int[]> route) {
        this(context, partitions, prepare, route, new KeySample());
    }

    /** {@code route} may add to the sample. */
    private RoutingSink(
            TaskContext context,
            int partitions,
            UnaryOperator<Batch> prepare,
            Function<Batch, int[]> route,
            KeySample sample) {
        this.sample = sample;
        output = new ShuffleOutput(context, partitions);
        this.prepare = prepare;
        this.route = route;
    }

    /** Brings together the rows that share a file. The buckets of one table partition go to neighbouring partitions. */
    static RoutingSink toFiles(TaskContext context, Sink.ToFiles sink) {
        FileGroups groups = sink.groups();
        KeyFormat partitionKey = groups.partitionKey();
        return new RoutingSink(context, sink.partitions(), groups::withBuckets, batch -> {
            long[] hashes = partitionKey.keysOf(batch).hashes();
            long[] buckets = ((LongVector) batch.column(groups.bucketColumn())).values();
            int[] targets = new int[batch.size()];
            Arrays.setAll(targets, row ->
                    (int) ((Hashing.partition(hashes[row], sink.partitions()) + buckets[row]) % sink.partitions()));
            return targets;
        });
    }

    static RoutingSink byKey(TaskContext context, Sink.ByKey sink) {
        return new RoutingSink(
                context,
                sink.partitions(),
                UnaryOperator.identity(),
                batch -> partitionsOf(sink.key().keysOf(batch).hashes(), sink.partitions()));
    }

    static RoutingSink toWindows(TaskContext context, Sink.ToWindows sink) {
        KeyFormat partitionKey = sink.window().partitionKey();
        KeyFormat sortColumns = sink.window().ordering().key();
        KeySample sample = new KeySample();
        Function<Batch, int[]> route = batch -> {
            long[] hashes = partitionKey.keysOf(batch).hashes();
            sample.add(sortColumns.keyColumns(batch), hashes);
            return partitionsOf(hashes, sink.partitions());
        };
        return new RoutingSink(context, sink.partitions(), UnaryOperator.identity(), route, sample);
    }

    private static int[] partitionsOf(long[] hashes, int partitions) {
        int[] targets = new int[hashes.length];
        Arrays.setAll(targets, row -> Hashing.partition(hashes[row], partitions));
        return targets;
    }

    static RoutingSink toRanges(TaskContext context, Sink.ToRanges sink) {
        return new RoutingSink(
                context, sink.partitions(), UnaryOperator.identity(), new Ranges(sink.ordering(), sink.bounds())::of);
    }

    /** Sends each row where a bucketed table has its partners. */
    static RoutingSink toBuckets(TaskContext context, Sink.ToBuckets sink) {
        List<Type> types = sink.key().parts().stream().map(KeyFormat.Part::type).toList();
        Layout layout = sink.layout();
        return new RoutingSink(
                context,
                sink.partitions(),
                UnaryOperator.identity(),
                batch -> layout.bucketsOf(types, sink.key().keyColumns(batch).columns(), layout.buckets()));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch prepared = prepare.apply(batch);
        output.scatter().add(prepared, route.apply(prepared));
    }

    @Override
    public TaskResult.Output finish() throws IOException {
        return output.finish(List.of(), new byte[0], KeyProfile.NONE, sample.rows());
    }
}
