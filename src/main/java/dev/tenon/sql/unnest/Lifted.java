package dev.tenon.sql.unnest;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Relation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A correlated relation in two parts: rows that read no outer column, and the conditions that pick those of one outer row.
 *
 * @param pins if the rows have been joined to the {@link Domain}, their column for each outer one. The conditions are then just
 *     that the two are the same. Otherwise empty
 */
record Lifted(Relation rows, List<Expression> conditions, Map<Column, Expression> pins) {
    static Lifted of(Relation rows, List<Expression> conditions) {
        return new Lifted(rows, conditions, Map.of());
    }

    static Lifted pinned(Relation rows, List<Column> parameters, List<Column> columns) {
        return new Lifted(
                rows,
                IntStream.range(0, parameters.size())
                        .<Expression>mapToObj(index -> Functions.test(
                                Call.NULL_SAFE_EQUAL, List.of(parameters.get(index), columns.get(index))))
                        .toList(),
                Expressions.definitions(parameters, columns));
    }

    boolean isPinned() {
        return !pins.isEmpty();
    }

    /** For rows that still have the columns that the conditions read. */
    Lifted with(Relation other) {
        return new Lifted(other, conditions, pins);
    }

    /** An expression with the pins in place of the outer columns. */
    Expression inward(Expression expression) {
        return Expressions.substitute(expression, pins);
    }

    /** The columns of the rows that the conditions read. */
    List<Column> matchedColumns() {
        Set<Column> read = Expressions.columns(Expressions.and(conditions));
        read.retainAll(Set.copyOf(rows.columns()));
        return List.copyOf(read);
    }
}
