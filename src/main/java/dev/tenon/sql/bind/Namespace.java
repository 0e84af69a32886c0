package dev.tenon.sql.bind;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Catalogs;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.function.Functions;
import dev.tenon.sql.bind.function.Extensions;
import dev.tenon.sql.bind.function.FunctionScope;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.syntax.Macro;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The catalogs as a script sees them: through the database in use, and with errors that point into the script. */
public final class Namespace {
    /** A view, with its query as syntax. */
    record ParsedView(View view, Select.Named definition) {
        String database() {
            return view.database();
        }
    }

    private final Catalogs catalogs;
    private final Extensions extensions;

    /** A script's own views keep the syntax that it gave, so that a mistake in one is shown where it was written. */
    private final Map<QualifiedName, ParsedView> parsed = new HashMap<>();

    /** The view that is being checked, of which the catalog hears only if it is sound. */
    private Map<QualifiedName, ParsedView> proposed = Map.of();

    private Map<String, Macro> macros = Map.of();
    private String current = Database.DEFAULT;

    public Namespace(Catalog catalog) {
        this(Catalogs.only(catalog), Extensions.NONE);
    }

    public Namespace(Catalogs catalogs, Extensions extensions) {
        this.catalogs = catalogs;
        this.extensions = extensions;
    }

    /** For one statement. */
    public FunctionScope functions() {
        return new FunctionScope(extensions, current);
    }

    public Catalogs catalogs() {
        return catalogs;
    }

    /** The one that has a table or a view of this name, or else the main one. */
    public Catalog catalogOf(TableName name) {
        return catalogs.of(qualified(name));
    }

    public String currentDatabase() {
        return current;
    }

    String current() {
        return current;
    }

    public void use(Statement.Use statement) {
        current = database(statement.database()).name();
    }

    /** Unchecked. */
    public void use(String database) {
        current = database;
    }

    public void create(Statement.CreateDatabase statement) {
        Name name = statement.name();
        if (catalogs.main().database(name.text()).isEmpty()) {
            catalogs.main().define(statement.database());
        } else if (!statement.ifNotExists()) {
            throw name.position().error("The database " + name.text() + " exists already. Say IF NOT EXISTS.");
        }
    }

    /** Whether the statement has nothing to do. It is a mistake to define a table twice without saying so. */
    public boolean makesNothing(Statement.CreateTable statement) {
        TableName name = statement.name();
        if (!statement.table().location().isEmpty() && !catalogs.main().isShared() && !hasDatabase(name)) {
            return false;
        }
        boolean exists = exists(name, statement.temporary());
        if (exists && !statement.ifNotExists()) {
            throw name.position().error("The table " + name + " exists already. DROP it first, or say IF NOT EXISTS.");
        }
        return exists;
    }

    /** Something {@code temporary} may hide what another catalog has. */
    public boolean exists(TableName name, boolean temporary) {
        QualifiedName full = inKnownDatabase(name);
        Catalog catalog = temporary ? catalogs.own() : catalogs.of(full);
        return catalog.hasTable(full) || catalog.view(full).isPresent();
    }

    public boolean isView(TableName name) {
        return catalogOf(name).view(qualified(name)).isPresent();
    }

    /** The same syntax each time, as long as the view stays the same. */
    Optional<ParsedView> view(TableName name) {
        QualifiedName full = qualified(name);
        if (proposed.containsKey(full)) {
            return Optional.of(proposed.get(full));
        }
        return name.position()
                .blame(() -> catalogs.of(full).view(full))
                .map(view -> parsed.compute(
                        full,
                        (unused, known) -> known != null && known.view().equals(view)
                                ? known
                                : new ParsedView(view, Parser.parse(full, view))));
    }

    /** Binds the view once, so that its mistakes show here and not where it is used. */
    public void create(Statement.CreateView statement, Settings settings) {
        TableName name = statement.name();
        if (exists(name, statement.temporary()) && !(statement.replace() && isView(name))) {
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
            List<Field> columns = Binder.columnsOf(name, this, settings);
            (statement.temporary() ? catalogs.own() : catalogOf(name))
                    .define(
                            qualified(name),
                            view,
                            () -> name.position().blame(() -> expansion(statement, view, columns, settings)));
            parsed.putAll(proposed);
        } finally {
            proposed = Map.of();
        }
    }

    private View.Expansion expansion(
            Statement.CreateView statement, View view, List<Field> columns, Settings settings) {
        List<String> given =
                Binder.bind(statement.definition().query(), this, settings).names();
        Set<String> permanent = catalogs.main().functionNames(current);
        Predicate<String> isPermanent = function ->
                permanent.contains(function) && Functions.CATALOG.find(function).isEmpty();
        String query = Parser.expand(qualified(statement.name()), view, given, isPermanent, table -> {
            if (!catalogs.of(table).isShared()) {
                throw TenonException.usage(
                        "This view would outlast " + table + ", which is temporary. Say CREATE TEMPORARY VIEW.");
            }
        });
        if (columns.stream().map(Field::name).distinct().count() < columns.size()) {
            throw TenonException.usage("Two columns of this view have one name. Give one an alias.");
        }
        return new View.Expansion(query, columns, statement.properties(), statement.details());
    }

    public void drop(Statement.DropView statement) {
        TableName name = statement.name();
        if (catalogOf(name).hasTable(inKnownDatabase(name))) {
            throw name.position().error(name + " is a table. Use DROP TABLE.");
        }
        catalogOf(name).drop(qualified(name), false);
        parsed.remove(qualified(name));
    }

    Map<String, Macro> macros() {
        return macros;
    }

    public boolean hasMacro(String name) {
        return macros.containsKey(name);
    }

    /** As in Hive, it takes the place of any macro or function of its name. */
    public void create(Statement.CreateMacro statement, Settings settings) {
        Macro macro = new Macro(statement.parameters(), statement.body(), macros);
        Binder.check(macro, this, settings);
        Map<String, Macro> changed = new HashMap<>(macros);
        changed.put(statement.name().text(), macro);
        macros = Map.copyOf(changed);
    }

    /** As in Hive, it is no mistake if there is none. */
    public void drop(Statement.DropMacro statement) {
        Map<String, Macro> changed = new HashMap<>(macros);
        changed.remove(statement.name().text());
        macros = Map.copyOf(changed);
    }

    public void refuseView(TableName name) {
        if (name.position().blame(() -> isView(name))) {
            throw name.position()
                    .error(
                            name
                                    + " is a view, and this needs a table. A view can be read, described, and removed by DROP VIEW.");
        }
    }

    /** For the session alone. */
    public void define(TableName name, Table table) {
        catalogs.own().define(qualified(name), table, Details.NONE);
    }

    /** Whether a name could be that of a table in the warehouse. */
    public boolean hasDefaultLocation(TableName name) {
        return hasDatabase(name) && (qualified(name).database() + name.table()).matches("(?U)\\w+");
    }

    /** Where Hive would put a table without a LOCATION: under its database's, or else in the warehouse. */
    public String defaultLocation(TableName name, String warehouse) {
        Database database = database(new Name(name.position(), qualified(name).database()));
        if (!hasDefaultLocation(name)) {
            throw name.position().error(name + " cannot name a folder. Use letters, digits and _, or give a LOCATION.");
        }
        String parent =
                database.name().equals(Database.DEFAULT) ? warehouse : warehouse + "/" + database.name() + ".db";
        return Objects.requireNonNullElse(database.location(), parent) + "/" + name.table();
    }

    /** The tables and views of a database, in alphabetical order. */
    public List<String> list(String database, boolean onlyViews) {
        return Stream.of(catalogs.own(), catalogs.main())
                .flatMap(catalog -> Stream.concat(
                        onlyViews ? Stream.empty() : catalog.tableNames(database).stream(),
                        catalog.viewNames(database).stream()))
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether or not Tenon can read it. */
    public Table definition(TableName name) {
        return definition(name, List.of());
    }

    /** The other names are those that the user may have meant besides the tables'. */
    private Table definition(TableName name, Collection<String> otherNames) {
        refuseView(name);
        QualifiedName full = qualified(name);
        return (catalogs.of(full).isShared()
                        ? name.position().blame(() -> catalogs.main().table(full))
                        : catalogs.of(full).table(full))
                .orElseThrow(() -> name.position()
                        .error("There is no table " + name + "."
                                + remedyForMissing(inKnownDatabase(name), name, otherNames)));
    }

    /** One whose rows are to be read. */
    public Table table(TableName name) {
        return table(name, List.of());
    }

    Table table(TableName name, Collection<String> otherNames) {
        Table table = usable(name, definition(name, otherNames), false);
        return name.position().blame(() -> extensions.withColumnsOfSerDe(table));
    }

    /** A new table as it is to be defined. */
    public Table withColumnsOfSerDe(Table table) {
        return extensions.withColumnsOfSerDe(table);
    }

    /** One whose rows or definition are to change. */
    public Table tableToChange(TableName name) {
        return usable(name, definition(name), true);
    }

    private Table usable(TableName name, Table table, boolean toChange) {
        return name.position().blame(() -> {
            catalogOf(name).requireUsable(qualified(name), toChange);
            return table;
        });
    }

    private String remedyForMissing(QualifiedName full, TableName name, Collection<String> otherNames) {
        List<String> known = new ArrayList<>(otherNames);
        List<String> elsewhere = new ArrayList<>();
        // A metastore may have thousands.
        for (String database : catalogs.main().isShared()
                ? Set.of(full.database())
                : new TreeSet<>(catalogs.main().databaseNames())) {
            for (String table : list(database, false)) {
                known.add(name.database() == null && database.equals(current) ? table : database + "." + table);
                if (table.equals(name.table())) {
                    elsewhere.add(database + "." + table);
                }
            }
        }
        String remedy = catalogs.main().isShared()
                ? "SHOW TABLES lists those of " + full.database() + "."
                : "Define it with CREATE EXTERNAL TABLE, or with --table " + name + "=PATH.";
        return (elsewhere.isEmpty()
                        ? Spelling.suggestionOr(remedy, name.toString(), known)
                        : Spelling.suggestion(name.toString(), elsewhere))
                + advice();
    }

    private String advice() {
        return catalogs.adviceForUnknown().map(advice -> " " + advice).orElse("");
    }

    public QualifiedName qualified(TableName name) {
        return new QualifiedName(Objects.requireNonNullElse(name.database(), current), name.table());
    }

    private boolean hasDatabase(TableName name) {
        return findDatabase(qualified(name).database()).isPresent();
    }

    private QualifiedName inKnownDatabase(TableName name) {
        return new QualifiedName(
                database(new Name(name.position(), qualified(name).database())).name(), name.table());
    }

    public Optional<Database> findDatabase(String name) {
        return catalogs.main().database(name).or(() -> catalogs.own().database(name));
    }

    public Database database(Name name) {
        Catalog main = catalogs.main();
        return findDatabase(name.text())
                .orElseThrow(() -> name.position()
                        .error("There is no database " + name.text() + "."
                                + Spelling.suggestionOr(
                                        main.isShared()
                                                ? "SHOW DATABASES lists them."
                                                : "No metastore is in use, so say CREATE DATABASE " + name.text()
                                                        + " first.",
                                        name.text(),
                                        new TreeSet<>(main.databaseNames()))
                                + advice()));
    }
}
