package dev.tenon.catalog.script;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Constraints;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.Figures;
import dev.tenon.catalog.Locks;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Recording;
import dev.tenon.catalog.Transaction;
import dev.tenon.catalog.View;
import dev.tenon.catalog.Written;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Keeps definitions in memory. A table's partitions are whatever folders it has, until the script makes them differ from those. */
public final class ScriptCatalog implements Catalog {
    private final Map<String, Database> databases = new HashMap<>();
    private final Map<QualifiedName, Supplier<Table>> tables = new HashMap<>();
    private final Map<QualifiedName, View> views = new HashMap<>();

    private final Map<QualifiedName, Details> details = new HashMap<>();
    private final Map<QualifiedName, PermanentFunction> functions = new HashMap<>();

    /** A table in here has its full name in its definition too, by which it is found again. */
    private final Map<QualifiedName, NavigableMap<String, Partition>> listed = new HashMap<>();

    private final Supplier<Configuration> configuration;
    private final Consumer<String> warnings;

    public ScriptCatalog() {
        this(FileSystems::newConfiguration, warning -> {});
    }

    public ScriptCatalog(Supplier<Configuration> configuration, Consumer<String> warnings) {
        this.configuration = configuration;
        this.warnings = warnings;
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
        databases.putIfAbsent(database, new Database(database));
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
        table.ifPresent(fetched -> put(name, fetched));
        return table;
    }

    @Override
    public void define(QualifiedName name, Table table, Details given) {
        put(name, table);
        details.put(name, given);
    }

    private void put(QualifiedName name, Table table) {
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
    public void define(QualifiedName name, View view, Supplier<View.Expansion> expansion) {
        views.put(name, view);
    }

    @Override
    public void drop(QualifiedName name, boolean purge) {
        tables.remove(name);
        views.remove(name);
        details.remove(name);
        listed.remove(name);
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public void dropDatabase(String name) {
        databases.remove(name);
    }

    /** What a folder holds shows when it is listed. */
    @Override
    public void requireUsable(QualifiedName name, boolean toChange) {}

    @Override
    public Constraints constraints(QualifiedName name) {
        return Constraints.NONE;
    }

    @Override
    public Details details(QualifiedName name) {
        return details.getOrDefault(name, Details.NONE);
    }

    @Override
    public Table complete(QualifiedName name, Table table, Details given) {
        return table;
    }

    @Override
    public void alter(QualifiedName name, Alteration alteration) {
        Table before = table(name).orElseThrow();
        Partition whole = ScriptPartitions.altered(Partition.wholeOf(before), alteration);
        boolean forAll = (alteration instanceof Alteration.Columns columns && columns.cascade())
                || (alteration instanceof Alteration.Properties properties && !properties.ofSerDe());
        if (!forAll && !before.partitionColumns().isEmpty()) {
            partitionList(name, before).keepIfAny();
        }
        if (forAll && listed.containsKey(name)) {
            listed.get(name)
                    .replaceAll((unused, partition) -> alteration instanceof Alteration.Columns
                            ? partition.with(
                                    partition.location(),
                                    new Storage(
                                            partition.storage().format(),
                                            whole.storage().columns(),
                                            partition.storage().properties()))
                            : ScriptPartitions.altered(partition, alteration));
        }
        put(name, table(name).orElseThrow().at(whole.location()).storedAs(whole.storage()));
        if (alteration instanceof Alteration.Columns columns) {
            details.put(
                    name,
                    new Details(
                            columns.commentsAfter(
                                    before.columns(), details(name).comments()),
                            details(name).serDeProperties()));
        } else if (alteration instanceof Alteration.Properties properties && properties.ofSerDe()) {
            details.put(
                    name,
                    details(name).and(new Details(Map.of(), properties.set().keySet())));
        }
    }

    /** For whatever table the script has defined at the first location. */
    public void relocate(String from, String to) {
        details.keySet().stream()
                .filter(name -> table(name).orElseThrow().location().equals(from))
                .toList()
                .forEach(name -> relocate(name, to));
    }

    /** For a table whose directory has been moved, with the partitions in it. */
    public void relocate(QualifiedName name, String location) {
        Table table = table(name).orElseThrow();
        Path from = FileSystems.path(FileSystems.qualify(table.location(), configuration.get()));
        Path to = FileSystems.path(FileSystems.qualify(location, configuration.get()));
        listed.getOrDefault(name, new TreeMap<>()).replaceAll((unused, partition) -> {
            Path folder = FileSystems.path(partition.location());
            return Directories.contains(from, folder)
                    ? partition.with(
                            Directories.below(to, Directories.relative(from, folder))
                                    .toString(),
                            partition.storage())
                    : partition;
        });
        put(name, table.at(location));
    }

    @Override
    public void rename(QualifiedName from, QualifiedName to) {
        table(from).ifPresent(table -> define(to, table.named(to.toString()), details(from)));
        view(from).ifPresent(view -> views.put(to, view));
        Optional.ofNullable(listed.get(from)).ifPresent(partitions -> listed.put(to, partitions));
        drop(from, false);
    }

    @Override
    public Set<String> functionNames(String database) {
        return namesIn(database, functions.keySet());
    }

    @Override
    public Optional<PermanentFunction> function(QualifiedName name) {
        return Optional.ofNullable(functions.get(name));
    }

    @Override
    public void define(QualifiedName name, PermanentFunction function) {
        functions.put(name, function);
    }

    @Override
    public void dropFunction(QualifiedName name) {
        functions.remove(name);
    }

    /** Without a list, the folders are pruned in the same walk that finds the files. */
    @Override
    public List<Partition> partitions(Table table, Expression filter) {
        if (!listsFoldersOf(table)) {
            return List.of(Partition.wholeOf(table));
        }
        PartitionList list = partitionList(QualifiedName.of(table).orElseThrow(), table);
        return list.get(PartitionNames.matching(table, list.names(), filter)).stream()
                .map(PartitionList.Listed::partition)
                .toList();
    }

    @Override
    public Map<Integer, Long> distinctValues(Table table) {
        return Map.of();
    }

    @Override
    public void store(QualifiedName name, List<Figures> figures) {
        throw new UnsupportedOperationException("The statistics of a script's table lie in its directory");
    }

    @Override
    public boolean listsFoldersOf(Table table) {
        return QualifiedName.of(table).filter(listed::containsKey).isPresent();
    }

    @Override
    public ScriptPartitions partitionList(QualifiedName name, Table table) {
        return new ScriptPartitions(
                table,
                details(name),
                listed.get(name),
                partitions -> {
                    listed.put(name, partitions);
                    put(name, table(name).orElseThrow().named(name.toString()));
                },
                configuration.get(),
                warnings);
    }

    @Override
    public Transaction transaction(Table table) {
        throw Transactions.refusal("Table " + table.name());
    }

    @Override
    public Locks locks() {
        return Locks.NONE;
    }

    @Override
    public Recording record(List<Written> changes) {
        return withdrawal -> changes.stream()
                .filter(change -> listsFoldersOf(change.table()))
                .forEach(
                        change -> partitionList(QualifiedName.of(change.table()).orElseThrow(), change.table())
                                .record(change.parts()));
    }

    @Override
    public void endStatement() {}

    @Override
    public void close() {}
}
