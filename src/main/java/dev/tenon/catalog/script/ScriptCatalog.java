package dev.tenon.catalog.script;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.catalog.Written;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps definitions in memory. It has no list of partitions: a table's are whatever folders it has when it is read. */
public final class ScriptCatalog implements Catalog {
    private final Map<String, Database> databases = new HashMap<>();
    private final Map<QualifiedName, Supplier<Table>> tables = new HashMap<>();
    private final Map<QualifiedName, View> views = new HashMap<>();

    public ScriptCatalog() {
        bring(Database.DEFAULT);
    }

    /** Defines {@code table} or {@code database.table}. The definition is fetched once, when it is first needed. */
    public void register(String name, Supplier<Table> definition) {
        String lower = name.toLowerCase(Locale.ROOT);
        int dot = lower.indexOf('.');
        String database = dot < 0 ? Database.DEFAULT : lower.substring(0, dot);
        bring(database);
        if (tables.putIfAbsent(new QualifiedName(database, lower.substring(dot + 1)), definition) != null) {
            throw TenonException.usage("The table " + lower + " is given twice. Rename one.");
        }
    }

    /** A table brings its database with it, since SHOW CREATE TABLE prints no CREATE DATABASE. */
    private void bring(String database) {
        databases.putIfAbsent(database, new Database(database, null));
    }

    @Override
    public Set<String> databaseNames() {
        return Set.copyOf(databases.keySet());
    }

    @Override
    public Optional<Database> database(String name) {
        return Optional.ofNullable(databases.get(name));
    }

    @Override
    public void define(Database database) {
        databases.put(database.name(), database);
    }

    @Override
    public Set<String> tableNames(String database) {
        return namesIn(database, tables.keySet());
    }

    @Override
    public boolean hasTable(QualifiedName name) {
        return tables.containsKey(name);
    }

    @Override
    public Optional<Table> table(QualifiedName name) {
        Optional<Table> table = Optional.ofNullable(tables.get(name)).map(Supplier::get);
        table.ifPresent(fetched -> define(name, fetched));
        return table;
    }

    @Override
    public void define(QualifiedName name, Table table) {
        bring(name.database());
        tables.put(name, () -> table);
    }

    @Override
    public Set<String> viewNames(String database) {
        return namesIn(database, views.keySet());
    }

    private static Set<String> namesIn(String database, Set<QualifiedName> all) {
        return all.stream()
                .filter(name -> name.database().equals(database))
                .map(QualifiedName::name)
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<View> view(QualifiedName name) {
        return Optional.ofNullable(views.get(name));
    }

    @Override
    public void define(QualifiedName name, View view) {
        views.put(name, view);
    }

    @Override
    public void drop(QualifiedName name) {
        tables.remove(name);
        views.remove(name);
    }

    /** The folders are pruned as they are listed, in the same walk that finds the files. */
    @Override
    public List<Partition> partitions(Table table, Expression filter) {
        return List.of(Partition.wholeOf(table));
    }

    /** The folders are the only record, and they have changed already. */
    @Override
    public void written(Written change) {}
}
