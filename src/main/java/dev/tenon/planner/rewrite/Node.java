package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rewritten plan: joins have keys, every node has only the columns that are needed, and sizes are estimated. */
public sealed interface Node {
    List<Column> columns();

    Estimate estimate();

    record Scan(TableScan scan, TableFiles files, List<Column> columns) implements Node {
        /** Leaves out files and rows that cannot meet a condition on this node's columns. It may keep some that do not. */
        public Scan narrowed(Expression condition) {
            Expression filter = ScanFilters.overFilterColumns(condition, scan, columns);
            return new Scan(scan.and(filter), files.matching(scan.table(), filter), columns);
        }

        @Override
        public Estimate estimate() {
            long rows = files.rows();
            Map<Column, Double> widths = new LinkedHashMap<>();
            for (int index = 0; index < columns.size(); index++) {
                widths.put(
                        columns.get(index),
                        (double) files.columnBytes().get(scan.positions().get(index)) / Math.max(rows, 1));
            }
            return new Estimate((double) rows, widths, files.fileBytes(), files.rowsAreExact());
        }
    }

    record SingleRow(List<Column> columns, Estimate estimate) implements Node {}

    /** A step that takes each row on its own. */
    record Transform(Node input, Step step, List<Column> columns, Estimate estimate) implements Node {}

    /** The input's columns are the keys, and then the argument of each aggregation. */
    record Aggregate(int id, Node input, AggregateSpec spec, List<Column> columns, Estimate estimate) implements Node {}

    /** Without a distribution, the order is that of all rows. */
    record Sort(int id, Node input, KeyFormat distribution, Ordering ordering, List<Column> columns, Estimate estimate)
            implements Node {}

    /** The stored rows of its branches. A shared relation is a branch that several of these have as their only one. */
    record Union(List<Branch> branches, List<Column> columns, Estimate estimate) implements Node {}

    record Branch(int id, Node input) {}

    /** Like all but a join's, its {@code id} is negative. */
    record Limit(int id, Node input, long count, List<Column> columns, Estimate estimate) implements Node {}

    /**
     * A join, with what its strategies need to know.
     *
     * @param leftKeys as the user wrote them, before they became columns
     * @param namedHotKeys the hashes of keys that are hot without being counted
     * @param likelySmaller the side with the smaller hash table, if its filters are as selective as they look
     * @param hinted the side that a MAPJOIN hint names
     */
    record Join(
            JoinSpec spec,
            Node left,
            Node right,
            List<Expression> leftKeys,
            List<Expression> rightKeys,
            long[] namedHotKeys,
            Side likelySmaller,
            @Nullable Side hinted,
            Estimate estimate)
            implements Node {
        @Override
        public List<Column> columns() {
            return spec.output();
        }

        public List<Expression> plainKeys(Side side) {
            return side.of(leftKeys, rightKeys);
        }

        public Node input(Side side) {
            return side.of(left, right);
        }
    }

    default List<Node> inputs() {
        if (this instanceof Join join) {
            return List.of(join.left(), join.right());
        }
        if (this instanceof Union union) {
            return union.branches().stream().map(Branch::input).toList();
        }
        if (this instanceof Transform transform) {
            return List.of(transform.input());
        }
        if (this instanceof Aggregate aggregate) {
            return List.of(aggregate.input());
        }
        if (this instanceof Sort sort) {
            return List.of(sort.input());
        }
        return this instanceof Limit limit ? List.of(limit.input()) : List.of();
    }

    /** The tables beneath, to name this input by. */
    default String label() {
        if (this instanceof Join join) {
            return "the result of join " + join.spec().id();
        }
        if (this instanceof Aggregate aggregate) {
            return "the grouping of " + aggregate.input().label();
        }
        if (!inputs().isEmpty()) {
            return inputs().size() > 1 ? "the union" : inputs().get(0).label();
        }
        return this instanceof Scan scan ? scan.scan().table().name() : "a single row";
    }

    /** Whether any join here emits a row because it found no partner. */
    default boolean keepsUnmatchedRows() {
        if (this instanceof Join join) {
            return Stream.of(Side.values())
                    .anyMatch(side -> join.spec().type().keepsUnmatched(side)
                            || join.input(side).keepsUnmatchedRows());
        }
        return this instanceof Transform transform && transform.input().keepsUnmatchedRows();
    }
}
