package dev.tenon.function.define;

import static java.util.stream.Collectors.joining;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.vector.Field;
import java.util.List;

/**
 * A table function applied to arguments.
 *
 * @param results the columns that it makes, with the names that they have unless the query gives others
 */
public record TableCall(TableFunction function, List<Expression> arguments, List<Field> results) {
    /** The same function of other arguments, which have the same types. */
    public TableCall with(List<Expression> others) {
        return new TableCall(function, List.copyOf(others), results);
    }

    public double rowsPerRow(double argumentBytes) {
        return function.fanout().rows(this, argumentBytes);
    }

    public String toSql() {
        return arguments.stream().map(Expressions::toSql).collect(joining(", ", function.name() + "(", ")"));
    }
}
