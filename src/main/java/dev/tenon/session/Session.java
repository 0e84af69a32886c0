package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.metastore.MetastoreCatalog;
import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.plan.logical.Query;
import dev.tenon.report.Summary;
import dev.tenon.report.html.Entry;
import dev.tenon.session.ddl.Housekeeper;
import dev.tenon.session.ddl.Warehouse;
import dev.tenon.session.function.UserFunctions;
import dev.tenon.session.state.CatalogPlaces;
import dev.tenon.session.state.Leftovers;
import dev.tenon.session.state.OpenResources;
import dev.tenon.session.state.SessionCatalogs;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.bind.SharedSource;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.publish.Receipts;
import dev.tenon.storage.scan.Snapshot;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.LoggerFactory;

/** Carries out statements, and keeps what lasts between them. */
public final class Session implements AutoCloseable {
    private final ScriptCatalog definitions;
    private final SessionCatalogs catalogs;
    private final Namespace namespace;
    private final Declarations declarations;
    private final SessionSettings settings;
    private final Tables tables;
    private final QueryRunner queries;
    private final OpenResources resources;
    private final Warnings warnings = new Warnings();
    private final TemporarySpace temporary;
    private final Leftovers leftovers = new Leftovers();
    private final Warehouse warehouse;
    private final Housekeeper housekeeper;

    /** Whether the metastore has yet to confirm the database to start in. */
    private boolean databaseIsUnchecked;

    /**
     * Nothing is started or read until a statement needs it.
     *
     * @param ownCatalog makes the session's own catalog of the one that keeps a script's definitions
     */
    public Session(
            Configuration hadoop,
            Settings initial,
            Map<String, String> variables,
            Venue venue,
            Function<Configuration, JobRunner> localRunners,
            UnaryOperator<Catalog> ownCatalog) {
        settings = new SessionSettings(hadoop, initial, variables, warnings);
        definitions = new ScriptCatalog(settings::configuration, warnings);
        catalogs = new SessionCatalogs(
                ownCatalog.apply(definitions),
                settings,
                way -> MetastoreCatalog.of(way, settings::configuration, warnings));
        UserFunctions functions = new UserFunctions(catalogs, settings);
        namespace = new Namespace(catalogs, functions);
        tables = new Tables(new CatalogPlaces(catalogs, settings));
        resources = new OpenResources(hadoop, warnings);
        Receipts receipts = new Receipts();
        queries = new QueryRunner(catalogs, receipts, tables, resources, venue, localRunners, warnings);
        temporary = new TemporarySpace(settings, warnings);
        warehouse = new Warehouse(namespace, definitions, settings, temporary, leftovers, warnings);
        declarations = new Declarations(namespace, functions, warehouse, settings);
        housekeeper =
                new Housekeeper(namespace, warehouse, settings, temporary, leftovers, resources, receipts, warnings);
    }

    /** Without a metastore, this creates the database. */
    public void startIn(String name) {
        String database = name.toLowerCase(Locale.ROOT);
        namespace.use(database);
        databaseIsUnchecked = !database.equals(Database.DEFAULT);
    }

    /** The queries so far: those that were done, and those that failed while their tasks ran. */
    public List<Entry> entries() {
        return queries.entries();
    }

    public List<String> applicationIds() {
        return resources.applicationIds();
    }

    /** Without a database, the name is in the one that is in use. */
    public void registerTable(String name, String path) {
        definitions.register(
                name.contains(".") ? name : namespace.currentDatabase() + "." + name,
                () -> tables.discover(name.toLowerCase(Locale.ROOT), path, settings.configuration()));
    }

    public void run(String name, String script, Observer observer) {
        try {
            if (databaseIsUnchecked) {
                declarations.enterDatabase();
                databaseIsUnchecked = false;
            }
            runStatements(name, script, observer);
        } finally {
            settings.warnOfSettingsWithoutEffect(observer::warning);
        }
    }

    private void runStatements(String name, String script, Observer observer) {
        for (RawStatement raw : Script.split(name, script)) {
            try {
                resources.requireOpen();
                execute(raw, Parser.parse(raw, settings.variables()), observer);
            } catch (IOException | RuntimeException thrown) {
                // Being stopped explains any failure, and is not one to ignore.
                resources.requireOpen();
                TenonException failure = TenonException.from(thrown);
                if (!settings.current().get(Settings.IGNORE_ERRORS)) {
                    throw failure;
                }
                observer.ignoredFailure(failure);
            } finally {
                catalogs.endStatement();
                warnings.deliver(observer::warning);
            }
        }
    }

    private void execute(RawStatement raw, Statement statement, Observer observer) throws IOException {
        Headers.of(statement, namespace, settings.current()).ifPresent(observer::header);
        if (statement instanceof Statement.Execution execution) {
            temporary.run(
                    definitions,
                    () -> withRequest(execution, false, request -> run(raw, List.of(request), List.of(), observer)));
        } else if (statement instanceof Statement.MultiInsert inserts) {
            temporary.run(definitions, () -> runInserts(raw, inserts, observer));
        } else if (statement instanceof Statement.Explain explain) {
            observer.lines("plan", explain(explain, new Explainer(queries, raw.text(), observer)));
        } else if (statement instanceof Statement.Analyze analyze) {
            Analysis.Runner runner =
                    (request, rows) -> queries.run(raw.text(), List.of(request), List.of(), temporary, rows);
            if (namespace.catalogOf(analyze.name()).isShared()) {
                new SharedAnalysis(analyze, namespace, tables, settings).run(runner, warnings);
            } else {
                new Analysis(namespace, tables, settings.current(), settings.configuration(), warnings)
                        .run(analyze, runner);
            }
        } else if (statement instanceof Statement.Maintenance maintenance) {
            temporary.run(
                    definitions,
                    () -> raw.position()
                            .blame(() -> housekeeper.run(maintenance, raw.text()))
                            .forEach(observer::summary));
        } else if (statement instanceof Statement.Source source) {
            declarations.source(raw, source.path(), script -> runStatements(source.path(), script, observer));
        } else if (statement instanceof Statement.FileCommand command) {
            List<String> lines =
                    raw.position().blame(() -> FileShell.run(command.arguments(), settings.configuration(), warnings));
            if (!lines.isEmpty()) {
                observer.lines("DFS Output", lines);
            }
        } else {
            declarations.run(raw, statement, observer);
        }
    }

    /** Acts on the statement's request, unless it has nothing to do. A new table is defined afterwards, unless it is {@code rehearsed}. */
    private void withRequest(Statement.Execution statement, boolean rehearsed, Consumer<Request> action) {
        Query query = requests().bind(statement);
        if (statement instanceof Statement.CreateTableAs as) {
            Statement.CreateTable create = as.definition().apply(query.fields());
            warehouse.createWithRows(
                    create,
                    rehearsed,
                    (write, existing) -> action.accept(create.name()
                            .position()
                            .blame(() -> requests().into(write, Insertion.byName(write.table(), query), existing))));
        } else {
            requests().of(statement, query).ifPresent(action);
        }
    }

    /** Returns the versions of the tables that it read. Its inputs may have been computed from {@code earlier} ones. */
    private List<Snapshot> run(RawStatement raw, List<Request> requests, List<Snapshot> earlier, Observer observer) {

        requests.forEach(this::refuseLeftovers);
        QueryRunner.Result result = queries.run(raw.text(), requests, earlier, temporary, observer);
        Request.targetsOf(requests).forEach(leftovers::overwritten);
        warnings.deliver(observer::warning);
        result.reports().forEach(report -> observer.summary(Summary.of(report)));
        return result.snapshots();
    }

    private void runInserts(RawStatement raw, Statement.MultiInsert statement, Observer observer) {
        SharedSource source = Binder.bind(statement, namespace, settings.current());
        // Mistakes in any insert show before the source is computed.
        List<Request> direct = requests().of(statement, source.queries());
        if (direct.size() <= 1 || !source.isWorthStoring()) {
            run(raw, direct, List.of(), observer);
            return;
        }
        direct.forEach(this::refuseLeftovers);
        queries.begin(direct, false);
        Table stored = source.table(temporary.open());
        try {
            List<Snapshot> read = run(raw, List.of(requests().storing(stored, source.storing())), List.of(), observer);

            run(raw, requests().of(statement, source.reading(stored)), read, observer);
        } finally {
            temporary.release(stored.location());
        }
    }

    private List<String> explain(Statement.Explain explain, Explainer explainer) {
        if (!(explain.statement() instanceof Statement.MultiInsert inserts)) {
            List<String> lines = new ArrayList<>();
            withRequest(
                    (Statement.Execution) explain.statement(),
                    true,
                    request -> lines.addAll(explainer.lines(explain.kind(), List.of(request))));
            return lines.isEmpty() ? explainer.lines(explain.kind(), List.of()) : lines;
        }
        SharedSource source = Binder.bind(inserts, namespace, settings.current());
        List<Request> direct = requests().of(inserts, source.queries());
        if (direct.size() <= 1 || !source.isWorthStoring() || explain.kind() == Statement.Explain.Kind.DEPENDENCY) {
            return explainer.lines(explain.kind(), direct);
        }
        Request storing = new Request(source.storing(), null, settings.current(), settings.configuration());
        return Stream.concat(
                        explainer.lines(explain.kind(), List.of(storing)).stream(),
                        Stream.of("These rows are stored once, and " + direct.size() + " inserts read them"))
                .toList();
    }

    private Requests requests() {
        return new Requests(namespace, tables, temporary, settings);
    }

    private void refuseLeftovers(Request request) {
        leftovers.check(request.target(), request.tablesRead(), request.configuration());
    }

    /** Stops whatever runs, ends the application and removes the temporary tables. Any thread may call it. */
    @Override
    public void close() {
        try (temporary;
                catalogs) {
            resources.close();
        } finally {
            // No script is running, so nobody else would hear them.
            warnings.deliver(text -> LoggerFactory.getLogger(Session.class).warn(text));
        }
    }
}
