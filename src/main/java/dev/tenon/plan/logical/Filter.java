package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public record Filter(Relation input, Expression condition) implements Relation.Unary {
    public static Relation of(Relation input, List<Expression> terms) {
        return terms.isEmpty() ? input : new Filter(input, Expressions.and(terms));
    }

    @Override
    public Relation over(Relation other) {
        return new Filter(other, condition);
    }

    @Override
    public List<Expression> expressions() {
        return List.of(condition);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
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
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.filter(this);
    }
}
