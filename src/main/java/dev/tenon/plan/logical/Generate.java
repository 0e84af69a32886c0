package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.define.TableCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Each input row beside each row that a table function makes of it.
 *
 * @param made the function's columns
 * @param outer whether a row of which nothing is made is kept, with NULLs
 */
public record Generate(Relation input, TableCall call, List<Column> made, boolean outer) implements Relation.Unary {
    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), made.stream()).toList();
    }

    @Override
    public Relation over(Relation other) {
        return new Generate(other, call, made, outer);
    }

    @Override
    public List<Expression> expressions() {
        return call.arguments();
    }

    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        return call.function().independent() ? Optional.of(input.itsColumns()) : Optional.empty();
    }

    @Override
    public boolean multipliesRows() {
        return true;
    }

    /** A function that holds rows back may push some in a task that had no input. */
    @Override
    public boolean keepsValues() {
        return call.function().independent();
    }

    @Override
    public boolean varies() {
        return !call.function().independent();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.generate(this);
    }
}
