package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The databases and tables that a script has defined. Nothing here touches a file. */
public final class Catalog {
    private static final String DEFAULT = "default";

    private record Database(@Nullable String location, Map<String, Supplier<Table>> tables, Map<String, View> views) {
        Database(@Nullable String location) {
            this(location, new TreeMap<>(), new TreeMap<>());
        }
    }

    /** The names in a view's query are those of the database that was in use when it was made. */
    record View(Select.Named definition, String database) {}

    private final Map<String, Database> databases = new HashMap<>();
    private String current = DEFAULT;

    public Catalog() {
        databases.put(DEFAULT, new Database(null));
    }

    /** Defines {@code table} or {@code database.table}. The definition is fetched once, when it is first needed. */
    public void register(String name, Supplier<Table> definition) {
        String lower = name.toLowerCase(Locale.ROOT);
        int dot = lower.indexOf('.');
        String table = lower.substring(dot + 1);
        Map<String, Supplier<Table>> tables = databases
                .computeIfAbsent(dot < 0 ? DEFAULT : lower.substring(0, dot), absent -> new Database(null))
                .tables();
        if (tables.putIfAbsent(table, definition) != null) {
            throw TenonException.usage("The table " + lower + " is given twice. Rename one.");
        }
    }

    public void use(Statement.Use statement) {
        Name name = statement.database();
        database(name.text(), name.position());
        current = name.text();
    }

    public void create(Statement.CreateDatabase statement) {
        Name name = statement.name();
        if (databases.putIfAbsent(name.text(), new Database(statement.location())) != null
                && !statement.ifNotExists()) {
            throw name.position().error("The database " + name.text() + " exists already. Say IF NOT EXISTS.");
        }
    }

    /** Whether the statement has nothing to do. It is a mistake to define a table twice without saying so. */
    public boolean makesNothing(Statement.CreateTable statement) {
        TableName name = statement.name();
        if (!statement.table().location().isEmpty() && !databases.containsKey(databaseName(name))) {
            return false;
        }
        boolean exists = exists(name);
        if (exists && !statement.ifNotExists()) {
            throw name.position().error("The table " + name + " exists already. DROP it first, or say IF NOT EXISTS.");
        }
        return exists;
    }

    private boolean exists(TableName name) {
        return databaseOf(name).tables().containsKey(name.table()) || isView(name);
    }

    public boolean isView(TableName name) {
        return view(name).isPresent();
    }

    Optional<View> view(TableName name) {
        return Optional.ofNullable(databases.get(databaseName(name)))
                .map(database -> database.views().get(name.table()));
    }

    /** Binds the view once, so that its mistakes show here and not where it is used. */
    public void create(Statement.CreateView statement, Settings settings) {
        TableName name = statement.name();
        if (exists(name) && !(statement.replace() && isView(name))) {
            if (statement.ifNotExists()) {
                return;
            }
            throw name.position()
                    .error(name + " exists already. DROP it first"
                            + (isView(name) ? ", or say CREATE OR REPLACE." : "."));
        }
        Map<String, View> views = databaseOf(name).views();
        View before = views.put(name.table(), new View(statement.definition(), current));
        try {
            Binder.columnsOf(name, this, settings);
        } catch (TenonException mistake) {
            views.compute(name.table(), (unused, broken) -> before);
            throw mistake;
        }
    }

    public void drop(Statement.DropView statement) {
        TableName name = statement.name();
        if (databaseOf(name).tables().containsKey(name.table())) {
            throw name.position().error(name + " is a table. Use DROP TABLE.");
        }
        databaseOf(name).views().remove(name.table());
    }

    private void refuseView(TableName name) {
        if (isView(name)) {
            throw name.position()
                    .error(
                            name
                                    + " is a view, and this needs a table. A view can be read, described, and removed by DROP VIEW.");
        }
    }

    /** A table with a LOCATION brings its database with it, since SHOW CREATE TABLE prints no CREATE DATABASE. */
    public void define(TableName name, Table table) {
        databases
                .computeIfAbsent(databaseName(name), absent -> new Database(null))
                .tables()
                .put(name.table(), () -> table);
    }

    /** The name with its database. */
    public String fullName(TableName name) {
        return databaseName(name) + "." + name.table();
    }

    /** Changes the location of whatever table is defined at the first one. */
    public void relocate(String from, String to) {
        databases
                .values()
                .forEach(database -> database.tables().replaceAll((name, definition) -> () -> {
                    Table table = definition.get();
                    return table.location().equals(from) ? table.at(to) : table;
                }));
    }

    /** Whether a name could be that of a table in the warehouse. */
    public boolean hasDefaultLocation(TableName name) {
        return databases.containsKey(databaseName(name)) && (databaseName(name) + name.table()).matches("(?U)\\w+");
    }

    /** Where Hive would put a table without a LOCATION: under its database's, or else in the warehouse. */
    public String defaultLocation(TableName name, String warehouse) {
        String database = databaseName(name);
        databaseOf(name);
        if (!hasDefaultLocation(name)) {
            throw name.position().error(name + " cannot name a folder. Use letters, digits and _, or give a LOCATION.");
        }
        String parent = database.equals(DEFAULT) ? warehouse : warehouse + "/" + database + ".db";
        return Objects.requireNonNullElse(databaseOf(name).location(), parent) + "/" + name.table();
    }

    /** Forgets a definition, and returns a way to fetch it. As in Hive, it is no mistake if there is none. */
    public Optional<Supplier<Table>> drop(TableName name) {
        refuseView(name);
        return Optional.ofNullable(databases.get(databaseName(name)))
                .map(database -> database.tables().remove(name.table()));
    }

    /** In alphabetical order. */
    public List<String> list(Statement.ShowTables statement) {
        Name name = statement.database();
        Database database =
                name == null ? requireNonNull(databases.get(current)) : database(name.text(), name.position());
        return Stream.concat(database.tables().keySet().stream(), database.views().keySet().stream())
                .sorted()
                .toList();
    }

    public Table table(TableName name) {
        return table(name, List.of());
    }

    /** The other names are those that the user may have meant besides the tables'. */
    Table table(TableName name, Collection<String> otherNames) {
        refuseView(name);
        Map<String, Supplier<Table>> tables = databaseOf(name).tables();
        Supplier<Table> definition = tables.get(name.table());
        if (definition == null) {
            throw name.position().error("There is no table " + name + "." + remedyForMissing(name, otherNames));
        }
        Table table = definition.get();
        tables.put(name.table(), () -> table);
        return table;
    }

    private String remedyForMissing(TableName name, Collection<String> otherNames) {
        List<String> known = new ArrayList<>(otherNames);
        known.addAll(databaseOf(name).views().keySet());
        List<String> elsewhere = new ArrayList<>();
        databases.forEach((database, contents) -> {
            for (String table : contents.tables().keySet()) {
                known.add(name.database() == null && database.equals(current) ? table : database + "." + table);
                if (table.equals(name.table())) {
                    elsewhere.add(database + "." + table);
                }
            }
        });
        return elsewhere.isEmpty()
                ? Spelling.suggestionOr(
                        "Define it with CREATE EXTERNAL TABLE, or with --table " + name + "=PATH.",
                        name.toString(),
                        known)
                : Spelling.suggestion(name.toString(), elsewhere);
    }

    private String databaseName(TableName name) {
        return Objects.requireNonNullElse(name.database(), current);
    }

    private Database databaseOf(TableName name) {
        return database(databaseName(name), name.position());
    }

    private Database database(String name, Position position) {
        Database database = databases.get(name);
        if (database == null) {
            throw position.error("There is no database " + name + "."
                    + Spelling.suggestionOr(
                            "There is no metastore, so say CREATE DATABASE " + name + " first.",
                            name,
                            databases.keySet()));
        }
        return database;
    }
}
