package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes an outer join stop padding a side where some condition above it would drop every padded row. */
final class OuterJoins {
    private OuterJoins() {}

    static Relation simplify(Relation relation) {
        return simplify(relation, Set.of());
    }

    /** A row with NULL in any of the {@code required} columns makes no difference to the result. */
    private static Relation simplify(Relation relation, Set<Column> required) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Relation scan(Scan scan) {
                return scan;
            }

            @Override
            public Relation singleRow(SingleRow row) {
                return row;
            }

            @Override
            public Relation shared(Shared shared) {
                return shared;
            }

            @Override
            public Relation unary(Relation.Unary unary) {
                return unary.over(simplify(unary.input(), requiredBelow(unary, required)));
            }

            @Override
            public Relation union(Union union) {
                return union.mapInputs(OuterJoins::simplify);
            }

            @Override
            public Relation join(Join join) {
                return simplifyJoin(join, required);
            }
        });
    }

    /** To require a column is to filter by it, so the requirement goes wherever a filter may. */
    private static Set<Column> requiredBelow(Relation.Unary unary, Set<Column> required) {
        if (unary instanceof Filter filter) {
            return both(required, neededToHold(filter.condition()));
        }
        Set<Column> below = new HashSet<>();
        unary.passesFilterOn()
                .orElse(Map.of())
                .forEach((column, expression) ->
                        below.addAll(required.contains(column) ? neededForValue(expression) : Set.of()));
        return below;
    }

    private static Relation simplifyJoin(Join join, Set<Column> required) {
        boolean keepsLeft = join.type().keepsUnmatched(Side.LEFT)
                && Collections.disjoint(required, join.right().columns());
        boolean keepsRight = join.type().keepsUnmatched(Side.RIGHT)
                && Collections.disjoint(required, join.left().columns());
        JoinType type = !join.type().emitsPairs()
                ? join.type()
                : keepsLeft
                        ? (keepsRight ? JoinType.FULL : JoinType.LEFT)
                        : (keepsRight ? JoinType.RIGHT : JoinType.INNER);
        Set<Column> toMatch = neededToHold(join.condition());
        Function<Side, Relation> input = side -> simplify(
                join.input(side),
                both(
                        side == Side.LEFT || type.emitsPairs() ? required : Set.of(),
                        type.keepsUnmatched(side) ? Set.of() : toMatch));
        return new Join(type, input.apply(Side.LEFT), input.apply(Side.RIGHT), join.condition());
    }

    /** The columns that are not NULL wherever a condition is TRUE. */
    private static Set<Column> neededToHold(Expression condition) {
        if (!(condition instanceof Call call)) {
            return neededForValue(condition);
        }
        Stream<Set<Column>> ofArguments = call.arguments().stream().map(OuterJoins::neededToHold);
        return switch (call.function()) {
            case Call.AND -> ofArguments.flatMap(Set::stream).collect(Collectors.toSet());
            case Call.OR ->
                ofArguments
                        .reduce((one, other) ->
                                one.stream().filter(other::contains).collect(Collectors.toSet()))
                        .orElseThrow();
            case Call.IS_NOT_NULL -> neededForValue(call.argument(0));
            default -> neededForValue(call);
        };
    }

    /** The columns that are not NULL wherever an expression is not. */
    private static Set<Column> neededForValue(Expression expression) {
        return expression.match(Set::of, literal -> Set.of(), call -> {
            // IN is strict in its first argument alone.
            int strict = call.traits().strict()
                    ? call.arguments().size()
                    : call.function().equals(Call.IN) ? 1 : 0;
            return call.arguments().stream()
                    .limit(strict)
                    .flatMap(argument -> neededForValue(argument).stream())
                    .collect(Collectors.toSet());
        });
    }

    private static Set<Column> both(Set<Column> one, Set<Column> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }
}
