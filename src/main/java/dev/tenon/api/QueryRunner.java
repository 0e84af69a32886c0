package dev.tenon.api;

import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.operator.exchange.BlockRangeReader;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Job;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.storage.Scratch;
import dev.tenon.storage.Table;
import dev.tenon.storage.publish.Receipts;
import dev.tenon.storage.publish.StagedOutput;
import dev.tenon.storage.publish.Target;
import dev.tenon.vector.BatchSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Runs requests, publishes or returns their rows, and keeps their reports. */
final class QueryRunner {
    /** A request on its way. If {@code rehearsed}, its rows go nowhere. */
    private record Submission(
            String sql, Request request, PreparedQuery prepared, boolean rehearsed, Listener listener) {}

    private interface Publication {
        void perform(Listener listener);
    }

    private final OpenResources resources;
    private final Mode mode;
    private final Function<Configuration, JobRunner> localRunners;
    private final Receipts receipts = new Receipts();
    private final List<Entry> entries = new ArrayList<>();
    private int jobs;

    QueryRunner(OpenResources resources, Mode mode, Function<Configuration, JobRunner> localRunners) {
        this.resources = resources;
        this.mode = mode;
        this.localRunners = localRunners;
    }

    PreparedQuery prepare(Request request) {
        return PreparedQuery.of(request, mode, () -> resources.yarn(request).limits(request.settings()));
    }

    /** The queries so far: those that were done, and those that failed while their tasks ran. */
    List<Entry> entries() {
        return List.copyOf(entries);
    }

    /** Runs a request as it is, but returns and publishes nothing. The result holds its final plan. */
    StatementReport rehearse(String sql, Request request, PreparedQuery prepared, Listener listener) {
        long started = System.nanoTime();
        Submission submission = new Submission(sql, request, prepared, true, listener);
        try {
            Target target = request.target();
            String scratch = openScratch(submission);
            JobRunner.Outcome outcome = runJob(
                    submission,
                    scratch,
                    target == null
                            ? null
                            : new Destination(stage(submission, target, scratch).directory(), target));
            outcome.result().warnings().forEach(listener::warning);
            StatementReport report = new StatementReport(
                    sql,
                    prepared.onYarn(),
                    null,
                    Duration.ofNanos(System.nanoTime() - started).toMillis(),
                    outcome,
                    request.skippedRows());
            entries.add(Entry.done(report));
            return report;
        } finally {
            resources.endStatement();
        }
    }

    /** Publishes nothing until all have run, so none reads what another wrote, and a query that fails changes no target. */
    List<StatementReport> run(String sql, List<Request> requests, Listener listener) {
        long started = System.nanoTime();
        List<Optional<String>> appendReceipts = requests.stream()
                .map(request -> receipts.next(sql, request.settings()))
                .toList();
        List<PreparedQuery> plans = requests.stream().map(this::prepare).toList();
        List<Publication> publications = new ArrayList<>();
        WrittenFolders written = new WrittenFolders();
        List<StatementReport> reports = new ArrayList<>();
        try {
            for (int index = 0; index < requests.size(); index++) {
                Request request = requests.get(index);
                PreparedQuery prepared = plans.get(index);
                Target target = request.target();
                Submission submission = new Submission(sql, request, prepared, false, listener);
                String scratch = openScratch(submission);
                JobRunner.Outcome outcome = target == null
                        ? fetch(submission, scratch)
                        : write(submission, target, scratch, appendReceipts.get(index), publications);
                if (target != null) {
                    written.add(target, outcome.result().files());
                }
                if (index == requests.size() - 1) {
                    publications.forEach(publication -> publication.perform(listener));
                }
                outcome.result().warnings().forEach(listener::warning);
                long ended = System.nanoTime();
                reports.add(new StatementReport(
                        sql,
                        prepared.onYarn(),
                        target == null ? null : target.directory(),
                        Duration.ofNanos(ended - started).toMillis(),
                        outcome,
                        request.skippedRows()));
                started = ended;
            }
            reports.forEach(report -> entries.add(Entry.done(report)));
            return reports;
        } catch (IOException failure) {
            throw TenonException.from(failure);
        } finally {
            resources.endStatement();
        }
    }

    private String openScratch(Submission submission) {
        Request request = submission.request();
        return resources
                .openForStatement(
                        () -> Scratch.create(
                                request.settings(), submission.prepared().onYarn(), request.configuration()),
                        Scratch::close)
                .directory();
    }

    private JobRunner.Outcome fetch(Submission submission, String scratch) throws IOException {
        Request request = submission.request();
        JobRunner.Outcome outcome = runJob(submission, scratch, null);
        try (BlockRangeReader reader = new BlockRangeReader(request.configuration())) {
            long skipped = request.skippedRows();
            List<BlockRange> blocks = outcome.result().blocks();
            BatchSource rows = reader.source(BlockRange.slice(blocks, skipped, Long.MAX_VALUE - skipped));
            ResultStream.deliver(
                    request.query().fields(),
                    sink -> rows.readInto(batch -> {
                        resources.requireOpen();
                        sink.accept(batch);
                    }),
                    submission.listener());
        }
        return outcome;
    }

    private StagedOutput stage(Submission submission, Target target, String scratch) {
        List<String> inputs = submission.prepared().files().keySet().stream()
                .map(Table::location)
                .toList();
        return resources.openForStatement(
                () -> StagedOutput.begin(
                        target, inputs, scratch, submission.request().configuration()),
                StagedOutput::close);
    }

    private JobRunner.Outcome write(
            Submission submission,
            Target target,
            String scratch,
            Optional<String> receipt,
            List<Publication> publications) {
        StagedOutput staged = stage(submission, target, scratch);
        JobRunner.Outcome outcome = runJob(submission, scratch, new Destination(staged.directory(), target));
        publications.add(listener -> {
            if (staged.publish(outcome.result().files(), receipt)) {
                listener.warning(Receipts.repeated(target));
            }
        });
        return outcome;
    }

    private JobRunner.Outcome runJob(Submission submission, String scratch, @Nullable Destination destination) {
        Request request = submission.request();
        PreparedQuery prepared = submission.prepared();
        JobRunner runner = prepared.onYarn()
                ? resources.yarn(request)
                : resources.openForStatement(() -> localRunners.apply(request.configuration()), JobRunner::close);
        Job job = new Job(
                "job" + ++jobs,
                submission.sql(),
                submission.rehearsed(),
                prepared.query(),
                prepared.files(),
                request.settings(),
                prepared.resources(),
                scratch,
                destination);
        JobWatch watch = new JobWatch(submission.listener());
        try {
            return runner.run(job, watch);
        } catch (TenonException failure) {
            watch.failure(submission.sql(), failure).ifPresent(entries::add);
            throw failure;
        }
    }
}
