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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the logical plan. Its columns are distinct. */
public sealed interface Relation {
    List<Column> columns();

    default List<Relation> inputs() {
        return List.of();
    }

    /** The same node over other inputs, which have the same columns. */
    default Relation mapInputs(UnaryOperator<Relation> change) {
        return this;
    }

    /** What this node computes from its inputs. */
    default List<? extends Expression> expressions() {
        return List.of();
    }

    /** This node and all beneath it. */
    default List<Relation> descendants() {
        List<Relation> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    /** Whether two evaluations could give different rows. The last digits of a floating-point sum depend on its order. */
    default boolean canVary() {
        return descendants().stream()
                .anyMatch(relation -> relation instanceof Limit
                        || relation instanceof Draw
                        || !relation.expressions().stream().allMatch(Expression::isDeterministic)
                        || (relation instanceof Aggregate aggregate
                                && aggregate.aggregations().stream()
                                        .anyMatch(aggregation ->
                                                !aggregation.call().isDeterministic())));
    }

    /** A node with one input. Unless it says otherwise, it has that input's columns. */
    sealed interface Unary extends Relation {
        Relation input();

        Relation over(Relation input);

        @Override
        default List<Column> columns() {
            return input().columns();
        }

        @Override
        default List<Relation> inputs() {
            return List.of(input());
        }

        @Override
        default Relation mapInputs(UnaryOperator<Relation> change) {
            return over(change.apply(input()));
        }
    }

    /**
     * Rows of a table.
     *
     * @param positions for each column, its place in {@link Table#allColumns}
     */
    record Scan(Table table, List<Column> columns, List<Integer> positions) implements Relation {}

    /** What a SELECT without FROM reads. */
    record SingleRow() implements Relation {
        @Override
        public List<Column> columns() {
            return List.of();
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
    }

    /** The first {@code count} rows of a {@link Sort}, or any {@code count} rows of another input. */
    record Limit(Relation input, long count) implements Unary {
        @Override
        public Relation over(Relation other) {
            return new Limit(other, count);
        }
    }

    /**
     * One of several copies of a relation that must all have the same rows, and so are computed once.
     *
     * @param id the same in every copy
     * @param columns those of the input, in an order that is the same in every copy
     */
    record Shared(int id, Relation input, List<Column> columns) implements Unary {
        /** Any other relation is better computed for each reader, with that reader's filters. */
        public static Relation ifVarying(int id, Relation input) {
            return input.canVary() ? new Shared(id, input, input.columns()) : input;
        }

        @Override
        public Relation over(Relation other) {
            return new Shared(id, other, columns);
        }
    }

    /** All rows of all inputs, whose columns have the types of {@code columns}, in the same order. */
    record Union(List<Relation> inputs, List<Column> columns) implements Relation {
        @Override
        public Relation mapInputs(UnaryOperator<Relation> change) {
            return new Union(inputs.stream().map(change).toList(), columns);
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
    }
}
