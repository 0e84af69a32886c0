package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import java.util.List;

/** What a SELECT without FROM reads. */
public record SingleRow() implements Relation.Leaf {
    @Override
    public List<Column> columns() {
        return List.of();
    }

    @Override
    public <R> R byShape(ShapeVisitor<R> visitor) {
        return visitor.singleRow(this);
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.singleRow(this);
    }
}
