package dev.tenon.operator.window;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Consecutive sorted rows, and what has been worked out about them. */
final class Page {
    /** What the very first row shares with the one before it, so that it starts even a partition that has no columns. */
    static final int NO_ROW_BEFORE = -1;

    /**
     * The rows with one mark.
     *
     * @param before for each row, how many of them precede it
     */
    record Marked(int[] rows, int[] before) {}

    private final WindowSpec window;
    private final Batch rows;
    private final long[] sharedColumns;
    private final long start;
    private final Map<Mark, Marked> marked = new HashMap<>();
    private final Map<Literal, Vector> constants = new HashMap<>();
    private @Nullable PairVector rangeKeys;

    /** {@code stored} has the window's input and then {@link #sharedColumns}. */
    Page(WindowSpec window, Batch stored, long start) {
        this.window = window;
        this.start = start;
        rows = new Batch(
                stored.size(), stored.columns().subList(0, window.input().size()));
        sharedColumns = ((LongVector) stored.column(window.input().size())).values();
    }

    /** The position of its first row. */
    long start() {
        return start;
    }

    long end() {
        return start + rows.size();
    }

    boolean holds(long position) {
        return position >= start && position < end();
    }

    Batch rows() {
        return rows;
    }

    /** For each row, on how many leading sort columns it ties with the row before it. */
    long[] sharedColumns() {
        return sharedColumns;
    }

    Vector valuesOf(Expression argument) {
        return argument instanceof Literal literal
                ? constants.computeIfAbsent(
                        literal, unused -> Vectors.repeat(Values.toRow(literal.type(), literal.value()), rows.size()))
                : rows.column(window.input().indexOf((Column) argument));
    }

    Marked marked(Mark mark) {
        return marked.computeIfAbsent(mark, unused -> {
            boolean[] flags = mark.flagsIn(this);
            int[] before = new int[flags.length];
            for (int row = 1; row < flags.length; row++) {
                before[row] = before[row - 1] + (flags[row - 1] ? 1 : 0);
            }
            return new Marked(Rows.where(flags, true), before);
        });
    }

    /** Its first sort key, as {@link RangeKeys} compares it. */
    PairVector rangeKeys() {
        if (rangeKeys == null) {
            rangeKeys = RangeKeys.of(window).moved(rows, 0);
        }
        return rangeKeys;
    }
}
