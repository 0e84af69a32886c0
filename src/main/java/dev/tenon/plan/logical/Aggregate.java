package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row for each distinct combination of the keys.
 *
 * @param keys each is the expression at the same position of {@code keyExpressions}
 * @param grandTotal the keys of a group that exists even if there are no rows
 * @param partial whether a group may come out in several rows, each with the states of some of its input
 */
public record Aggregate(
        Relation input,
        List<Column> keys,
        List<Expression> keyExpressions,
        List<Aggregation> aggregations,
        @Nullable List<Literal> grandTotal,
        boolean partial)
        implements Relation.Unary {
    /** Without keys there is always one row. */
    public static Aggregate of(Relation input, Map<Column, Expression> keys, List<Aggregation> aggregations) {
        return new Aggregate(
                input,
                List.copyOf(keys.keySet()),
                List.copyOf(keys.values()),
                aggregations,
                keys.isEmpty() ? List.of() : null,
                false);
    }

    public Aggregate computing(List<Aggregation> others) {
        return new Aggregate(input, keys, keyExpressions, others, grandTotal, partial);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(keys.stream(), aggregations.stream().map(Aggregation::output))
                .toList();
    }

    @Override
    public Relation over(Relation other) {
        return new Aggregate(other, keys, keyExpressions, aggregations, grandTotal, partial);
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
        passed.keySet().removeIf(key -> key.type().hasUnlikeEquals());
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
        return aggregations.stream().anyMatch(aggregation -> !aggregation.call().isDeterministic());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.aggregate(this);
    }
}
