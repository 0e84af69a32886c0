package dev.tenon.api;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.plan.logical.Query;
import dev.tenon.report.StatementReport;
import dev.tenon.report.Summary;
import dev.tenon.sql.Binder;
import dev.tenon.sql.Catalog;
import dev.tenon.sql.Insertion;
import dev.tenon.sql.Parser;
import dev.tenon.sql.RawStatement;
import dev.tenon.sql.Script;
import dev.tenon.sql.SharedSource;
import dev.tenon.sql.Statement;
import dev.tenon.storage.Table;
import dev.tenon.storage.TableLayouts;
import dev.tenon.storage.Tables;
import dev.tenon.storage.publish.Target;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Carries out statements, and keeps what lasts between them. */
final class Session implements AutoCloseable {
    private final Catalog catalog = new Catalog();
    private final SessionSettings settings;
    private final QueryRunner queries;
    private final OpenResources resources;
    private final Warehouse warehouse;

    Session(
            Configuration hadoop,
            Settings initial,
            Map<String, String> variables,
            QueryRunner queries,
            OpenResources resources) {
        settings = new SessionSettings(hadoop, initial, variables);
        this.queries = queries;
        this.resources = resources;
        warehouse = new Warehouse(catalog, settings);
    }

    void registerTable(String name, String path) {
        catalog.register(name, () -> Tables.discover(name.toLowerCase(Locale.ROOT), path, settings.configuration()));
    }

    void run(String name, String script, Listener listener) {
        try {
            for (RawStatement raw : Script.split(name, script)) {
                try {
                    resources.requireOpen();
                    execute(raw, Parser.parse(raw, settings.variables()), listener);
                } catch (IOException | RuntimeException thrown) {
                    // Being stopped explains any failure, and is not one to ignore.
                    resources.requireOpen();
                    TenonException failure = TenonException.from(thrown);
                    if (!settings.current().get(Settings.IGNORE_ERRORS)) {
                        throw failure;
                    }
                    listener.ignoredFailure(failure);
                }
            }
        } finally {
            settings.warnOfSettingsWithoutEffect(listener);
        }
    }

    private void execute(RawStatement raw, Statement statement, Listener listener) throws IOException {
        Headers.of(statement, catalog, settings.current()).ifPresent(listener::header);
        if (statement instanceof Statement.Execution execution) {
            runQuery(raw, execution, listener);
        } else if (statement instanceof Statement.MultiInsert inserts) {
            runInserts(raw, inserts, listener);
        } else if (statement instanceof Statement.Explain explain) {
            ResultStream.deliverLines("plan", explain(explain, new Explainer(queries, raw.text(), listener)), listener);
        } else if (statement instanceof Statement.Analyze analyze) {
            new Analysis(catalog, settings.current(), settings.configuration())
                    .run(analyze, (request, rows) -> queries.run(raw.text(), List.of(request), rows));
        } else if (statement instanceof Statement.CreateView create) {
            catalog.create(create, settings.current());
        } else if (statement instanceof Statement.DropView drop) {
            catalog.drop(drop);
        } else if (statement instanceof Statement.SetSetting set) {
            raw.position().blame(() -> settings.current().with(set.name(), set.value()));
            settings.set(set.name(), set.value());
        } else if (statement instanceof Statement.SetVariable set) {
            settings.setVariable(set.name(), set.value());
        } else if (statement instanceof Statement.Reset reset) {
            settings.reset(reset.names());
        } else if (statement instanceof Statement.Use use) {
            catalog.use(use);
        } else if (statement instanceof Statement.CreateDatabase create) {
            catalog.create(create);
        } else if (statement instanceof Statement.CreateTable create) {
            warehouse.create(create);
        } else if (statement instanceof Statement.CreateTableLike create) {
            warehouse.create(create.definition().apply(catalog.table(create.model())));
        } else if (statement instanceof Statement.DropTable drop) {
            warehouse.drop(drop.name(), listener);
        } else {
            new Questions(catalog, settings, listener).answer(statement);
        }
    }

    private void runQuery(RawStatement raw, Statement.Execution statement, Listener listener) {
        Consumer<Request> run = request -> run(raw, List.of(request), listener);
        if (statement instanceof Statement.CreateTableAs create) {
            newTable(create)
                    .ifPresent(table -> warehouse.createWithRows(
                            table.statement(), table.table(), () -> run.accept(table.request())));
        } else {
            request(statement).ifPresent(run);
        }
    }

    private void run(RawStatement raw, List<Request> requests, Listener listener) {
        for (StatementReport report : queries.run(raw.text(), requests, listener)) {
            listener.summary(Summary.of(report));
        }
    }

    private void runInserts(RawStatement raw, Statement.MultiInsert statement, Listener listener) {
        SharedSource source = Binder.bind(statement, catalog, settings.current());
        // Mistakes in any insert show before the source is computed.
        List<Request> direct = requests().of(statement, source.queries());
        if (direct.size() <= 1 || !source.isWorthStoring()) {
            run(raw, direct, listener);
            return;
        }
        warehouse.withTemporaryDirectory(location -> {
            Table stored = source.table(location);
            run(
                    raw,
                    List.of(requests().into(Insertion.byName(stored, source.storing()), Target.Existing.REPLACED)),
                    listener);
            run(raw, requests().of(statement, source.reading(stored)), listener);
        });
    }

    private List<String> explain(Statement.Explain explain, Explainer explainer) {
        if (!(explain.statement() instanceof Statement.MultiInsert inserts)) {
            return explainer.lines(
                    explain.kind(),
                    request((Statement.Execution) explain.statement()).stream().toList());
        }
        SharedSource source = Binder.bind(inserts, catalog, settings.current());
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

    private Optional<Request> request(Statement.Execution statement) {
        return statement instanceof Statement.CreateTableAs create
                ? newTable(create).map(NewTable::request)
                : requests().of(statement, requests().bind(statement));
    }

    private record NewTable(Statement.CreateTable statement, Table table, Request request) {}

    private Optional<NewTable> newTable(Statement.CreateTableAs statement) {
        Query query = requests().bind(statement);
        Statement.CreateTable create = statement.definition().apply(query.fields());
        if (catalog.makesNothing(create)) {
            return Optional.empty();
        }
        Table table = TableLayouts.asNew(warehouse.place(create));
        return Optional.of(new NewTable(
                create,
                table,
                create.name()
                        .position()
                        .blame(() -> requests().into(Insertion.byName(table, query), Target.Existing.REPLACED))));
    }

    private Requests requests() {
        return new Requests(catalog, settings.current(), settings.configuration());
    }

    /** Removes the temporary tables. */
    @Override
    public void close() {
        warehouse.close();
    }
}
