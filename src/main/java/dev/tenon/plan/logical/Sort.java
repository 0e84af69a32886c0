package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** With {@code distribution} columns, rows that agree on them meet in one task, and each task sorts its own. */
public record Sort(Relation input, List<Column> distribution, List<SortKey> keys) implements Relation.Unary {
    @Override
    public Relation over(Relation other) {
        return new Sort(other, distribution, keys);
    }

    @Override
    public List<Column> expressions() {
        return Stream.concat(distribution.stream(), keys.stream().map(SortKey::column))
                .toList();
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
        return visitor.sort(this);
    }
}
