package dev.tenon.operator.join;

import dev.tenon.operator.Cancellation;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.operator.skew.HashIndex;
import dev.tenon.operator.skew.KeySpiller;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Work;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins one partition of a shuffle.
 *
 * <p>Rows of hot keys are spilled for the follow-up. Nothing is emitted for a key until it is certain not to be hot, so each
 * key goes wholly down one path. If the build side passes the task's share of memory, both sides are divided on local disk
 * and each part is joined in the same way; a part that dividing no longer shrinks is one key, and is joined in blocks.
 */
public final class PartitionJoin {
    /**
     * What the partitions of one task have in common.
     *
     * @param writesFiles whether the output goes to files as it comes, so that its order decides their size
     */
    public record Context(
            JoinOutput output,
            KeySpiller leftSpill,
            KeySpiller rightSpill,
            Size line,
            MemoryLedger memory,
            LocalDisk disk,
            boolean writesFiles) {}

    private final Context context;
    private final JoinSpec join;
    private final Side buildSide;
    private final Side probeSide;
    private final HashIndex hot;

    private PartitionJoin(Context context, Work.Partition partition) {
        this.context = context;
        join = context.output().join();
        buildSide = partition.build();
        probeSide = buildSide.other();
        hot = HashIndex.of(partition.hotKeys());
    }

    public static void run(Context context, Work.Partition partition, BatchSource left, BatchSource right)
            throws IOException {
        Side build = partition.build();
        new PartitionJoin(context, partition).join(build.of(left, right), build.of(right, left), partition.probe(), 0);
    }

    private void join(BatchSource build, BatchSource probe, Size probeSize, int depth) throws IOException {
        Overflow loaded = new Overflow(depth);
        build.readInto(coldRows(buildSide, loaded));
        if (loaded.onDisk == null) {
            joinInMemory(loaded.loader, probe, probeSize);
            context.memory().hold(0);
            return;
        }
        BlockFile buildFile = loaded.onDisk.finish();
        SubPartitions probeParts = new SubPartitions(join.keyFormat(probeSide), depth, context.disk());
        probe.readInto(coldRows(probeSide, probeParts));
        BlockFile probeFile = probeParts.finish();
        for (int part = 0; part < SubPartitions.COUNT; part++) {
            joinPart(buildFile.ranges(part), probeFile.ranges(part), loaded.rows, depth + 1);
        }
        context.disk().delete(buildFile);
        context.disk().delete(probeFile);
    }

    private void joinPart(List<BlockRange> buildRanges, List<BlockRange> probeRanges, long parentRows, int depth)
            throws IOException {
        BatchSource build = context.disk().read(buildRanges);
        BatchSource probe = context.disk().read(probeRanges);
        if (BlockRange.sizeOf(buildRanges).rows() < parentRows * 0.9) {
            join(build, probe, BlockRange.sizeOf(probeRanges), depth);
            return;
        }
        BlockJoin.Input buildInput = new BlockJoin.Input(build, context.output().leftovers(buildSide));
        BlockJoin.Input probeInput = new BlockJoin.Input(probe, context.output().leftovers(probeSide));
        BlockJoin.run(
                context.output(),
                buildSide.of(buildInput, probeInput),
                buildSide.of(probeInput, buildInput),
                buildSide,
                context.memory());
    }

    private void joinInMemory(TableLoader loader, BatchSource probe, Size probeSize) throws IOException {
        JoinTable table = withoutMissedHotKeys(loader, probe, probeSize);
        Prober prober = new Prober(table, buildSide, context.output());
        MatchListener leftovers = context.output().leftovers(probeSide);
        if (context.writesFiles() && join.type().emitsPairs() && ProbeByKey.keysRecur(table, probeSize.rows())) {
            ProbeByKey byKey = new ProbeByKey(
                    prober, table, leftovers, context.memory(), context.output().batchRows());
            probe.readInto(coldRows(probeSide, byKey));
            byKey.flush();
        } else {
            probe.readInto(coldRows(probeSide, batch -> leftovers.accept(batch, prober.probe(batch))));
        }
        prober.finish(context.output().leftovers(buildSide));
    }

    private JoinTable withoutMissedHotKeys(TableLoader loader, BatchSource probe, Size probeSize) throws IOException {
        JoinTable table = loader.build();
        long[] missed = MissedHotKeys.find(table, join, probeSide, probe, probeSize, context.line());
        if (missed.length == 0) {
            return table;
        }
        Arrays.stream(missed).forEach(hot::add);
        coldRows(buildSide, loader::add).accept(table.rows());
        return loader.build();
    }

    /** Spills the rows of hot keys, pads those with NULL keys, and passes on the rest. */
    private BatchSink coldRows(Side side, BatchSink sink) {
        KeyFormat format = join.keyFormat(side);
        KeySpiller spiller = side.of(context.leftSpill(), context.rightSpill());
        MatchListener leftovers = context.output().leftovers(side);
        return batch -> {
            Cancellation.check();
            Keys keys = format.keysOf(batch);
            boolean[] taken = keys.unmatchable();
            if (taken != null) {
                Batch unmatchable = batch.select(Rows.where(taken, true));
                leftovers.accept(unmatchable, new boolean[unmatchable.size()]);
            }
            if (!hot.isEmpty()) {
                taken = Nulls.either(taken, spiller.spill(batch, keys, keys.hashes(), hot));
            }
            Batch cold = taken == null ? batch : batch.select(Rows.where(taken, false));
            if (cold.size() > 0) {
                sink.accept(cold);
            }
        };
    }

    /** Keeps build rows in memory while they fit, and moves them all to disk when one does not. */
    private final class Overflow implements BatchSink {
        private final TableLoader loader = new TableLoader(join, buildSide, context.memory());
        private final int depth;
        private @Nullable SubPartitions onDisk;
        private long rows;

        Overflow(int depth) {
            this.depth = depth;
        }

        @Override
        public void accept(Batch batch) throws IOException {
            rows += batch.size();
            if (onDisk == null) {
                if (loader.tryAdd(batch)) {
                    return;
                }
                onDisk = new SubPartitions(join.keyFormat(buildSide), depth, context.disk());
                loader.drainInto(onDisk);
            }
            onDisk.accept(batch);
        }
    }
}
