package dev.tenon.sql.unnest;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.vector.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** 0.0 and -0.0 are one value in a {@link Domain}. So a subquery that could tell them apart gets the sign as another outer column. */
final class SignsOfZero {
    private final Unnester unnester;
    private final Set<Column> parameters;
    private final Map<Column, Column> signs = new LinkedHashMap<>();

    SignsOfZero(Unnester unnester, Set<Column> parameters) {
        this.unnester = unnester;
        this.parameters = parameters;
    }

    /** The expression, with each floating-point outer column made from its value and its sign, unless it is only compared. */
    Expression restore(Expression expression) {
        return expression.match(
                this::restore,
                literal -> literal,
                call -> call.with(call.arguments().stream()
                        .map(argument ->
                                argument instanceof Column && call.traits().role() == Traits.Role.COMPARES
                                        ? argument
                                        : restore(argument))
                        .toList()));
    }

    private Expression restore(Column column) {
        if (!column.type().isFloatingPoint() || !parameters.contains(column)) {
            return column;
        }
        Column negative = signs.computeIfAbsent(
                column, unused -> unnester.identifiers().newColumn(column.name() + " is -0.0", Type.BOOLEAN));
        return Functions.CATALOG.exactly(Call.IF, column.type(), List.of(negative, negativeZero(column), column));
    }

    boolean areNeeded() {
        return !signs.isEmpty();
    }

    /** The outer rows, with the signs that {@link #restore} has used. */
    Relation addTo(Relation rows) {
        Map<Column, Expression> definitions = rows.itsColumns();
        signs.forEach((column, negative) -> {
            Literal zero = negativeZero(column);
            definitions.put(negative, Expressions.and(List.of(equal(column, zero), equal(hash(column), hash(zero)))));
        });
        return Project.of(rows, definitions);
    }

    private static Literal negativeZero(Column column) {
        return new Literal(column.type(), -0.0);
    }

    private static Expression equal(Expression one, Expression other) {
        return Functions.test(Call.EQUAL, List.of(one, other));
    }

    /** Hive's hash goes by the bits. */
    private static Expression hash(Expression number) {
        return Functions.CATALOG.exactly("hash", Type.INT, List.of(number));
    }
}
