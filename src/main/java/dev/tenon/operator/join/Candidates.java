package dev.tenon.operator.join;

import dev.tenon.vector.Rows;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that each row of a batch may match.
 *
 * @param runs as {@link Slices} of the table's positions
 * @param ceilings if the table has a {@link RangeIndex}, which then finds the candidates within each run
 */
record Candidates(long[] runs, long @Nullable [] ceilings) {
    Candidates select(int[] rows) {
        return new Candidates(
                Rows.gather(runs, rows, 0, rows.length),
                ceilings == null ? null : Rows.gather(ceilings, rows, 0, rows.length));
    }
}
