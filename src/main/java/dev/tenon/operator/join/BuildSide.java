package dev.tenon.operator.join;

import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;

/** Rows in memory that can be looked up by key. */
public abstract sealed class BuildSide permits JoinTable, SortedRows {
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

    /** The most rows that any one key has. */
    public abstract int longestRun();

    public final int size() {
        return rows.size();
    }

    final Batch rows() {
        return rows;
    }

    final double bytesPerRow() {
        return bytesPerRow;
    }
}
