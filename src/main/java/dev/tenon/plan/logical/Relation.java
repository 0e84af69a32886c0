package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.storage.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the logical plan. Its columns are distinct. */
public sealed interface Relation {
    List<Column> columns();

    List<Relation> inputs();

    /** The same node over other inputs, which have the same columns. */
    Relation mapInputs(UnaryOperator<Relation> change);

    /** What this node computes from its inputs. */
    List<? extends Expression> expressions();

    /** Whether this node could make different rows of the same input rows, if it ran twice, whatever its expressions. */
    boolean varies();

    <R> R accept(Visitor<R> visitor);

    <R> R byShape(ShapeVisitor<R> visitor);

    /** A pass that treats each kind in its own way. */
    interface Visitor<R> {
        R scan(Scan scan);

        R singleRow(SingleRow row);

        R shared(Shared shared);

        R filter(Filter filter);

        R forbid(Forbid forbid);

        R project(Project project);

        R expand(Expand expand);

        R draw(Draw draw);

        R aggregate(Aggregate aggregate);

        R sort(Sort sort);

        R limit(Limit limit);

        R union(Union union);

        R join(Join join);
    }

    /** A pass that needs to know of a node with one input only what {@link Unary} tells. */
    interface ShapeVisitor<R> {
        R scan(Scan scan);

        R singleRow(SingleRow row);

        R shared(Shared shared);

        R unary(Unary unary);

        R union(Union union);

        R join(Join join);
    }

    /** This node and all beneath it, down to where a shared plan is read. */
    default List<Relation> parts() {
        List<Relation> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    /** Its {@link #parts}, and then those of each shared plan, once however often that is read. */
    default List<Relation> descendants() {
        List<Relation> all = new ArrayList<>(parts());
        SharedPlan.readBy(this).forEach(plan -> all.addAll(plan.relation().parts()));
        return all;
    }

    /** Whether each of its own expressions is. */
    default boolean isDeterministic() {
        return expressions().stream().allMatch(Expression::isDeterministic);
    }

    /** Whether two evaluations could give different rows. */
    default boolean canVary() {
        return descendants().stream().anyMatch(relation -> relation.varies() || !relation.isDeterministic());
    }

    /** A node that reads rows and computes nothing. */
    sealed interface Leaf extends Relation {
        @Override
        default List<Relation> inputs() {
            return List.of();
        }

        @Override
        default Relation mapInputs(UnaryOperator<Relation> change) {
            return this;
        }

        @Override
        default List<Expression> expressions() {
            return List.of();
        }
    }

    /** A node with one input. The planner's rules go by what it says of itself here. */
    sealed interface Unary extends Relation {
        Relation input();

        Relation over(Relation input);

        /**
         * The columns that a condition may read and still be applied before this node rather than after it, each in
         * terms of the input. Absent if not even a constant condition may.
         */
        Optional<Map<Column, Expression>> passesFilterOn();

        /** Whether one input row can become several. */
        boolean multipliesRows();

        /** Whether a column that it passes on holds only values that the input has in it. */
        boolean keepsValues();

        @Override
        default List<Relation> inputs() {
            return List.of(input());
        }

        @Override
        default Relation mapInputs(UnaryOperator<Relation> change) {
            return over(change.apply(input()));
        }

        @Override
        default <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.unary(this);
        }
    }

    private static Map<Column, Expression> unchanged(Relation input) {
        return Expressions.definitions(input.columns(), input.columns());
    }

    /**
     * Rows of a table.
     *
     * @param positions for each column, its place in {@link Table#allColumns}
     */
    record Scan(Table table, List<Column> columns, List<Integer> positions) implements Leaf {

        @Override
        public <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.scan(this);
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    /** What a SELECT without FROM reads. */
    record SingleRow() implements Leaf {
        @Override
        public List<Column> columns() {
            return List.of();
        }

        @Override
        public <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.singleRow(this);
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.singleRow(this);
        }
    }

    record Filter(Relation input, Expression condition) implements Unary {
        public static Relation of(Relation input, List<Expression> terms) {
            return terms.isEmpty() ? input : new Filter(input, Expressions.and(terms));
        }

        @Override
        public Relation over(Relation other) {
            return new Filter(other, condition);
        }

        @Override
        public List<Expression> expressions() {
            return List.of(condition);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.of(unchanged(input));
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.filter(this);
        }
    }

    /** Fails the statement, with a message for the user, if any row meets the condition. */
    record Forbid(Relation input, Expression condition, String message) implements Unary {
        @Override
        public Relation over(Relation other) {
            return new Forbid(other, condition, message);
        }

        @Override
        public List<Expression> expressions() {
            return List.of(condition);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        /** A term on a subquery's value must not hide the rows for which it has several. */
        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            Map<Column, Expression> passed = unchanged(input);
            input.parts().stream()
                    .filter(Join.class::isInstance)
                    .findFirst()
                    .ifPresent(join -> ((Join) join).right().columns().forEach(passed::remove));
            return Optional.of(passed);
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.forbid(this);
        }
    }

    /** Each column is the expression at the same position. One that is only passed on is its own expression. */
    record Project(Relation input, List<Column> columns, List<Expression> expressions) implements Unary {
        public static Project of(Relation input, Map<Column, Expression> definitions) {
            return new Project(input, List.copyOf(definitions.keySet()), List.copyOf(definitions.values()));
        }

        @Override
        public Relation over(Relation other) {
            return new Project(other, columns, expressions);
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.of(Expressions.definitions(columns, expressions));
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.project(this);
        }
    }

    /** Each input row becomes one row for each projection.  */
    record Expand(Relation input, List<Column> columns, List<List<Expression>> projections) implements Unary {
        @Override
        public Relation over(Relation other) {
            return new Expand(other, columns, projections);
        }

        @Override
        public List<Expression> expressions() {
            return projections.stream().flatMap(List::stream).toList();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.empty();
        }

        @Override
        public boolean multipliesRows() {
            return true;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.expand(this);
        }
    }

    /** Adds a random DOUBLE. As a column it is drawn once for a row, however often the planner copies what reads it. */
    record Draw(Relation input, Column column, long seed) implements Unary {
        @Override
        public List<Column> columns() {
            return Stream.concat(input.columns().stream(), Stream.of(column)).toList();
        }

        @Override
        public Relation over(Relation other) {
            return new Draw(other, column, seed);
        }

        @Override
        public List<Expression> expressions() {
            return List.of();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.of(unchanged(input));
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.draw(this);
        }
    }

    /**
     * One row for each distinct combination of the keys.
     *
     * @param keys each is the expression at the same position of {@code keyExpressions}
     * @param grandTotal the keys of a group that exists even if there are no rows
     */
    record Aggregate(
            Relation input,
            List<Column> keys,
            List<Expression> keyExpressions,
            List<Aggregation> aggregations,
            @Nullable List<Literal> grandTotal)
            implements Unary {
        /** Without keys there is always one row. */
        public static Aggregate of(Relation input, Map<Column, Expression> keys, List<Aggregation> aggregations) {
            return new Aggregate(
                    input,
                    List.copyOf(keys.keySet()),
                    List.copyOf(keys.values()),
                    aggregations,
                    keys.isEmpty() ? List.of() : null);
        }

        @Override
        public List<Column> columns() {
            return Stream.concat(keys.stream(), aggregations.stream().map(Aggregation::output))
                    .toList();
        }

        @Override
        public Relation over(Relation other) {
            return new Aggregate(other, keys, keyExpressions, aggregations, grandTotal);
        }

        @Override
        public List<Expression> expressions() {
            return Stream.concat(
                            keyExpressions.stream(),
                            aggregations.stream().flatMap(aggregation -> aggregation.arguments().stream()))
                    .toList();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            Map<Column, Expression> passed = Expressions.definitions(keys, keyExpressions);
            // A term could tell 0.0 from -0.0, which are one group.
            passed.keySet().removeIf(key -> key.type().isFloatingPoint());
            return grandTotal == null ? Optional.of(passed) : Optional.empty();
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return grandTotal == null;
        }

        /** The last digits of a floating-point sum depend on its order. */
        @Override
        public boolean varies() {
            return aggregations.stream()
                    .anyMatch(aggregation -> !aggregation.call().isDeterministic());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.aggregate(this);
        }
    }

    /** With {@code distribution} columns, rows that agree on them meet in one task, and each task sorts its own. */
    record Sort(Relation input, List<Column> distribution, List<SortKey> keys) implements Unary {
        @Override
        public Relation over(Relation other) {
            return new Sort(other, distribution, keys);
        }

        @Override
        public List<Column> expressions() {
            return Stream.concat(distribution.stream(), keys.stream().map(SortKey::column))
                    .toList();
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.of(unchanged(input));
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.sort(this);
        }
    }

    /** The first {@code count} rows of a {@link Sort}, or any {@code count} rows of another input. */
    record Limit(Relation input, long count) implements Unary {
        @Override
        public Relation over(Relation other) {
            return new Limit(other, count);
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public List<Expression> expressions() {
            return List.of();
        }

        @Override
        public Optional<Map<Column, Expression>> passesFilterOn() {
            return Optional.empty();
        }

        @Override
        public boolean multipliesRows() {
            return false;
        }

        @Override
        public boolean keepsValues() {
            return true;
        }

        @Override
        public boolean varies() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.limit(this);
        }
    }

    /**
     * One reader of a plan that is computed once. The plan is not an input, so a pass does not meet it once for each reader.
     *
     * @param columns this reader's own, one for each of the plan's
     */
    record Shared(SharedPlan plan, List<Column> columns) implements Leaf {
        /** A condition on the plan's columns, in terms of this reader's. */
        public Expression fromPlan(Expression condition) {
            return Expressions.substitute(condition, Expressions.definitions(plan.columns(), columns));
        }

        /** A condition on this reader's columns, in terms of the plan's. */
        public Expression toPlan(Expression condition) {
            return Expressions.substitute(condition, Expressions.definitions(columns, plan.columns()));
        }

        @Override
        public <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.shared(this);
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.shared(this);
        }
    }

    /** All rows of all inputs, whose columns have the types of {@code columns}, in the same order. */
    record Union(List<Relation> inputs, List<Column> columns) implements Relation {
        @Override
        public Relation mapInputs(UnaryOperator<Relation> change) {
            return new Union(inputs.stream().map(change).toList(), columns);
        }

        @Override
        public List<Expression> expressions() {
            return List.of();
        }

        @Override
        public <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.union(this);
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.union(this);
        }
    }

    /**
     * Two rows match when the condition is true of them. {@code x NOT IN (SELECT y ...)} is an anti join on
     * {@code (x = y) IS NOT FALSE}.
     */
    record Join(JoinType type, Relation left, Relation right, Expression condition) implements Relation {
        @Override
        public List<Column> columns() {
            List<Column> columns = new ArrayList<>();
            addColumns(this, columns);
            return Collections.unmodifiableList(columns);
        }

        /** Into one list, or a long chain of joins would copy its columns at every level. */
        private static void addColumns(Relation relation, List<Column> columns) {
            if (relation instanceof Join join) {
                addColumns(join.left, columns);
                if (join.type.emitsPairs()) {
                    addColumns(join.right, columns);
                }
            } else {
                columns.addAll(relation.columns());
            }
        }

        public Relation input(Side side) {
            return side.of(left, right);
        }

        @Override
        public List<Relation> inputs() {
            return List.of(left, right);
        }

        @Override
        public Relation mapInputs(UnaryOperator<Relation> change) {
            return new Join(type, change.apply(left), change.apply(right), condition);
        }

        @Override
        public List<Expression> expressions() {
            return List.of(condition);
        }

        @Override
        public <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.join(this);
        }

        @Override
        public boolean varies() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.join(this);
        }
    }
}
