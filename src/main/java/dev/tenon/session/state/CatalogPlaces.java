package dev.tenon.session.state;

import dev.tenon.catalog.Catalogs;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.expression.Expression;
import dev.tenon.storage.acid.Horizon;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Map;

/** Asks each table's own catalog where its rows lie. */
public record CatalogPlaces(Catalogs catalogs, SessionSettings settings) implements Tables.Places {
    @Override
    public List<Partition> of(Table table, Expression filter) {
        return catalogs.of(table).partitions(table, filter).stream()
                .map(partition -> partition.under(settings.current()))
                .toList();
    }

    @Override
    public Horizon horizon(Table table) {
        return catalogs.of(table)
                .transaction(table)
                .horizon(QualifiedName.of(table).orElseThrow());
    }

    @Override
    public Map<Integer, Long> distinctValues(Table table) {
        return catalogs.of(table).distinctValues(table);
    }
}
