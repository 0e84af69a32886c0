package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds a random DOUBLE. As a column it is drawn once for a row, however often the planner copies what reads it. */
public record Draw(Relation input, Column column, long seed) implements Relation.Unary {
    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), Stream.of(column)).toList();
    }

    @Override
    public Relation over(Relation other) {
        return new Draw(other, column, seed);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        return Optional.of(input.itsColumns());
    }

    @Override
    public boolean multipliesRows() {
        return false;
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    @Override
    public boolean varies() {
        return true;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.draw(this);
    }
}
