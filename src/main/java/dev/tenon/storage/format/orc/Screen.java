package dev.tenon.storage.format.orc;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Input;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tries the terms of a scan's filter on a batch one after another, the strictest first, so that each further column is made only for
 * the rows that are left. The whole filter runs again on those, so a term that leaves many is tried ever more rarely.
 */
final class Screen {
    private static final int LONGEST_PAUSE = 64;

    /** A term that leaves a larger share of the rows saves less than it costs. */
    private static final double USEFUL_SHARE = 0.4;

    /** The columns of a batch, as the table declares them. Each is asked for once at most, with some rows or else all. */
    interface Columns {
        Vector get(int index, int @Nullable [] rows) throws IOException;
    }

    /** {@code rows} has the places that these had in the whole batch, and is null if none is left out. */
    record Passed(Batch batch, int @Nullable [] rows) {}

    /** The terms that read the same columns. */
    private static final class Test {
        private final List<Integer> needed;
        private final Evaluator wanted;
        private double share;
        private int pause;
        private int untilNext;

        Test(Expression condition, List<Column> columns) {
            List<Column> read = List.copyOf(Expressions.columns(condition));
            needed = read.stream().map(columns::indexOf).toList();
            wanted = Evaluator.compile(condition, read);
        }

        int[] matching(Batch batch) {
            int[] rows = wanted.matching(batch);
            share += ((double) rows.length / batch.size() - share) / 4;
            pause = share <= USEFUL_SHARE || rows.length == 0 ? 0 : Math.min(LONGEST_PAUSE, pause + 1);
            untilNext = pause / 2;
            return rows;
        }
    }

    private final List<Test> tests = new ArrayList<>();
    private final int width;

    Screen(Expression filter, List<Column> columns) {
        width = columns.size();
        Map<Set<Column>, List<Expression>> byColumns = new LinkedHashMap<>();
        for (Expression term : Expressions.conjuncts(filter)) {
            Set<Column> read = Set.copyOf(Expressions.columns(term));
            boolean sparesSome = !read.isEmpty() && read.size() < width && columns.containsAll(read);
            if (sparesSome && term.isDeterministic() && !term.canFail()) {
                byColumns.computeIfAbsent(read, unused -> new ArrayList<>()).add(term);
            }
        }
        byColumns.values().forEach(terms -> tests.add(new Test(Expressions.and(terms), columns)));
    }

    /** Null if no row passes. */
    @Nullable
    Passed apply(int size, Columns columns) throws IOException {
        Narrowing batch = new Narrowing(size, columns, width);
        tests.sort(Comparator.comparingDouble(test -> test.share));
        for (Test test : tests) {
            if (test.untilNext > 0) {
                test.untilNext--;
                continue;
            }
            int[] kept = test.matching(batch.of(test.needed));
            if (kept.length == 0) {
                return null;
            }
            batch.keep(kept);
        }
        return new Passed(batch.whole(), batch.rows);
    }

    /** The rows that are left, and those of their columns that have been needed so far. */
    private static final class Narrowing {
        private final Columns source;
        private final @Nullable Vector[] known;
        private int @Nullable [] rows;
        private int size;

        Narrowing(int size, Columns source, int width) {
            this.size = size;
            this.source = source;
            known = new Vector[width];
        }

        Batch of(List<Integer> indexes) throws IOException {
            List<Vector> columns = new ArrayList<>(indexes.size());
            for (int index : indexes) {
                columns.add(column(index));
            }
            return new Batch(size, columns);
        }

        Batch whole() throws IOException {
            List<Vector> columns = new ArrayList<>(known.length);
            for (int index = 0; index < known.length; index++) {
                columns.add(column(index));
            }
            return new Batch(size, columns);
        }

        private Vector column(int index) throws IOException {
            Vector values = known[index];
            if (values == null) {
                values = source.get(index, rows);
                known[index] = values;
            }
            return values;
        }

        void keep(int[] kept) {
            if (kept.length == size) {
                return;
            }
            for (int index = 0; index < known.length; index++) {
                Vector values = known[index];
                known[index] = values == null ? null : values.gather(kept, 0, kept.length);
            }
            rows = rows == null ? kept : Input.pick(rows, kept);
            size = kept.length;
        }
    }
}
