package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.storage.table.Table;
import java.util.List;

/**
 * Rows of a table.
 *
 * @param positions for each column, its place in {@link Table#allColumns}
 */
public record Scan(Table table, List<Column> columns, List<Integer> positions) implements Relation.Leaf {

    @Override
    public <R> R byShape(ShapeVisitor<R> visitor) {
        return visitor.scan(this);
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.scan(this);
    }
}
