package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Traits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each column is the expression at the same position. One that is only passed on is its own expression. */
public record Project(Relation input, List<Column> columns, List<Expression> expressions) implements Relation.Unary {
    public static Project of(Relation input, Map<Column, Expression> definitions) {
        return new Project(input, List.copyOf(definitions.keySet()), List.copyOf(definitions.values()));
    }

    @Override
    public Relation over(Relation other) {
        return new Project(other, columns, expressions);
    }

    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        return expressions.stream().anyMatch(expression -> expression.calls(Traits.Role.REMEMBERS))
                ? Optional.empty()
                : Optional.of(Expressions.definitions(columns, expressions));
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
        return visitor.project(this);
    }
}
