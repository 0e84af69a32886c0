package dev.tenon.sql.bind;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A catalog as a script sees it: through the database in use, and with errors that point into the script. */
public final class Namespace {
    /** A view, with its query as syntax. */
    record ParsedView(View view, Select.Named definition) {
        String database() {
            return view.database();
        }
    }

    private final Catalog catalog;

    /** A script's own views keep the syntax that it gave, so that a mistake in one is shown where it was written. */
    private final Map<QualifiedName, ParsedView> parsed = new HashMap<>();

    /** The view that is being checked, of which the catalog hears only if it is sound. */
    private Map<QualifiedName, ParsedView> proposed = Map.of();

    private final Set<QualifiedName> ownTables = new HashSet<>();
    private String current = Database.DEFAULT;

    public Namespace(Catalog catalog) {
        this.catalog = catalog;
    }

    String current() {
        return current;
    }

    public void use(Statement.Use statement) {
        Name name = statement.database();
        current = database(name.text(), name.position()).name();
    }

    public void create(Statement.CreateDatabase statement) {
        Name name = statement.name();
        if (catalog.database(name.text()).isEmpty()) {
            catalog.define(new Database(name.text(), statement.location()));
        } else if (!statement.ifNotExists()) {
            throw name.position().error("The database " + name.text() + " exists already. Say IF NOT EXISTS.");
        }
    }

    /** Whether the statement has nothing to do. It is a mistake to define a table twice without saying so. */
    public boolean makesNothing(Statement.CreateTable statement) {
        TableName name = statement.name();
        if (!statement.table().location().isEmpty() && !hasDatabase(name)) {
            return false;
        }
        boolean exists = exists(name);
        if (exists && !statement.ifNotExists()) {
            throw name.position().error("The table " + name + " exists already. DROP it first, or say IF NOT EXISTS.");
        }
        return exists;
    }

    private boolean exists(TableName name) {
        return catalog.hasTable(inKnownDatabase(name)) || isView(name);
    }

    private boolean isView(TableName name) {
        return catalog.view(qualified(name)).isPresent();
    }

    /** The same syntax each time, as long as the view stays the same. */
    Optional<ParsedView> view(TableName name) {
        QualifiedName full = qualified(name);
        if (proposed.containsKey(full)) {
            return Optional.of(proposed.get(full));
        }
        return catalog.view(full)
                .map(view -> parsed.compute(
                        full,
                        (unused, known) -> known != null && known.view().equals(view)
                                ? known
                                : new ParsedView(view, Parser.parse(full, view))));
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
        Select.Named definition = statement.definition();
        View view =
                new View(current, definition.columns().stream().map(Name::text).toList(), statement.query());
        proposed = Map.of(qualified(name), new ParsedView(view, definition));
        try {
            Binder.columnsOf(name, this, settings);
            catalog.define(qualified(name), view);
            parsed.putAll(proposed);
        } finally {
            proposed = Map.of();
        }
    }

    public void drop(Statement.DropView statement) {
        TableName name = statement.name();
        if (catalog.hasTable(inKnownDatabase(name))) {
            throw name.position().error(name + " is a table. Use DROP TABLE.");
        }
        catalog.drop(qualified(name));
        parsed.remove(qualified(name));
    }

    private void refuseView(TableName name) {
        if (isView(name)) {
            throw name.position()
                    .error(
                            name
                                    + " is a view, and this needs a table. A view can be read, described, and removed by DROP VIEW.");
        }
    }

    public void define(TableName name, Table table) {
        catalog.define(qualified(name), table);
        ownTables.add(qualified(name));
    }

    /** The name with its database. */
    public String fullName(TableName name) {
        return qualified(name).toString();
    }

    /** Changes the location of whatever table the script has defined at the first one. */
    public void relocate(String from, String to) {
        for (QualifiedName name : ownTables) {
            catalog.table(name)
                    .filter(table -> table.location().equals(from))
                    .ifPresent(table -> catalog.define(name, table.at(to)));
        }
    }

    /** Whether a name could be that of a table in the warehouse. */
    public boolean hasDefaultLocation(TableName name) {
        return hasDatabase(name) && (qualified(name).database() + name.table()).matches("(?U)\\w+");
    }

    /** Where Hive would put a table without a LOCATION: under its database's, or else in the warehouse. */
    public String defaultLocation(TableName name, String warehouse) {
        Database database = database(qualified(name).database(), name.position());
        if (!hasDefaultLocation(name)) {
            throw name.position().error(name + " cannot name a folder. Use letters, digits and _, or give a LOCATION.");
        }
        String parent =
                database.name().equals(Database.DEFAULT) ? warehouse : warehouse + "/" + database.name() + ".db";
        return Objects.requireNonNullElse(database.location(), parent) + "/" + name.table();
    }

    /** Forgets a definition, and returns it. As in Hive, it is no mistake if there is none. */
    public Optional<Table> drop(TableName name) {
        refuseView(name);
        Optional<Table> table = catalog.table(qualified(name));
        catalog.drop(qualified(name));
        ownTables.remove(qualified(name));
        return table;
    }

    /** In alphabetical order. */
    public List<String> list(Statement.ShowTables statement) {
        Name name = statement.database();
        String database =
                name == null ? current : database(name.text(), name.position()).name();
        return Stream.concat(catalog.tableNames(database).stream(), catalog.viewNames(database).stream())
                .sorted()
                .toList();
    }

    public Table table(TableName name) {
        return table(name, List.of());
    }

    /** The other names are those that the user may have meant besides the tables'. */
    Table table(TableName name, Collection<String> otherNames) {
        refuseView(name);
        return catalog.table(inKnownDatabase(name))
                .orElseThrow(() ->
                        name.position().error("There is no table " + name + "." + remedyForMissing(name, otherNames)));
    }

    private String remedyForMissing(TableName name, Collection<String> otherNames) {
        List<String> known = new ArrayList<>(otherNames);
        known.addAll(new TreeSet<>(catalog.viewNames(qualified(name).database())));
        List<String> elsewhere = new ArrayList<>();
        for (String database : new TreeSet<>(catalog.databaseNames())) {
            for (String table : new TreeSet<>(catalog.tableNames(database))) {
                known.add(name.database() == null && database.equals(current) ? table : database + "." + table);
                if (table.equals(name.table())) {
                    elsewhere.add(database + "." + table);
                }
            }
        }
        return elsewhere.isEmpty()
                ? Spelling.suggestionOr(
                        "Define it with CREATE EXTERNAL TABLE, or with --table " + name + "=PATH.",
                        name.toString(),
                        known)
                : Spelling.suggestion(name.toString(), elsewhere);
    }

    private QualifiedName qualified(TableName name) {
        return new QualifiedName(Objects.requireNonNullElse(name.database(), current), name.table());
    }

    private boolean hasDatabase(TableName name) {
        return catalog.database(qualified(name).database()).isPresent();
    }

    private QualifiedName inKnownDatabase(TableName name) {
        return new QualifiedName(
                database(qualified(name).database(), name.position()).name(), name.table());
    }

    private Database database(String name, Position position) {
        return catalog.database(name)
                .orElseThrow(() -> position.error("There is no database " + name + "."
                        + Spelling.suggestionOr(
                                "There is no metastore, so say CREATE DATABASE " + name + " first.",
                                name,
                                new TreeSet<>(catalog.databaseNames()))));
    }
}
