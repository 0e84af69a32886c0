package dev.tenon.session;

import dev.tenon.catalog.Database;
import dev.tenon.catalog.metastore.MetastoreCatalog;
import dev.tenon.catalog.script.DraftCatalog;
import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.session.ddl.Rehearsal;
import dev.tenon.session.ddl.Warehouse;
import dev.tenon.session.function.UserFunctions;
import dev.tenon.session.state.CatalogPlaces;
import dev.tenon.session.state.Leftovers;
import dev.tenon.session.state.SessionCatalogs;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.bind.function.FunctionScope;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Goes through scripts as a {@link Session} would, and says what that would refuse. It runs no query, and its catalogs are drafts. */
public final class Check implements AutoCloseable {
    /** For a statement that may not even parse. */
    private static final Pattern CREATED = Pattern.compile(
            "(?i)create\\s[\\w\\s]*?\\b(?:table|view)\\s+(?:if\\s+not\\s+exists\\s+)?(?:\\S+?\\.)?`?(\\w+)");

    private static final Pattern UNKNOWN = Pattern.compile("There is no table (?:\\w+\\.)?(\\w+)\\.");
    private static final Pattern PLACE = Pattern.compile(", line (\\d+), column (\\d+): ");

    private final Warnings warnings = new Warnings();
    private final SessionSettings settings;
    private final ScriptCatalog given = new ScriptCatalog();
    private final SessionCatalogs catalogs;
    private final UserFunctions functions;
    private final Namespace namespace;
    private final Tables tables;
    private final TemporarySpace temporary;
    private final Warehouse warehouse;
    private final Declarations declarations;
    private final Rehearsal rehearsal;

    /** The tables whose definitions were refused. That they are missing later is no news. */
    private final Set<String> unmade = new HashSet<>();

    public Check(Configuration hadoop, Settings initial, Map<String, String> variables) {
        settings = new SessionSettings(hadoop, initial, variables, warnings);
        catalogs = new SessionCatalogs(
                new DraftCatalog(given),
                settings,
                way -> new DraftCatalog(MetastoreCatalog.toRead(way, settings::configuration)));
        functions = new UserFunctions(catalogs, settings);
        namespace = new Namespace(catalogs, functions);
        tables = new Tables(new CatalogPlaces(catalogs, settings));
        temporary = new TemporarySpace(settings, warnings);
        warehouse = new Warehouse(namespace, given, settings, temporary, new Leftovers(), warnings);
        declarations = new Declarations(namespace, functions, warehouse, settings);
        rehearsal = new Rehearsal(namespace, warehouse, settings, warnings);
    }

    /** As {@link Session#startIn} and {@link Session#registerTable}. */
    public void start(String database, Map<String, String> paths) {
        namespace.use(database.toLowerCase(Locale.ROOT));
        if (!namespace.currentDatabase().equals(Database.DEFAULT)) {
            declarations.enterDatabase();
        }
        paths.forEach((name, path) -> given.register(
                name.contains(".") ? name : namespace.currentDatabase() + "." + name,
                () -> tables.discover(name.toLowerCase(Locale.ROOT), path, settings.configuration())));
    }

    /**
     * One line for each thing that would be refused, with its place.
     *
     * @throws TenonException only if something outside the script fails, such as the metastore
     */
    public List<String> run(String name, String script) {
        List<String> findings = new ArrayList<>();
        try {
            for (RawStatement raw : Script.split(name, script)) {
                findings.addAll(findingsIn(raw));
            }
        } catch (TenonException failure) {
            findings.add(lineOf(failure));
        }
        return findings;
    }

    private List<String> findingsIn(RawStatement raw) {
        List<String> findings = new ArrayList<>();
        Optional<String> first = attempt(raw.position(), () -> {
            Statement statement = Parser.parse(raw, settings.variables());
            if (statement instanceof Statement.Source source) {
                declarations.source(raw, source.path(), script -> findings.addAll(run(source.path(), script)));
                return;
            }
            attempt(raw.position(), () -> check(raw, statement))
                    .ifPresent(finding -> findings.addAll(withOthers(finding, statement)));
        });
        first.ifPresent(findings::add);
        catalogs.endStatement();
        Matcher created = CREATED.matcher(raw.text());
        if (!findings.isEmpty() && created.lookingAt()) {
            unmade.add(created.group(1).toLowerCase(Locale.ROOT));
        }
        findings.removeIf(
                finding -> UNKNOWN.matcher(finding).results().anyMatch(missing -> unmade.contains(missing.group(1))));
        return findings;
    }

    /** Binding stops at one mistake. The functions and tables that are missing can be told all the same. */
    private List<String> withOthers(String finding, Statement statement) {
        Mentions mentions = Mentions.in(statement);
        FunctionScope scope = namespace.functions();
        List<String> all = new ArrayList<>(List.of(finding));
        mentions.calls().stream()
                .filter(call ->
                        !namespace.hasMacro(call.function()) && !call.function().equals("grouping__id"))
                .forEach(call -> attempt(call.position(), () -> scope.requireSupported(call.function()))
                        .ifPresent(all::add));
        mentions.tables()
                .forEach(table -> attempt(table.position(), () -> {
                            if (!namespace.isView(table)) {
                                queries().requireReadable(namespace.table(table));
                            }
                        })
                        .ifPresent(all::add));
        // Of two that say the same or stand in one place, the later has been looked for on its own.
        Map<String, String> byProblem = new LinkedHashMap<>();
        all.forEach(line -> byProblem.merge(
                PLACE.split(line, 2)[PLACE.matcher(line).find() ? 1 : 0],
                line,
                (one, other) -> placeOf(one) <= placeOf(other) ? one : other));
        Set<Long> places = new HashSet<>();
        return byProblem.values().stream()
                .filter(line -> places.add(placeOf(line)))
                .sorted(Comparator.comparingLong(Check::placeOf))
                .toList();
    }

    private static long placeOf(String finding) {
        Matcher place = PLACE.matcher(finding);
        return place.find() ? Long.parseLong(place.group(1)) << Integer.SIZE | Long.parseLong(place.group(2)) : 0;
    }

    private static Optional<String> attempt(Position position, Runnable step) {
        try {
            step.run();
            return Optional.empty();
        } catch (RuntimeException thrown) {
            TenonException failure = TenonException.from(thrown);
            String line = lineOf(failure);
            return Optional.of(PLACE.matcher(line).find() ? line : lineOf(position.error(line)));
        }
    }

    private static String lineOf(TenonException failure) {
        if (failure.category() == TenonException.Category.ENVIRONMENT) {
            throw failure;
        }
        return TenonException.firstLine(failure);
    }

    private QueryCheck queries() {
        return new QueryCheck(new Requests(namespace, tables, temporary, settings), rehearsal);
    }

    private void check(RawStatement raw, Statement written) {
        Statement statement = written instanceof Statement.Explain explain ? explain.statement() : written;
        if (statement instanceof Statement.Execution execution) {
            queries().check(execution, written instanceof Statement.Explain);
        } else if (statement instanceof Statement.MultiInsert inserts) {
            queries().check(inserts);
        } else if (statement instanceof Statement.Maintenance maintenance) {
            rehearsal.run(maintenance);
        } else if (statement instanceof Statement.Analyze analyze) {
            Table table = namespace.table(analyze.name());
            Transactions.requireNone(table, "ANALYZE TABLE");
            queries().requireReadable(table);
        } else if (statement instanceof Statement.ShowPartitions show) {
            namespace.definition(show.name());
        } else if (statement instanceof Statement.DescribeFormatted describe && !namespace.isView(describe.name())) {
            namespace.definition(describe.name());
        } else if (!(statement instanceof Statement.FileCommand)) {
            try {
                declarations.run(raw, statement, new Observer() {});
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    @Override
    public void close() {
        catalogs.close();
    }
}
