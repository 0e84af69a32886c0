package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The first {@code count} rows of a {@link Sort}, or any {@code count} rows of another input. */
public record Limit(Relation input, long count) implements Relation.Unary {
    @Override
    public Relation over(Relation other) {
        return new Limit(other, count);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        return Optional.empty();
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
        return visitor.limit(this);
    }
}
