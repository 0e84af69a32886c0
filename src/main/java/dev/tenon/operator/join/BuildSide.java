package dev.tenon.operator.join;

import dev.tenon.operator.range.RangeIndex;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import org.jspecify.annotations.Nullable;

/** Rows in memory that can be looked up by key. */
public abstract sealed class BuildSide permits JoinTable, SortedRows {
    private static final int LONGEST_WALKED_RUN = 8;

    private final Batch rows;
    private final double bytesPerRow;

    BuildSide(Batch rows) {
        this.rows = rows;
        bytesPerRow = Size.of(rows).bytesPerRow();
    }

    /** For each probe row, the run of rows with its key, as {@link Slices}. */
    abstract long[] find(Batch probe, KeyFormat probeKey);

    /** The row at a position within a run. */
    abstract int rowAt(int position);

    /** Present if the join has a range and runs are long enough to be worth searching. Then it decides the order within them. */
    abstract @Nullable RangeIndex ranges();

    static boolean isWorthSearching(JoinSpec join, int longestRun) {
        return join.hasRange() && longestRun > LONGEST_WALKED_RUN;
    }

    /** The most rows that any one key has. */
    public abstract int longestRun();

    public final int size() {
        return rows.size();
    }

    public final Size sizeAndBytes() {
        return new Size(size(), Math.round(size() * bytesPerRow));
    }

    final Batch rows() {
        return rows;
    }

    final double bytesPerRow() {
        return bytesPerRow;
    }
}
