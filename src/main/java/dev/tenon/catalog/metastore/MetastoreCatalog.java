package dev.tenon.catalog.metastore;

import static java.util.Objects.requireNonNull;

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
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.catalog.metastore.client.MetastoreSettings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.publish.Notes;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.ResourceType;
import org.apache.hadoop.hive.metastore.api.ResourceUri;
import org.jspecify.annotations.Nullable;

/** What it fetches is kept for one statement, so that all of that sees one definition of each table. */
public final class MetastoreCatalog implements Catalog {
    /** Adding up the statistics of more would cost the server too much for what they tell. */
    private static final int MOST_PARTITIONS_COUNTED = 400;

    /** The columns that have accurate statistics in all of some partitions. */
    private record Counted(List<String> partitions, Set<String> columns) {}

    private record Answer(Expression filter, Optional<List<Long>> traces, List<Partition> partitions) {}

    private final Connection connection;
    private final MetastoreLocks locks;
    private final MetastoreSettings settings;
    private final Supplier<Configuration> configuration;
    private final Consumer<String> warnings;
    private final boolean settles;
    private final Map<String, Optional<Database>> databases = new HashMap<>();
    private final Map<QualifiedName, Optional<TableEntry>> entries = new HashMap<>();
    private final Map<QualifiedName, Counted> counted = new HashMap<>();
    private final Map<Table, Answer> answers = new HashMap<>();

    private volatile @Nullable MetastoreTransaction transaction;

    /** Nothing is contacted before it is needed. The {@code configuration} is for file systems. */
    public static Catalog of(
            MetastoreSettings settings, Supplier<Configuration> configuration, Consumer<String> warnings) {
        return new MetastoreCatalog(settings, configuration, warnings, true);
    }

    /** For a caller that only asks for definitions, and must change nothing. It leaves what dead runs have left half done. */
    public static Catalog toRead(MetastoreSettings settings, Supplier<Configuration> configuration) {
        return new MetastoreCatalog(settings, configuration, warning -> {}, false);
    }

    private MetastoreCatalog(
            MetastoreSettings settings,
            Supplier<Configuration> configuration,
            Consumer<String> warnings,
            boolean settles) {
        this.settings = settings;
        this.settles = settles;
        connection = new Connection(settings);
        locks = new MetastoreLocks(
                settings, name -> entry(name).map(TableEntry::isExternal).orElse(true));
        this.configuration = configuration;
        this.warnings = warnings;
    }

    private Registrar registrar() {
        return new Registrar(connection, configuration.get(), warnings);
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public Set<String> databaseNames() {
        return Set.copyOf(connection.ask(Calls.GET_ALL_DATABASES));
    }

    @Override
    public Optional<Database> database(String name) {
        return databases.computeIfAbsent(
                name,
                unused -> !isName(name)
                        ? Optional.empty()
                        : connection
                                .find(Calls.GET_DATABASE, name)
                                .map(struct -> new Database(
                                        name,
                                        struct.getLocationUri(),
                                        Objects.requireNonNullElse(struct.getDescription(), ""),
                                        Objects.requireNonNullElse(struct.getParameters(), Map.of()))));
    }

    /** A server takes {@code @a#b} for the database b of the catalog a. */
    private static boolean isName(String database) {
        return !database.startsWith("@");
    }

    @Override
    public void define(Database database) {
        org.apache.hadoop.hive.metastore.api.Database struct = new org.apache.hadoop.hive.metastore.api.Database(
                database.name(),
                database.comment().isEmpty() ? null : database.comment(),
                database.location(),
                database.properties());
        struct.setOwnerName(connection.user());
        struct.setOwnerType(PrincipalType.USER);
        change(Calls.CREATE_DATABASE, struct);
    }

    @Override
    public void dropDatabase(String name) {
        change(Calls.DROP_DATABASE, name, true, false);
    }

    private void change(Call<?> call, Object... arguments) {
        databases.clear();
        entries.clear();
        connection.tell(call, arguments);
    }

    @Override
    public Set<String> tableNames(String database) {
        Set<String> names = new HashSet<>(connection.ask(Calls.GET_ALL_TABLES, database));
        names.removeAll(viewNames(database));
        return names;
    }

    @Override
    public Set<String> viewNames(String database) {
        return Set.copyOf(connection.ask(Calls.GET_TABLES_BY_TYPE, database, "*", TableEntry.VIEW));
    }

    private Optional<TableEntry> entry(QualifiedName name) {
        Optional<TableEntry> entry = entries.get(name);
        if (entry == null) {
            entry = TableEntry.fetch(connection, name);
            if (entry.isEmpty() && settles && settlesCreation(name)) {
                entry = TableEntry.fetch(connection, name);
            }
            entries.put(name, entry);
        }
        return entry;
    }

    /** A run may have died between publishing the files of a new table in their usual place and creating it. */
    private boolean settlesCreation(QualifiedName name) {
        return name.name().matches("\\w+")
                && database(name.database())
                        .map(Database::location)
                        .filter(parent -> FileSystems.isKnown(parent, configuration.get()))
                        .filter(parent -> registrar().settleCreation(name, parent + "/" + name.name()))
                        .isPresent();
    }

    private TableEntry existing(QualifiedName name) {
        return entry(name)
                .orElseThrow(() -> TenonException.environment(
                        "Another program dropped " + name + " while this statement ran.", null));
    }

    /** To be changed and stored, so it is not the one that the statement has seen. */
    private TableEntry latest(QualifiedName name) {
        entries.remove(name);
        return existing(name).copy();
    }

    private TableEntry entryOf(Table table) {
        return existing(QualifiedName.of(table).orElseThrow());
    }

    @Override
    public boolean hasTable(QualifiedName name) {
        return entry(name).filter(entry -> !entry.isView()).isPresent();
    }

    @Override
    public Optional<Table> table(QualifiedName name) {
        return entry(name).filter(entry -> !entry.isView()).map(TableEntry::definition);
    }

    @Override
    public void requireUsable(QualifiedName name, boolean toChange) {
        TableEntry entry = existing(name);
        entry.requireUsable(toChange);
        if (toChange) {
            settleIfReachable(entry, true);
        }
    }

    /** A table can be altered and dropped without its file system. */
    private void settleIfReachable(TableEntry entry, boolean toChange) {
        if (settles && !entry.location().isEmpty() && FileSystems.isKnown(entry.location(), configuration.get())) {
            registrar().settle(entry, toChange);
        }
    }

    @Override
    public Constraints constraints(QualifiedName name) {
        return ConstraintEntries.fetch(connection, name);
    }

    @Override
    public Details details(QualifiedName name) {
        return existing(name).details();
    }

    /** Hive 4 makes a managed table that is not transactional an external one that is purged, and keeps it in another folder. */
    @Override
    public Table complete(QualifiedName name, Table table, Details details) {
        TableEntry asked = newEntry(name, table, details);
        TableEntry given = Connection.unless(
                        Call.Fault.UNKNOWN_METHOD, () -> connection.ask(Calls.TRANSLATE_TABLE_DRYRUN, asked.creation()))
                .map(TableEntry::new)
                .orElse(asked);
        String location = given.location().isEmpty()
                ? usualParent(name.database(), given.isExternal()) + "/" + name.name()
                : given.location();
        if (registrar().settleCreation(name, location)) {
            entries.remove(name);
        }
        return given.definition().at(location);
    }

    /** Hive 3 may have a warehouse for external tables, which its databases do not name. */
    private String usualParent(String database, boolean external) {
        String root = external && hasCatalogs()
                ? connection.ask(Calls.GET_CONFIG_VALUE, "hive.metastore.warehouse.external.dir", "")
                : "";
        return root.isEmpty()
                ? database(database).map(Database::location).orElseThrow()
                : root + (database.equals(Database.DEFAULT) ? "" : "/" + database + ".db");
    }

    /** They came with Hive 3. */
    private boolean hasCatalogs() {
        return Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.ask(Calls.GET_CATALOGS))
                .isPresent();
    }

    private TableEntry newEntry(QualifiedName name, Table table, Details details) {
        if (Transactions.govern(table)) {
            requireTransactions(table);
        }
        TableEntry entry = TableEntry.of(name, table, details, connection.user());
        Map<String, String> serDe = entry.struct().getSd().getSerdeInfo().getParameters();
        // Hive 2 knows only its first hash, and only this misspelling.
        if (hasCatalogs()) {
            entry.parameters().putIfAbsent(TableEntry.BUCKETING_VERSION, "2");
        } else if (serDe.containsKey("collection.delim")) {
            serDe.put("colelction.delim", serDe.get("collection.delim"));
        }
        // A completed definition has those that were added to its SerDe's among its own.
        entry.parameters().entrySet().removeAll(serDe.entrySet());
        return entry;
    }

    @Override
    public void define(QualifiedName name, Table table, Details details) {
        entries.remove(name);
        newEntry(name, table, details).create(connection);
    }

    @Override
    public void alter(QualifiedName name, Alteration alteration) {
        TableEntry entry = latest(name);
        Descriptors.alter(name.toString(), entry.struct().getSd(), entry.parameters(), alteration);
        entry.agreeOnKind();
        EnvironmentContext context = Statistics.leftAlone();
        if (alteration instanceof Alteration.Columns columns && columns.cascade()) {
            context.putToProperties("CASCADE", "true");
        }
        change(Calls.ALTER_TABLE, name.database(), name.name(), entry.struct(), context);
    }

    @Override
    public void rename(QualifiedName from, QualifiedName to) {
        TableEntry entry = latest(from);
        entry.struct().setDbName(to.database());
        entry.struct().setTableName(to.name());
        change(Calls.ALTER_TABLE, from.database(), from.name(), entry.struct(), Statistics.leftAlone());
    }

    @Override
    public Optional<View> view(QualifiedName name) {
        return entry(name).filter(TableEntry::isView).map(TableEntry::view);
    }

    @Override
    public void define(QualifiedName name, View view, Supplier<View.Expansion> expansion) {
        TableEntry entry = TableEntry.of(name, view, expansion.get(), connection.user());
        Optional<TableEntry> old = entry(name);
        if (old.isEmpty()) {
            change(Calls.CREATE_TABLE, entry.struct());
        } else {
            entry.struct().setOwner(old.get().struct().getOwner());
            entry.struct().setCreateTime(old.get().struct().getCreateTime());
            change(Calls.ALTER_TABLE, name.database(), name.name(), entry.struct(), Statistics.leftAlone());
        }
    }

    @Override
    public void drop(QualifiedName name, boolean purge) {
        if (entry(name).isPresent()) {
            change(Calls.DROP_TABLE, name.database(), name.name(), true, purging(purge));
        }
    }

    static EnvironmentContext purging(boolean purge) {
        return new EnvironmentContext(purge ? Map.of("ifPurge", "TRUE") : Map.of());
    }

    @Override
    public Set<String> functionNames(String database) {
        return Set.copyOf(connection.ask(Calls.GET_FUNCTIONS, database, "*"));
    }

    @Override
    public Optional<PermanentFunction> function(QualifiedName name) {
        // Some servers report a missing function as a failure.
        if (!functionNames(name.database()).contains(name.name())) {
            return Optional.empty();
        }
        return connection
                .find(Calls.GET_FUNCTION, name.database(), name.name())
                .map(struct -> new PermanentFunction(
                        struct.getClassName(),
                        Objects.requireNonNullElse(struct.getResourceUris(), List.<ResourceUri>of()).stream()
                                .map(resource -> new PermanentFunction.Resource(
                                        PermanentFunction.Kind.valueOf(
                                                resource.getResourceType().name()),
                                        resource.getUri()))
                                .toList()));
    }

    @Override
    public void define(QualifiedName name, PermanentFunction function) {
        List<ResourceUri> resources = function.resources().stream()
                .map(resource ->
                        new ResourceUri(ResourceType.valueOf(resource.kind().name()), resource.uri()))
                .toList();
        change(
                Calls.CREATE_FUNCTION,
                new Function(
                        name.name(),
                        name.database(),
                        function.className(),
                        connection.user(),
                        PrincipalType.USER,
                        (int) Instant.now().getEpochSecond(),
                        FunctionType.JAVA,
                        resources));
    }

    @Override
    public void dropFunction(QualifiedName name) {
        change(Calls.DROP_FUNCTION, name.database(), name.name());
    }

    /** Whatever a run of Tenon changes about partitions along with their files, it leaves a note. So without one, the last answer holds. */
    @Override
    public List<Partition> partitions(Table table, Expression filter) {
        TableEntry entry = entryOf(table);
        Optional<List<Long>> traces =
                Notes.traces(FileSystems.qualify(entry.location(), configuration.get()), configuration.get());
        registrar().settle(entry, false);
        Answer last = answers.get(table);
        if (last == null || !last.filter().equals(filter) || traces.isEmpty() || !traces.equals(last.traces())) {
            last = new Answer(filter, traces, fetchPartitions(entry, table, filter));
            answers.put(table, last);
        }
        return last.partitions();
    }

    /** The names are filtered here, since a server compares their text and would miss {@code n=02} for {@code n = 2}. */
    private List<Partition> fetchPartitions(TableEntry entry, Table table, Expression filter) {
        if (table.partitionColumns().isEmpty()) {
            counted.put(entry.name(), new Counted(List.of(), Statistics.countedColumns(entry.parameters())));
            return List.of(new Partition(List.of(), table.location(), table.storage(), true, true));
        }
        MetastorePartitions list = new MetastorePartitions(new PartitionEntries(connection, entry), table);
        List<String> names =
                PartitionNames.matching(table, list.entries().names(PartitionNames.fixedTexts(table, filter)), filter)
                        .stream()
                        .sorted()
                        .toList();
        Set<String> columns = names.isEmpty() || names.size() > MOST_PARTITIONS_COUNTED
                ? new HashSet<>()
                : table.columns().stream().map(Field::name).collect(Collectors.toCollection(HashSet::new));
        counted.put(entry.name(), new Counted(names, columns));
        return list
                .get(
                        names,
                        parameters ->
                                columns.retainAll(columns.isEmpty() ? Set.of() : Statistics.countedColumns(parameters)))
                .stream()
                .map(PartitionList.Listed::partition)
                .toList();
    }

    @Override
    public Map<Integer, Long> distinctValues(Table table) {
        TableEntry entry = entryOf(table);
        Counted known = counted.get(entry.name());
        return known == null
                ? Map.of()
                : ColumnFigures.distinctValues(connection, entry, known.columns(), known.partitions());
    }

    @Override
    public void store(QualifiedName name, List<Figures> figures) {
        TableEntry entry = latest(name);
        if (entry.struct().getPartitionKeys().isEmpty()) {
            Statistics.set(entry.parameters(), figures.get(0));
            change(Calls.ALTER_TABLE, name.database(), name.name(), entry.struct(), Statistics.leftAlone());
        } else {
            Map<String, Figures> byName = figures.stream()
                    .collect(Collectors.toMap(each -> each.part().name(), each -> each));
            new PartitionEntries(connection, entry).change(List.copyOf(byName.keySet()), (partition, struct) -> {
                Statistics.set(struct.getParameters(), requireNonNull(byName.get(partition)));
                return true;
            });
        }
        ColumnFigures.store(connection, name, figures);
    }

    @Override
    public boolean listsFoldersOf(Table table) {
        return true;
    }

    @Override
    public PartitionList partitionList(QualifiedName name, Table table) {
        TableEntry entry = existing(name);
        settleIfReachable(entry, false);
        return new MetastorePartitions(new PartitionEntries(connection, entry), table);
    }

    @Override
    public Locks locks() {
        return locks;
    }

    @Override
    public Transaction transaction(Table table) {
        MetastoreTransaction current = transaction;
        if (current == null) {
            requireTransactions(table);
            current = new MetastoreTransaction(connection, locks, settings, this::existing, this::targetOf);
            transaction = current;
        }
        return current;
    }

    /** Catalogs and write ids both came with Hive 3. */
    private void requireTransactions(Table table) {
        if (Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.ask(Calls.GET_CATALOGS))
                .isEmpty()) {
            throw TenonException.usage(
                    "Table " + table.name() + " is transactional (ACID), which is not supported with a metastore"
                            + " of Hive 2. Use an external table, and fill it in Hive.");
        }
    }

    private void endTransaction() {
        MetastoreTransaction current = transaction;
        transaction = null;
        if (current != null) {
            current.end();
        }
    }

    private TableEntry targetOf(Written change) {
        return change.creation() == null
                ? entryOf(change.table())
                : newEntry(QualifiedName.of(change.table()).orElseThrow(), change.table(), change.creation());
    }

    @Override
    public Recording record(List<Written> changes) {
        return registrar()
                .record(changes.stream()
                        .map(change -> Map.entry(change, targetOf(change)))
                        .toList());
    }

    @Override
    public void endStatement() {
        databases.clear();
        entries.clear();
        counted.clear();
        answers.clear();
        locks.release();
        endTransaction();
    }

    @Override
    public void close() {
        endTransaction();
        locks.close();
        connection.close();
    }
}
