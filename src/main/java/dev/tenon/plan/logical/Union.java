package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** All rows of all inputs, whose columns have the types of {@code columns}, in the same order. */
public record Union(List<Relation> inputs, List<Column> columns) implements Relation {
    @Override
    public Relation mapInputs(UnaryOperator<Relation> change) {
        return new Union(inputs.stream().map(change).toList(), columns);
    }

    @Override
    public List<Expression> expressions() {
        return List.of();
    }

    @Override
    public <R> R byShape(ShapeVisitor<R> visitor) {
        return visitor.union(this);
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.union(this);
    }
}
