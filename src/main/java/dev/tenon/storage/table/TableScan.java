package dev.tenon.storage.table;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to read of a table.
 *
 * @param positions the columns, by their place in {@link Table#allColumns}
 * @param filter over {@link Table#filterColumn}s. The reader may use it to skip rows, and need not
 */
public record TableScan(Table table, List<Integer> positions, Expression filter) {
    public Column filterColumn(int position) {
        return table.filterColumn(position);
    }

    /** The scan's batches, as a filter names their columns. */
    public List<Column> filterColumns() {
        return positions.stream().map(table::filterColumn).toList();
    }

    public TableScan and(Expression term) {
        return new TableScan(
                table,
                positions,
                Expressions.and(Stream.of(filter, term)
                        .flatMap(part -> Expressions.conjuncts(part).stream())
                        .toList()));
    }

    public TableScan unfiltered() {
        return new TableScan(table, positions, Literal.TRUE);
    }
}
