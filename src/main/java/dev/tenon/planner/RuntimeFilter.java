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

/** Turns the key values of a finished side of a join into a condition that the other side's rows must meet to match. */
final class RuntimeFilter {
    private RuntimeFilter() {}

    /** One term for each key of {@code side} that is one of {@code columns}, unless the join keeps that side's unmatched rows. */
    static List<Expression> terms(Node.Join join, Side side, Measurement other, List<Column> columns) {
        if (join.spec().type().keepsUnmatched(side)) {
            return List.of();
        }
        List<Expression> terms = new ArrayList<>();
        new TreeMap<>(other.keyValues()).forEach((index, values) -> {
            if (join.plainKeys(side).get(index) instanceof Column column && columns.contains(column)) {
                term(column, join.spec().input(side.other()).keys().get(index).type(), values)
                        .ifPresent(terms::add);
            }
        });
        return terms;
    }

    private static Optional<Expression> term(Column column, Type type, KeyProfile.KeyValues values) {
        List<Expression> literals = new ArrayList<>();
        for (int row = 0; row < values.sorted().size(); row++) {
            Object value = Values.get(type, values.sorted(), row);
            // Bytes that are not UTF-8 do not survive in a literal.
            if (value instanceof String text && text.indexOf('\uFFFD') >= 0) {
                return Optional.empty();
            }
            literals.add(new Literal(type, value));
        }
        if (literals.isEmpty()) {
            return Optional.of(Literal.FALSE);
        }
        if (values.complete()) {
            return Optional.of(Functions.test(
                    Call.IN, Stream.concat(Stream.of(column), literals.stream()).toList()));
        }
        return Optional.of(Expressions.and(List.of(
                Functions.test(">=", List.of(column, literals.get(0))),
                Functions.test("<=", List.of(column, literals.get(1))))));
    }
}
