package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Catalogs;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Transaction;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.session.state.OpenResources;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.session.write.Committing;
import dev.tenon.session.write.TableWrite;
import dev.tenon.storage.publish.Receipts;
import dev.tenon.storage.scan.Snapshot;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Runs the requests of a statement, again if their tables change under them, and keeps their reports. */
final class QueryRunner {
    private static final int MOST_RUNS = 5;

    /** One report for each request, and the versions of the tables that their rows come from. */
    record Result(List<StatementReport> reports, List<Snapshot> snapshots) {}

    private final Tables tables;
    private final OpenResources resources;
    private final Venue venue;
    private final Jobs jobs;
    private final Warnings warnings;
    private final Catalogs catalogs;
    private final Receipts receipts;
    private final StatementLog log = new StatementLog();

    QueryRunner(
            Catalogs catalogs,
            Receipts receipts,
            Tables tables,
            OpenResources resources,
            Venue venue,
            Function<Configuration, JobRunner> localRunners,
            Warnings warnings) {
        this.catalogs = catalogs;
        this.receipts = receipts;
        this.tables = tables;
        this.resources = resources;
        this.venue = venue;
        jobs = new Jobs(resources, localRunners);
        this.warnings = warnings;
    }

    PreparedQuery.Inputs list(Request request) {
        return PreparedQuery.list(List.of(request), List.of(), tables, warnings);
    }

    PreparedQuery prepare(Request request, PreparedQuery.Listed listed) {
        return PreparedQuery.of(
                request,
                listed,
                venue,
                () -> resources
                        .yarn(request.settings(), request.configuration())
                        .limits(request.settings()));
    }

    List<Entry> entries() {
        return log.entries();
    }

    /** Runs a request as it is, but returns and publishes nothing. The result holds its final plan. */
    StatementReport rehearse(
            String sql, Request request, PreparedQuery.Inputs inputs, PreparedQuery prepared, Observer observer) {
        StatementRun run = new StatementRun(sql, inputs, resources, jobs, warnings, observer);
        try {
            StatementReport report = run.rehearse(request, prepared);
            log.add(Entry.done(report));
            return report;
        } finally {
            run.failedJob().ifPresent(log::add);
            resources.endStatement();
        }
    }

    /** Opens the statement's transaction, if it needs one and has none. Unless they are {@code rehearsed}, the requests write. */
    void begin(List<Request> requests, boolean rehearsed) {
        List<Request> writing = requests.stream()
                .filter(request -> !rehearsed && request.isTransactional())
                .toList();
        if (!writing.isEmpty()) {
            Committing.requireAllOrNone(
                    requests.stream().map(Request::isTransactional).toList());
        }
        List<Table> read = requests.stream()
                .flatMap(request -> request.tablesRead().stream())
                .filter(Transactions::govern)
                .toList();
        List<Transaction> needed = Stream.concat(
                        read.stream().map(table -> catalogs.of(table).transaction(table)),
                        writing.stream()
                                .map(request -> requireNonNull(request.write()).transaction()))
                .toList();
        if (!needed.isEmpty()) {
            needed.get(0)
                    .begin(
                            read.stream()
                                    .map(table -> QualifiedName.of(table).orElseThrow())
                                    .collect(Collectors.toSet()),
                            writing.stream()
                                    .map(request ->
                                            requireNonNull(request.write()).claim(requireNonNull(request.target())))
                                    .toList());
        }
    }

    private void lock(List<Request> requests) {
        begin(requests, false);
        Set<QualifiedName> shared = new HashSet<>();
        for (Request request : requests) {
            Stream.concat(
                            request.tablesRead().stream(),
                            Stream.ofNullable(request.write())
                                    .filter(write -> write.catalog().isShared())
                                    .map(TableWrite::table))
                    .filter(table -> catalogs.of(table).isShared() && !Transactions.govern(table))
                    .forEach(table -> shared.add(QualifiedName.of(table).orElseThrow()));
        }
        if (!shared.isEmpty()) {
            catalogs.main().locks().share(shared);
        }
    }

    /** Publishes nothing until all have run, so none reads what another wrote, and then all targets change or none does. */
    Result run(
            String sql, List<Request> requests, List<Snapshot> earlier, TemporarySpace temporary, Observer observer) {
        if (requests.isEmpty()) {
            return new Result(List.of(), earlier);
        }
        List<Optional<String>> appendReceipts = requests.stream()
                .map(request -> receipts.next(sql, request.settings()))
                .toList();
        for (int runs = 1; ; runs++) {
            long started = System.nanoTime();
            lock(requests);
            PreparedQuery.Inputs inputs = PreparedQuery.list(requests, earlier, tables, warnings);
            temporary.requireEncrypted(
                    Request.targetsOf(requests), inputs.snapshot().encryptedFolders());
            StatementRun run = new StatementRun(sql, inputs, resources, jobs, warnings, observer);
            try {
                List<PreparedQuery> plans = IntStream.range(0, requests.size())
                        .mapToObj(index ->
                                prepare(requests.get(index), inputs.queries().get(index)))
                        .toList();
                List<StatementReport> reports = run.run(requests, plans, appendReceipts, started);
                reports.forEach(report -> log.add(Entry.done(report)));
                return new Result(reports, inputs.snapshots());
            } catch (TenonException failure) {
                resources.requireOpen();
                Optional<String> cause = run.causeToStartAgain(failure);
                if (cause.isEmpty() || runs == MOST_RUNS) {
                    run.failedJob().ifPresent(log::add);
                    throw cause.map(text -> TenonException.environment(
                                    text + ", each of the " + MOST_RUNS
                                            + " times that the statement ran. Nothing was published."
                                            + " Run it when its tables are written less often.",
                                    failure))
                            .orElse(failure);
                }
                observer.warning(cause.get() + ", so the statement starts again.");
            } finally {
                resources.endStatement();
            }
        }
    }
}
