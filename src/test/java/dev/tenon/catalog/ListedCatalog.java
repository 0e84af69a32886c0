package dev.tenon.catalog;

import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.PartitionFilter;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Has a list of partitions for one table, as a metastore would, and leaves all else to the script's catalog. */
final class ListedCatalog implements Catalog {
    private final Catalog script;
    private final String listed;
    private final Function<Table, List<Partition>> partitions;
    private final Consumer<Written> changes;

    ListedCatalog(
            Catalog script, String listed, Function<Table, List<Partition>> partitions, Consumer<Written> changes) {
        this.script = script;
        this.listed = listed;
        this.partitions = partitions;
        this.changes = changes;
    }

    @Override
    public List<Partition> partitions(Table table, Expression filter) {
        PartitionFilter admitted = new PartitionFilter(table, filter);
        return table.name().equals(listed)
                ? partitions.apply(table).stream()
                        .filter(partition -> admitted.admits(partition.values()))
                        .toList()
                : script.partitions(table, filter);
    }

    @Override
    public void written(Written change) {
        changes.accept(change);
    }

    @Override
    public Set<String> databaseNames() {
        return script.databaseNames();
    }

    @Override
    public Optional<Database> database(String name) {
        return script.database(name);
    }

    @Override
    public void define(Database database) {
        script.define(database);
    }

    @Override
    public void define(QualifiedName name, Table table) {
        script.define(name, table);
    }

    @Override
    public void define(QualifiedName name, View view) {
        script.define(name, view);
    }

    @Override
    public Set<String> tableNames(String database) {
        return script.tableNames(database);
    }

    @Override
    public boolean hasTable(QualifiedName name) {
        return script.hasTable(name);
    }

    @Override
    public Optional<Table> table(QualifiedName name) {
        return script.table(name);
    }

    @Override
    public Set<String> viewNames(String database) {
        return script.viewNames(database);
    }

    @Override
    public Optional<View> view(QualifiedName name) {
        return script.view(name);
    }

    @Override
    public void drop(QualifiedName name) {
        script.drop(name);
    }
}
