package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds grouping sets and DISTINCT aggregates from plain aggregations.
 *
 * <p>A row is copied for each grouping set, with the other keys NULL. For DISTINCT, rows are first grouped by the keys and the
 * argument together, which spreads even a single group over all tasks. Different arguments each get a copy of the row in which
 * the others are NULL, and so are ignored.
 *
 * <pre>
 * count(DISTINCT a), count(DISTINCT b), sum(c) GROUP BY k
 *
 * k a b c  ->  k a - c  ->  group by k, a, b: state of sum(c)  ->  group by k: count(a), count(b), sum(c)
 *              k - b -
 * </pre>
 *
 * @param setNumber the column that tells the sets apart, if there are any
 */
record GroupPlan(
        TermBinder terms,
        Map<Column, Expression> keys,
        List<Set<Expression>> sets,
        @Nullable Column setNumber,
        Map<Aggregates.Measure, Column> measures) {
    Relation over(Relation input) {
        // Each is what one copy of the row holds beside the keys. The first also has the plain aggregations' arguments.
        Map<List<Expression>, Map<Column, Expression>> distinct = new LinkedHashMap<>();
        List<Aggregation> plain = new ArrayList<>();
        measures.forEach((measure, output) -> {
            if (measure.distinct()) {
                distinct.computeIfAbsent(
                        measure.arguments(),
                        arguments -> Expressions.definitions(
                                arguments.stream().map(this::columnLike).toList(), arguments));
            } else {
                plain.add(aggregation(measure, output, measure.arguments()));
            }
        });
        if (sets.isEmpty() && distinct.isEmpty()) {
            return Aggregate.of(input, keys, plain);
        }

        Map<Column, Expression> firstOnly = new LinkedHashMap<>();
        List<Aggregation> last = new ArrayList<>();
        for (Aggregation aggregation : plain) {
            List<Column> carried =
                    aggregation.arguments().stream().map(this::columnLike).toList();
            firstOnly.putAll(Expressions.definitions(carried, aggregation.arguments()));
            last.add(new Aggregation(
                    aggregation.output(), aggregation.call(), List.copyOf(carried), Aggregation.Phase.WHOLE));
        }
        List<Column> groupKeys = Stream.concat(keys.keySet().stream(), Stream.ofNullable(setNumber))
                .toList();
        List<Column> distinctKeys = distinct.values().stream()
                .flatMap(copy -> copy.keySet().stream())
                .toList();
        Relation rows = copies(
                input,
                Stream.of(groupKeys, distinctKeys, List.copyOf(firstOnly.keySet()))
                        .flatMap(List::stream)
                        .toList(),
                distinct.isEmpty() ? List.of(Map.of()) : List.copyOf(distinct.values()),
                firstOnly);

        if (!distinct.isEmpty()) {
            List<Aggregation> first = new ArrayList<>();
            for (int index = 0; index < last.size(); index++) {
                Aggregation whole = last.get(index);
                Column state =
                        terms.newColumn(whole.output().name(), whole.call().stateType());
                first.add(new Aggregation(state, whole.call(), whole.arguments(), Aggregation.Phase.TO_STATE));
                last.set(
                        index,
                        new Aggregation(whole.output(), whole.call(), List.of(state), Aggregation.Phase.FROM_STATES));
            }
            List<Column> both =
                    Stream.concat(groupKeys.stream(), distinctKeys.stream()).toList();
            rows = Aggregate.of(rows, Expressions.definitions(both, both), first);
        }
        measures.forEach((measure, output) -> {
            if (measure.distinct()) {
                last.add(aggregation(
                        measure,
                        output,
                        List.copyOf(requireNonNull(distinct.get(measure.arguments()))
                                .keySet())));
            }
        });
        return new Aggregate(rows, groupKeys, List.copyOf(groupKeys), last, grandTotal(groupKeys), false);
    }

    private Relation copies(
            Relation input,
            List<Column> columns,
            List<Map<Column, Expression>> distinct,
            Map<Column, Expression> firstOnly) {
        List<List<Expression>> projections = new ArrayList<>();
        for (Set<Expression> set : sets.isEmpty() ? List.of(Set.copyOf(keys.values())) : sets) {
            for (int copy = 0; copy < distinct.size(); copy++) {
                Map<Column, Expression> values = keysOf(set);
                values.putAll(distinct.get(copy));
                values.putAll(copy == 0 ? firstOnly : Map.of());
                projections.add(columns.stream()
                        .map(column -> values.getOrDefault(column, new Literal(column.type(), null)))
                        .toList());
            }
        }
        return projections.size() == 1
                ? new Project(input, columns, projections.get(0))
                : new Expand(input, columns, projections);
    }

    /** The keys that a set has, and its number: a bit for each key that it lacks, the first key highest. */
    private Map<Column, Expression> keysOf(Set<Expression> set) {
        Map<Column, Expression> values = new HashMap<>(keys);
        values.values().retainAll(set);
        long number = 0;
        for (Column key : keys.keySet()) {
            number = 2 * number + (values.containsKey(key) ? 0 : 1);
        }
        if (setNumber != null) {
            values.put(setNumber, new Literal(Type.BIGINT, number));
        }
        return values;
    }

    private @Nullable List<Literal> grandTotal(List<Column> groupKeys) {
        if (!groupKeys.isEmpty() && !sets.contains(Set.<Expression>of())) {
            return null;
        }
        Map<Column, Expression> values = keysOf(Set.of());
        return groupKeys.stream()
                .map(key -> (Literal) values.getOrDefault(key, new Literal(key.type(), null)))
                .toList();
    }

    private static Aggregation aggregation(Aggregates.Measure measure, Column output, List<Expression> arguments) {
        return new Aggregation(output, measure.call(), arguments, Aggregation.Phase.WHOLE);
    }

    private Column columnLike(Expression expression) {
        return terms.newColumn(Expressions.toSql(expression), expression.type());
    }
}
