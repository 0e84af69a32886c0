package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.expression.Expression;
import dev.tenon.plan.logical.Query;
import dev.tenon.report.Summary;
import dev.tenon.report.html.Entry;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.bind.SharedSource;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.Snapshot;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Partition;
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
    private final ScriptCatalog definitions = new ScriptCatalog();
    private final Catalog catalog;
    private final Namespace namespace;
    private final SessionSettings settings;
    private final Tables tables = new Tables(this::partitions);
    private final QueryRunner queries;
    private final OpenResources resources;
    private final Warnings warnings = new Warnings();
    private final TemporarySpace temporary;
    private final Leftovers leftovers = new Leftovers();
    private final Warehouse warehouse;

    /**
     * Nothing is started or read until a statement needs it.
     *
     * @param catalogs makes the session's catalog of the one that keeps a script's definitions
     */
    public Session(
            Configuration hadoop,
            Settings initial,
            Map<String, String> variables,
            Venue venue,
            Function<Configuration, JobRunner> localRunners,
            UnaryOperator<Catalog> catalogs) {
        catalog = catalogs.apply(definitions);
        namespace = new Namespace(catalog);
        settings = new SessionSettings(hadoop, initial, variables);
        resources = new OpenResources(hadoop, warnings);
        queries = new QueryRunner(tables, resources, venue, localRunners, warnings);
        temporary = new TemporarySpace(settings, warnings);
        warehouse = new Warehouse(namespace, settings, temporary, leftovers, warnings);
    }

    /** The queries so far: those that were done, and those that failed while their tasks ran. */
    public List<Entry> entries() {
        return queries.entries();
    }

    public List<String> applicationIds() {
        return resources.applicationIds();
    }

    public void registerTable(String name, String path) {
        definitions.register(
                name, () -> tables.discover(name.toLowerCase(Locale.ROOT), path, settings.configuration()));
    }

    private List<Partition> partitions(Table table, Expression filter) {
        return table.partitionColumns().isEmpty()
                ? List.of(Partition.wholeOf(table))
                : catalog.partitions(table, filter).stream()
                        .map(partition -> partition.under(settings.current()))
                        .toList();
    }

    public void run(String name, String script, Observer observer) {
        try {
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
                    warnings.deliver(observer::warning);
                }
            }
        } finally {
            settings.warnOfSettingsWithoutEffect(observer);
        }
    }

    private void execute(RawStatement raw, Statement statement, Observer observer) throws IOException {
        Headers.of(statement, namespace, settings.current()).ifPresent(observer::header);
        if (statement instanceof Statement.Execution execution) {
            temporary.run(
                    namespace,
                    () -> tellingCatalog(written -> withRequest(
                            execution, false, request -> run(raw, List.of(request), List.of(), written, observer))));
        } else if (statement instanceof Statement.MultiInsert inserts) {
            temporary.run(namespace, () -> tellingCatalog(written -> runInserts(raw, inserts, written, observer)));
        } else if (statement instanceof Statement.Explain explain) {
            observer.lines("plan", explain(explain, new Explainer(queries, raw.text(), observer)));
        } else if (statement instanceof Statement.Analyze analyze) {
            new Analysis(namespace, tables, settings.current(), settings.configuration(), warnings)
                    .run(
                            analyze,
                            (request, rows) -> queries.run(raw.text(), List.of(request), List.of(), temporary, rows));
        } else if (statement instanceof Statement.CreateView create) {
            namespace.create(create, settings.current());
        } else if (statement instanceof Statement.DropView drop) {
            namespace.drop(drop);
        } else if (statement instanceof Statement.SetSetting set) {
            raw.position()
                    .blame(() -> SessionSettings.checked(settings.current().with(set.name(), set.value())));
            settings.set(set.name(), set.value());
        } else if (statement instanceof Statement.SetVariable set) {
            settings.setVariable(set.name(), set.value());
        } else if (statement instanceof Statement.Reset reset) {
            settings.reset(reset.names());
        } else if (statement instanceof Statement.Use use) {
            namespace.use(use);
        } else if (statement instanceof Statement.CreateDatabase create) {
            namespace.create(create);
        } else if (statement instanceof Statement.CreateTable create) {
            warehouse.create(create);
        } else if (statement instanceof Statement.CreateTableLike create) {
            warehouse.create(create.definition().apply(namespace.table(create.model())));
        } else if (statement instanceof Statement.DropTable drop) {
            warehouse.drop(drop);
        } else {
            new Questions(namespace, settings, observer).answer(statement);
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
                    (table, existing) -> action.accept(create.name()
                            .position()
                            .blame(() -> requests().into(Insertion.byName(table, query), existing))));
        } else {
            requests().of(statement, query).ifPresent(action);
        }
    }

    /** The catalog hears last, when a new table is defined, and also if something fails after the files were published. */
    private void tellingCatalog(Consumer<Consumer<Written>> statement) {
        List<Written> written = new ArrayList<>();
        try {
            statement.accept(written::add);
        } finally {
            written.forEach(catalog::written);
        }
    }

    /** Returns the versions of the tables that it read. Its inputs may have been computed from {@code earlier} ones. */
    private List<Snapshot> run(
            RawStatement raw,
            List<Request> requests,
            List<Snapshot> earlier,
            Consumer<Written> written,
            Observer observer) {
        requests.forEach(leftovers::check);
        QueryRunner.Result result = queries.run(raw.text(), requests, earlier, temporary, observer);
        for (int index = 0; index < requests.size(); index++) {
            requests.get(index)
                    .written(result.reports().get(index).result().files())
                    .ifPresent(written);
        }
        Request.targetsOf(requests).forEach(leftovers::overwritten);
        warnings.deliver(observer::warning);
        result.reports().forEach(report -> observer.summary(Summary.of(report)));
        return result.snapshots();
    }

    private void runInserts(
            RawStatement raw, Statement.MultiInsert statement, Consumer<Written> written, Observer observer) {
        SharedSource source = Binder.bind(statement, namespace, settings.current());
        // Mistakes in any insert show before the source is computed.
        List<Request> direct = requests().of(statement, source.queries());
        if (direct.size() <= 1 || !source.isWorthStoring()) {
            run(raw, direct, List.of(), written, observer);
            return;
        }
        direct.forEach(leftovers::check);
        Table stored = source.table(temporary.open());
        try {
            List<Snapshot> read = run(
                    raw,
                    List.of(requests().into(Insertion.byName(stored, source.storing()), Target.Existing.PURGED)),
                    List.of(),
                    ofNoCatalog -> {},
                    observer);
            run(raw, requests().of(statement, source.reading(stored)), read, written, observer);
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
        return new Requests(namespace, tables, temporary, settings.current(), settings.configuration());
    }

    /** Stops whatever runs, ends the application and removes the temporary tables. Any thread may call it. */
    @Override
    public void close() {
        try (temporary) {
            resources.close();
        } finally {
            // No script is running, so nobody else would hear them.
            warnings.deliver(text -> LoggerFactory.getLogger(Session.class).warn(text));
        }
    }
}
