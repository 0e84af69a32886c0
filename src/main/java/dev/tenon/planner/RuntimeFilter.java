package dev.tenon.planner;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.Side;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The values that a column must have for its row to match any on the finished side of a join. */
record RuntimeFilter(Column column, List<Expression> values, boolean complete) {
    /** One for each key of {@code side} that is a column, unless the join keeps that side's unmatched rows. */
    static List<RuntimeFilter> of(Node.Join join, Side side, Measurement other) {
        if (join.spec().type().keepsUnmatched(side)) {
            return List.of();
        }
        List<RuntimeFilter> filters = new ArrayList<>();
        new TreeMap<>(other.keyValues()).forEach((index, values) -> {
            if (join.plainKeys(side).get(index) instanceof Column column) {
                of(column, join.spec().input(side.other()).keys().get(index).type(), values)
                        .ifPresent(filters::add);
            }
        });
        return filters;
    }

    private static Optional<RuntimeFilter> of(Column column, Type type, KeyProfile.KeyValues values) {
        List<Expression> literals = new ArrayList<>();
        for (int row = 0; row < values.sorted().size(); row++) {
            Object value = Values.get(type, values.sorted(), row);
            // Bytes that are not UTF-8 do not survive in a literal.
            if (value instanceof String text && text.indexOf('\uFFFD') >= 0) {
                return Optional.empty();
            }
            literals.add(new Literal(type, value));
        }
        return Optional.of(new RuntimeFilter(column, literals, values.complete()));
    }

    RuntimeFilter on(Column other) {
        return new RuntimeFilter(other, values, complete);
    }

    Expression condition() {
        if (values.isEmpty()) {
            return Literal.FALSE;
        }
        if (complete) {
            return Functions.test(
                    Call.IN, Stream.concat(Stream.of(column), values.stream()).toList());
        }
        return Expressions.and(List.of(
                Functions.test(">=", List.of(column, values.get(0))),
                Functions.test("<=", List.of(column, values.get(1)))));
    }
}
