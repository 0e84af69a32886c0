package dev.tenon.operator.join;

import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A join's build side and an index of its keys. It never changes, so the tasks of a container can share one. */
public final class JoinTable extends BuildSide {

    private final KeyFormat format;
    private final KeyIndex index;
    private final int @Nullable [] order;

    /** The most memory that it takes to build a table: the rows exist twice, and later once beside the index. */
    public static long peakBytes(Size size) {
        return size.bytes() + Math.max(size.bytes(), size.rows() * KeyIndex.BYTES_PER_ROW);
    }

    JoinTable(Batch rows, KeyFormat format) {
        super(rows);
        this.format = format;
        index = KeyIndex.of(format.keysOf(rows));
        order = index.order();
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
