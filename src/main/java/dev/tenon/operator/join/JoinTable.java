package dev.tenon.operator.join;

import dev.tenon.operator.range.RangeIndex;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A join's build side and an index of its keys. It never changes, so the tasks of a container can share one. */
public final class JoinTable extends BuildSide {

    private final KeyFormat format;
    private final KeyIndex index;
    private final int @Nullable [] order;
    private final @Nullable RangeIndex ranges;
    private @Nullable RunWeights weights;

    /** The most memory that it takes to build a table: the rows exist twice, and later once beside the index. */
    public static long peakBytes(Size size) {
        return size.bytes() + Math.max(size.bytes(), size.rows() * KeyIndex.BYTES_PER_ROW);
    }

    public static long peakBytes(JoinSpec join, Size size) {
        return peakBytes(size) + (join.hasRange() ? size.rows() * RangeIndex.BYTES_PER_ROW : 0);
    }

    JoinTable(Batch rows, JoinSpec join, Side side) {
        super(rows);
        format = join.keyFormat(side);
        index = KeyIndex.of(format.keysOf(rows));
        int[] byKey = index.order();
        ranges = byKey != null && isWorthSearching(join, index.longestRun())
                ? new RangeIndex(
                        join.inequalities(),
                        side,
                        join.rangeKey(side).keyColumns(rows),
                        byKey,
                        runStarts(index, byKey.length))
                : null;
        order = ranges == null ? byKey : ranges.order();
    }

    private static long[] runStarts(KeyIndex index, int positions) {
        long[] starts = new long[positions];
        index.forEachRun(run ->
                Arrays.fill(starts, Slices.start(run), Slices.start(run) + Slices.length(run), Slices.start(run)));
        return starts;
    }

    @Override
    @Nullable
    RangeIndex ranges() {
        return ranges;
    }

    /** Worked out when it is first asked for. */
    synchronized RunWeights weights() {
        if (weights == null) {
            weights = new RunWeights(this);
        }
        return weights;
    }

    /** The text of each column of a run's key. */
    List<@Nullable String> textOf(long run) {
        return ValueText.ofRow(
                format.parts().stream().map(KeyFormat.Part::type).toList(),
                format.keyColumns(rows().slice(rowAt(Slices.start(run)), 1)).columns());
    }

    @Override
    long[] find(Batch batch, KeyFormat probeKey) {
        return index.find(probeKey.keysOf(batch));
    }

    @Override
    int rowAt(int position) {
        return order == null ? position : order[position];
    }

    void forEachRun(LongConsumer visitor) {
        index.forEachRun(visitor);
    }

    /** The hash of a run's key. */
    long hashOf(long run) {
        return format.keysOf(rows().slice(rowAt(Slices.start(run)), 1)).hashes()[0];
    }

    @Override
    public int longestRun() {
        return index.longestRun();
    }
}
