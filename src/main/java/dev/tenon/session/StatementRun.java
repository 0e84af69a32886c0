package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.fs.Scratch;
import dev.tenon.operator.exchange.BlockRangeReader;
import dev.tenon.plan.Destination;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.session.state.OpenResources;
import dev.tenon.session.state.Warnings;
import dev.tenon.session.write.Committing;
import dev.tenon.session.write.Delivery;
import dev.tenon.session.write.Publishing;
import dev.tenon.storage.publish.Output;
import dev.tenon.storage.publish.Publication;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.Snapshot;
import dev.tenon.vector.BatchSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a statement's queries over one version of their tables. What it opens is closed with the statement. */
final class StatementRun {
    private final String sql;
    private final PreparedQuery.Inputs inputs;
    private final OpenResources resources;
    private final Jobs jobs;
    private final Warnings warnings;
    private final Observer observer;
    private boolean jobFailed;
    private Optional<Entry> failedJob = Optional.empty();

    StatementRun(
            String sql,
            PreparedQuery.Inputs inputs,
            OpenResources resources,
            Jobs jobs,
            Warnings warnings,
            Observer observer) {
        this.sql = sql;
        this.inputs = inputs;
        this.resources = resources;
        this.jobs = jobs;
        this.warnings = warnings;
        this.observer = observer;
    }

    /** Any files go to the scratch directory. */
    StatementReport rehearse(Request request, PreparedQuery prepared) {
        long started = System.nanoTime();
        String scratch = openScratch(request, prepared, List.of());
        Target target = request.target();
        JobRunner.Outcome outcome = runJob(
                request, prepared, true, scratch, target == null ? null : new Destination(scratch + "/files", target));
        outcome.result().warnings().forEach(observer::warning);
        return new StatementReport(
                sql,
                prepared.onYarn(),
                null,
                millis(System.nanoTime() - started),
                outcome,
                request.skippedRows(),
                List.of());
    }

    /** Either one request returns rows, or all have targets. */
    List<StatementReport> run(
            List<Request> requests, List<PreparedQuery> plans, List<Optional<String>> receipts, long startNanos) {
        List<Target> targets = Request.targetsOf(requests);
        Request first = requests.get(0);
        Publication publication = resources.openForStatement(
                () -> Publication.begin(
                        targets,
                        inputs.locations(),
                        Scratch.parent(first.settings(), plans.get(0).onYarn(), first.configuration()),
                        first.configuration(),
                        warnings),
                Publication::close);
        List<Delivery> deliveries = new ArrayList<>();
        WrittenFolders written = new WrittenFolders();
        List<StatementReport> reports = new ArrayList<>();
        long started = startNanos;
        for (int index = 0; index < requests.size(); index++) {
            Request request = requests.get(index);
            PreparedQuery prepared = plans.get(index);
            Target target = request.target();
            JobRunner.Outcome outcome;
            if (target == null) {
                outcome = runJob(request, prepared, false, openScratch(request, prepared, List.of()), null);
                deliver(request, outcome.result().blocks());
            } else {
                String staging = publication.directoryFor(target);
                String scratch = openScratch(request, prepared, List.of(staging));
                outcome = runJob(request, prepared, false, scratch, request.destination(staging, index));
                written.add(target, outcome.result().files());
                deliveries.add(new Delivery(
                        new Output(target, outcome.result().files(), receipts.get(index)), request.write()));
            }
            if (deliveries.size() == requests.size() && request.isTransactional()) {
                Committing.commit(deliveries, first.configuration(), warnings);
            } else if (deliveries.size() == requests.size()) {
                Publishing.publish(
                        publication,
                        deliveries,
                        (folder, entries) -> {
                            for (Snapshot read : inputs.snapshots()) {
                                read.requireCurrent(folder, entries);
                            }
                        },
                        first.configuration());
            }
            outcome.result().warnings().forEach(warnings);
            long ended = System.nanoTime();
            reports.add(new StatementReport(
                    sql,
                    prepared.onYarn(),
                    target == null ? null : publication.nameOf(target),
                    millis(ended - started),
                    outcome,
                    request.skippedRows(),
                    target == null ? List.of() : deliveries.get(index).partitionNames()));
            started = ended;
        }
        return reports;
    }

    private static long millis(long nanos) {
        return Duration.ofNanos(nanos).toMillis();
    }

    private boolean readsEncryptedRows() {
        return !inputs.snapshot().encryptedFolders().isEmpty();
    }

    /** A user who may not write to an encrypted input may still have {@code otherPlaces} that are encrypted. */
    private String openScratch(Request request, PreparedQuery prepared, List<String> otherPlaces) {
        List<String> places = Stream.concat(inputs.snapshot().encryptedFolders().stream(), otherPlaces.stream())
                .toList();
        return resources
                .openForStatement(
                        () -> readsEncryptedRows()
                                ? Scratch.encrypted(places, request.settings(), request.configuration(), warnings)
                                : Scratch.create(
                                        request.settings(), prepared.onYarn(), request.configuration(), warnings),
                        Scratch::close)
                .directory();
    }

    private JobRunner.Outcome runJob(
            Request request,
            PreparedQuery prepared,
            boolean rehearsed,
            String scratch,
            @Nullable Destination destination) {
        // The nodes' own disks are outside any zone.
        Settings settings = readsEncryptedRows()
                ? request.settings()
                        .with(Settings.SHUFFLE.name(), "filesystem")
                        .with(Settings.SPILL_TO_SCRATCH.name(), "true")
                : request.settings();
        Job job = new Job(
                jobs.nextName(),
                sql,
                rehearsed,
                prepared.query(),
                prepared.files(),
                settings,
                prepared.resources(),
                scratch,
                destination);
        JobRunner runner = jobs.runner(request, prepared.onYarn());
        JobWatch watch = new JobWatch(observer);
        try {
            return runner.run(job, watch);
        } catch (TenonException failure) {
            jobFailed = true;
            failedJob = watch.failure(sql, failure);
            throw failure;
        }
    }

    private void deliver(Request request, List<BlockRange> blocks) {
        try (BlockRangeReader reader = new BlockRangeReader(request.configuration())) {
            long skipped = request.skippedRows();
            BatchSource rows = reader.source(BlockRange.slice(blocks, skipped, Long.MAX_VALUE - skipped));
            observer.result(
                    request.query().fields(),
                    sink -> rows.readInto(batch -> {
                        resources.requireOpen();
                        sink.accept(batch);
                    }));
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }

    /** How far a job had come when it failed. */
    Optional<Entry> failedJob() {
        return failedJob;
    }

    /** If a table has changed, that explains any failure of a job. No row has been returned or published then. */
    Optional<String> causeToStartAgain(TenonException failure) {
        if (failure instanceof Snapshot.Outdated outdated && outdated.isOf(inputs.snapshot())) {
            return Optional.of("Rows that were to be overwritten had changed since they were read");
        }
        return jobFailed
                ? inputs.snapshot().overwritten().map(table -> "Table " + table + " was overwritten while it was read")
                : Optional.empty();
    }
}
