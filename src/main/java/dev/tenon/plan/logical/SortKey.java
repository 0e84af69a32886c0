package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.vector.key.Ordering;
import java.util.List;

/** One column of an ORDER BY or a SORT BY. */
public record SortKey(Column column, boolean ascending, boolean nullsFirst) {
    /** For batches with these columns. */
    public static Ordering ordering(List<SortKey> keys, List<Column> layout) {
        return new Ordering(keys.stream()
                .map(key ->
                        new Ordering.Part(layout.indexOf(key.column), key.column.type(), key.ascending, key.nullsFirst))
                .toList());
    }
}
