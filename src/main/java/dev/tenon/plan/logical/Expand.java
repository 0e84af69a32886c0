package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each input row becomes one row for each projection. */
public record Expand(Relation input, List<Column> columns, List<List<Expression>> projections)
        implements Relation.Unary {
    @Override
    public Relation over(Relation other) {
        return new Expand(other, columns, projections);
    }

    @Override
    public List<Expression> expressions() {
        return projections.stream().flatMap(List::stream).toList();
    }

    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        return Optional.empty();
    }

    @Override
    public boolean multipliesRows() {
        return true;
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.expand(this);
    }
}
