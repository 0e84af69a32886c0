package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Leaders;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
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

    /** What to call these rows in a reason, mostly by the tables beneath. */
    String label();

    /** Whether any join in the pipeline that ends here emits a row because it found no partner. */
    boolean keepsUnmatchedRows();

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R scan(Scan scan);

        R singleRow(SingleRow row);

        R stored(Stored stored);

        R transform(Transform transform);

        R aggregate(Aggregate aggregate);

        R window(Window window);

        R sort(Sort sort);

        R limit(Limit limit);

        R union(Union union);

        R join(Join join);
    }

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

        @Override
        public String label() {
            return scan.table().name();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    record SingleRow(List<Column> columns, Estimate estimate) implements Node {

        @Override
        public String label() {
            return "a single row";
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.singleRow(this);
        }
    }

    /** A step that takes each row on its own. */
    record Transform(Node input, Step step, List<Column> columns, Estimate estimate) implements Node {

        @Override
        public String label() {
            return input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return input.keepsUnmatchedRows();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.transform(this);
        }
    }

    /** The input's columns are the keys, and then the argument of each aggregation. */
    record Aggregate(int id, Node input, AggregateSpec spec, Size likelySize, List<Column> columns, Estimate estimate)
            implements Node {

        @Override
        public String label() {
            return "the grouping of " + input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.aggregate(this);
        }
    }

    /** With {@code leaders}, no other rows of the input matter. */
    record Window(
            int id,
            Node input,
            WindowSpec spec,
            @Nullable Leaders leaders,
            Size likelySize,
            List<Column> columns,
            Estimate estimate)
            implements Node {
        @Override
        public String label() {
            return input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.window(this);
        }
    }

    /** Without a distribution, the order is that of all rows. */
    record Sort(
            int id,
            Node input,
            KeyFormat distribution,
            Ordering ordering,
            Size likelySize,
            List<Column> columns,
            Estimate estimate)
            implements Node {

        @Override
        public String label() {
            return input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.sort(this);
        }
    }

    /** All rows of its branches, each of which has its columns. */
    record Union(List<Node> branches, List<Column> columns, Estimate estimate) implements Node {

        @Override
        public String label() {
            return "the union";
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return branches.stream().anyMatch(Node::keepsUnmatchedRows);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.union(this);
        }
    }

    /** One reader of rows that are computed once. All readers have the same {@code id} and the very same {@code input}. */
    record Stored(int id, Node input, String reason, List<Column> columns, Estimate estimate) implements Node {

        @Override
        public String label() {
            return input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.stored(this);
        }
    }

    /** Like all but a join's, its {@code id} is negative. */
    record Limit(int id, Node input, long count, List<Column> columns, Estimate estimate) implements Node {

        @Override
        public String label() {
            return input.label();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.limit(this);
        }
    }

    /**
     * A join, with what its strategies need to know.
     *
     * @param leftKeys as the user wrote them, before they became columns
     * @param namedHotKeys the hashes of keys that are hot without being counted
     * @param likelyLeft the size of that side, if its filters are as selective as they look
     * @param hinted the side that a MAPJOIN hint names
     */
    record Join(
            JoinSpec spec,
            Node left,
            Node right,
            List<Expression> leftKeys,
            List<Expression> rightKeys,
            long[] namedHotKeys,
            Size likelyLeft,
            Size likelyRight,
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

        public Size likelySize(Side side) {
            return side.of(likelyLeft, likelyRight);
        }

        /** The side that probably has the smaller hash table. */
        public Side likelySmaller() {
            return JoinTable.peakBytes(likelyLeft) < JoinTable.peakBytes(likelyRight) ? Side.LEFT : Side.RIGHT;
        }

        public Node input(Side side) {
            return side.of(left, right);
        }

        @Override
        public String label() {
            return "the result of join " + spec.id();
        }

        @Override
        public boolean keepsUnmatchedRows() {
            return Stream.of(Side.values())
                    .anyMatch(side ->
                            spec.type().keepsUnmatched(side) || input(side).keepsUnmatchedRows());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.join(this);
        }
    }
}
