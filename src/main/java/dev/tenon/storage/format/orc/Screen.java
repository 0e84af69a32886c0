package dev.tenon.storage.format.orc;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tries a scan's filter on a batch before its other columns are decoded, so that they need not be if no row is wanted. The filter
 * runs again on the batches that pass, so it is tried ever more rarely while they do.
 */
final class Screen {
    private static final int LONGEST_PAUSE = 64;

    /** The columns of a batch, as the table declares them. */
    interface Columns {
        Vector get(int index) throws IOException;
    }

    private final List<Integer> needed;
    private final @Nullable Evaluator wanted;
    private int pause;
    private int untilNext;

    Screen(Expression filter, List<Column> columns) {
        Expression safe = Expressions.and(Expressions.conjuncts(filter).stream()
                .filter(term ->
                        term.isDeterministic() && !term.canFail() && columns.containsAll(Expressions.columns(term)))
                .toList());
        List<Column> read = List.copyOf(Expressions.columns(safe));
        needed = read.stream().map(columns::indexOf).toList();
        wanted = read.isEmpty() || read.size() == columns.size() ? null : Evaluator.compile(safe, read);
    }

    boolean rejects(int size, Columns columns) throws IOException {
        if (wanted == null || untilNext-- > 0) {
            return false;
        }
        List<Vector> values = new ArrayList<>(needed.size());
        for (int index : needed) {
            values.add(columns.get(index));
        }
        boolean none = wanted.matching(new Batch(size, values)).length == 0;
        pause = none ? 0 : Math.min(LONGEST_PAUSE, pause + 1);
        // A stray row or two is no reason to stop looking.
        untilNext = pause / 4;
        return none;
    }
}
