package dev.tenon.session.ddl;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.session.state.Leftovers;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.scan.TableLayouts;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops tables. A shared catalog sees to their directories itself. For the script's, this does. */
public final class Warehouse {
    private final Namespace namespace;
    private final ScriptCatalog definitions;
    private final SessionSettings settings;
    private final TemporarySpace temporary;
    private final Leftovers leftovers;
    private final Warnings warnings;

    public Warehouse(
            Namespace namespace,
            ScriptCatalog definitions,
            SessionSettings settings,
            TemporarySpace temporary,
            Leftovers leftovers,
            Warnings warnings) {
        this.namespace = namespace;
        this.definitions = definitions;
        this.settings = settings;
        this.temporary = temporary;
        this.leftovers = leftovers;
        this.warnings = warnings;
    }

    Catalog catalogFor(Statement.CreateTable create) {
        return create.temporary()
                ? namespace.catalogs().own()
                : namespace.catalogs().main();
    }

    /** The table with its location, without defining it. A temporary one's is to be released if it is not defined. */
    private Table place(Statement.CreateTable create) {
        if (hasLocation(create)) {
            return create.table();
        }
        return create.table()
                .at(create.temporary() ? temporary.open() : namespace.defaultLocation(create.name(), root()));
    }

    private static boolean hasLocation(Statement.CreateTable create) {
        return !create.table().location().isEmpty();
    }

    private String qualified(String location) {
        return FileSystems.qualify(location, settings.configuration());
    }

    public void create(Statement.CreateTable given) {
        if (namespace.makesNothing(given)) {
            return;
        }
        Statement.CreateTable create = given.of(namespace.withColumnsOfSerDe(given.table()));
        if (catalogFor(create).isShared()) {
            catalogFor(create).define(namespace.qualified(create.name()), forOthers(create), create.details());
            return;
        }
        Configuration configuration = settings.configuration();
        Table table = TableLayouts.asDefined(place(create), configuration);
        String location = qualified(table.location());
        if (followsDrop(create, table) && TableDirectories.holdsFiles(location, configuration)) {
            warnings.accept(leftovers.adopt(create.name().toString(), location, hasLocation(create)));
        }
        // A LOCATION that is mistyped must not become an empty table.
        if (!hasLocation(create)) {
            TableDirectories.create(location, table.ownsFiles(), configuration);
        }
        catalogFor(create).define(namespace.qualified(create.name()), table, create.details());
    }

    /** The model's comments and SerDe properties come along, but not what Spark says of it. */
    void create(Statement.CreateTableLike like) {
        Table model = namespace.table(like.model());
        Catalog catalog = namespace.catalogOf(like.model());
        Map<String, String> properties = new HashMap<>(model.properties());
        if (catalog.isShared()) {
            properties
                    .keySet()
                    .removeIf(name -> name.startsWith("spark.sql.") || name.equals("path") || name.equals("comment"));
        }
        Statement.CreateTable create =
                like.definition().apply(model.storedAs(new Storage(model.format(), model.columns(), properties)));
        create(new Statement.CreateTable(
                create.name(),
                create.ifNotExists(),
                create.temporary(),
                create.table(),
                catalog.details(namespace.qualified(like.model())).and(create.details())));
    }

    /** As a shared catalog is to have it. */
    Table forOthers(Statement.CreateTable create) {
        Table table = create.table().named(namespace.qualified(create.name()).toString());
        return create.name().position().blame(() -> {
            Transactions.checkDefinition(table);
            return hasLocation(create) ? table.at(qualified(table.location())) : table;
        });
    }

    private TableWrite writeOf(Statement.CreateTable create, Table table, @Nullable Details creation) {
        return new TableWrite(catalogFor(create), table, creation, settings.current(), settings.configuration());
    }

    private void createSharedWithRows(Statement.CreateTable create, BiConsumer<TableWrite, Target.Existing> fill) {
        Table table =
                catalogFor(create).complete(namespace.qualified(create.name()), forOthers(create), create.details());
        // The catalog may have found that a dead run had all but created it.
        if (namespace.makesNothing(create)) {
            return;
        }
        if (TableDirectories.holdsFiles(table.location(), settings.configuration())) {
            throw create.name()
                    .position()
                    .error(table.location()
                            + " holds files already. Remove them, or define the table and use INSERT OVERWRITE.");
        }
        fill.accept(writeOf(create, table.under(settings.current()), create.details()), Target.Existing.REFUSED);
    }

    private boolean followsDrop(Statement.CreateTable create, Table table) {
        return leftovers.mayBeIn(namespace.qualified(create.name()).toString(), table, qualified(table.location()));
    }

    /**
     * Defines a table once its rows are written. Where definitions last only for a script, a table counts as there already if an
     * earlier one has left its directory or its rows. If the statement is only {@code rehearsed}, nothing is defined.
     */
    public void createWithRows(
            Statement.CreateTable create, boolean rehearsed, BiConsumer<TableWrite, Target.Existing> fill) {
        if (namespace.makesNothing(create)) {
            return;
        }
        if (catalogFor(create).isShared()) {
            createSharedWithRows(create, fill);
            return;
        }
        Configuration configuration = settings.configuration();
        Table table = place(create);
        boolean defined = false;
        try {
            boolean holdsFiles = TableDirectories.holdsFiles(table.location(), configuration);
            boolean adopts = create.ifNotExists()
                    && (holdsFiles
                            ? !followsDrop(create, table)
                            : TableDirectories.isManaged(table.location(), configuration));
            if (holdsFiles && !adopts) {
                throw create.name()
                        .position()
                        .error(table.location() + " holds files already. To replace them, "
                                + (TableDirectories.isManaged(table.location(), configuration)
                                        ? "DROP the table first, or "
                                        : "")
                                + "define the table and use INSERT OVERWRITE.");
            }
            if (!adopts) {
                boolean managed = !hasLocation(create)
                        && table.ownsFiles()
                        && !TableDirectories.exists(table.location(), configuration);
                table = TableLayouts.asNew(table);
                fill.accept(
                        writeOf(create, table, null),
                        managed ? Target.Existing.REFUSED_FOR_MANAGED : Target.Existing.REFUSED);
            }
            if (!rehearsed) {
                catalogFor(create).define(namespace.qualified(create.name()), table, create.details());
                defined = true;
            }
        } finally {
            if (!defined) {
                temporary.release(table.location());
            }
        }
    }

    /** As in Hive, it is no mistake if there is none. One that the script has not defined may still have an earlier script's directory. */
    void drop(Statement.DropTable drop) {
        TableName name = drop.name();
        QualifiedName full = namespace.qualified(name);
        Catalog catalog = namespace.catalogOf(name);
        namespace.refuseView(name);
        Optional<Table> defined = catalog.table(full);
        if (catalog.isShared()) {
            defined.ifPresent(table -> prepareToMove(name, table.ownsFiles()));
        } else if (defined.isPresent()) {
            dropFiles(drop, defined.get());
        } else {
            leftovers.droppedUnknown(full.toString());
            if (namespace.hasDefaultLocation(name)) {
                dropDirectory(name, qualified(namespace.defaultLocation(name, root())), drop.purge());
            }
        }
        catalog.drop(full, drop.purge() || defined.filter(Table::skipsTrash).isPresent());
    }

    /** Before a shared catalog drops or renames a table, and perhaps its {@code directory}. */
    private void prepareToMove(TableName name, boolean directory) {
        Table table = namespace.tableToChange(name);
        namespace.catalogOf(name).locks().exclude(namespace.qualified(name));
        if (directory && FileSystems.isKnown(table.location(), settings.configuration())) {
            TableDirectories.awaitWriters(table.location(), settings.configuration(), warnings);
        }
    }

    /** Returns the table, unless it is a view that is renamed. */
    Optional<Table> check(Statement.Rename rename) {
        TableName name = rename.name();
        Catalog catalog = namespace.catalogOf(name);
        Optional<Table> table = namespace.isView(name) ? Optional.empty() : Optional.of(namespace.definition(name));
        if (namespace.exists(rename.to(), !catalog.isShared())) {
            throw rename.to().position().error(rename.to() + " exists already. DROP it first.");
        }
        if (table.isPresent() && catalog.isShared()) {
            Transactions.requireNone(table.get(), "ALTER TABLE ... RENAME");
        }
        return table;
    }

    /** As in Hive, a managed table in its usual place moves to that of its new name. */
    void rename(Statement.Rename rename) {
        TableName name = rename.name();
        QualifiedName from = namespace.qualified(name);
        Catalog catalog = namespace.catalogOf(name);
        Optional<Table> table = check(rename);
        if (table.isPresent() && catalog.isShared()) {
            prepareToMove(name, table.get().ownsFiles());
        } else if (table.isPresent() && table.get().ownsFiles() && namespace.hasDefaultLocation(name)) {
            String location = qualified(table.get().location());
            if (location.equals(qualified(namespace.defaultLocation(name, root())))
                    && TableDirectories.isManaged(location, settings.configuration())) {
                String destination = namespace.defaultLocation(rename.to(), root());
                requireNoTemporaryTableIn(name, location);
                TableDirectories.move(location, destination, settings.configuration(), warnings);
                definitions.relocate(from, destination);
            }
        }
        catalog.rename(from, namespace.qualified(rename.to()));
    }

    public void create(Statement.CreateDatabase create) {
        Database given = create.database();
        String location =
                given.location() == null || !namespace.catalogs().main().isShared()
                        ? given.location()
                        : qualified(given.location());
        namespace.create(new Statement.CreateDatabase(
                create.name(),
                create.ifNotExists(),
                new Database(given.name(), location, given.comment(), given.properties())));
    }

    /** Its tables go one by one, each as by DROP TABLE. */
    void drop(Statement.DropDatabase drop) {
        drop(drop, this::drop);
    }

    void drop(Statement.DropDatabase drop, Consumer<Statement.DropTable> dropTable) {
        Name name = drop.name();
        if (drop.ifExists() && namespace.findDatabase(name.text()).isEmpty()) {
            return;
        }
        String database = namespace.database(name).name();
        if (database.equals(Database.DEFAULT)) {
            throw name.position().error("The database default cannot be dropped. Drop its tables.");
        }
        for (Catalog catalog : new LinkedHashSet<>(
                List.of(namespace.catalogs().own(), namespace.catalogs().main()))) {
            if (catalog.database(database).isEmpty()) {
                continue;
            }
            List<TableName> tables = catalog.tableNames(database).stream()
                    .sorted()
                    .map(table -> new TableName(name.position(), database, table))
                    .toList();
            Set<String> views = catalog.viewNames(database);
            Set<String> functions = catalog.functionNames(database);
            if (!drop.cascade() && tables.size() + views.size() + functions.size() > 0) {
                throw name.position()
                        .error("The database " + database + " is not empty. Say CASCADE to drop all that it has.");
            }
            if (catalog.isShared()) {
                // One that Tenon may not drop must stop the statement before any other has gone.
                tables.forEach(namespace::tableToChange);
            }
            views.forEach(view -> catalog.drop(new QualifiedName(database, view), false));
            tables.forEach(table -> dropTable.accept(new Statement.DropTable(table, false)));
            functions.forEach(function -> catalog.dropFunction(new QualifiedName(database, function)));
            catalog.dropDatabase(database);
        }
    }

    private void dropFiles(Statement.DropTable drop, Table table) {
        String location = qualified(table.location());
        if (temporary.holds(location)) {
            temporary.release(location);
        } else if (table.ownsFiles() && !dropDirectory(drop.name(), location, drop.purge() || table.skipsTrash())) {
            leftovers.droppedInVain(location);
        }
        leftovers.forget(location);
    }

    /** Returns false if it stays. */
    private boolean dropDirectory(TableName name, String location, boolean purge) {
        Configuration configuration = settings.configuration();
        if (TableDirectories.isManaged(location, configuration)) {
            requireNoTemporaryTableIn(name, location);
            TableDirectories.drop(location, purge, configuration, warnings);
        } else if (TableDirectories.exists(location, configuration)) {
            warnings.accept("DROP TABLE " + name + " leaves the files in " + location
                    + ", since Tenon did not make that directory for a managed table.");
            return false;
        }
        return true;
    }

    private void requireNoTemporaryTableIn(TableName name, String location) {
        if (temporary.liesIn(location)) {
            throw name.position()
                    .error("A temporary table lies in the directory of " + name
                            + ", since it has encrypted rows from there." + " Drop that first, or set "
                            + Settings.SCRATCH_DIRECTORY.name() + " to an encrypted directory.");
        }
    }

    private String root() {
        String given = settings.current().get(Settings.WAREHOUSE_DIRECTORY);
        if (!given.isEmpty()) {
            return given;
        }
        return qualified("/").startsWith("file:") ? "warehouse" : "/user/hive/warehouse";
    }
}
