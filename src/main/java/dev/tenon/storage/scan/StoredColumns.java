package dev.tenon.storage.scan;

import dev.tenon.expression.Casts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.storage.format.schema.Matching;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads a table's columns from chunks whose partition may have had others: fewer, more, or of earlier types. */
final class StoredColumns {
    private final TableScan request;
    private final List<Function<Batch, Vector>> outputs = new ArrayList<>();

    StoredColumns(TableScan scan, Chunk chunk) {
        Table table = scan.table();
        List<Field> stored = chunk.storage().columns();
        List<Integer> read = scan.positions().stream()
                .filter(position -> position < Math.min(table.columns().size(), stored.size()))
                .distinct()
                .toList();
        Set<Column> unchanged = new HashSet<>();
        for (int position : scan.positions()) {
            Column column = table.filterColumn(position);
            int place = read.indexOf(position);
            if (position >= table.columns().size()) {
                Literal value =
                        chunk.partitionValues().get(position - table.columns().size());
                Vector one = Values.toRow(value.type(), value.value());
                outputs.add(batch -> Vectors.repeat(one, batch.size()));
            } else if (place < 0) {
                outputs.add(batch -> Vectors.allNull(column.type(), batch.size()));
            } else {
                Type type = stored.get(position).type();
                UnaryOperator<Vector> change = new Evolution(chunk.path(), column.name(), Casts::cast)
                        .change(type, column.type(), Matching.BY_POSITION);
                outputs.add(batch -> change.apply(batch.column(place)));
                if (type.equals(column.type())) {
                    unchanged.add(column);
                }
            }
        }
        // The filter's literals are of the table's types, so it says nothing of a column that is stored as another.
        Expression filter =
                stored.equals(table.columns()) ? scan.filter() : Expressions.impliedFor(scan.filter(), unchanged);
        request = new TableScan(table.storedAs(chunk.storage()), read, filter);
    }

    /** What the format is to read. */
    TableScan request() {
        return request;
    }

    /** Makes the scan's columns of those, with the partition's values among them. */
    Batch arrange(Batch read) {
        List<Vector> columns = new ArrayList<>(outputs.size());
        outputs.forEach(output -> columns.add(output.apply(read)));
        return new Batch(read.size(), columns);
    }
}
