package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.JobResult;
import dev.tenon.planner.Explain;
import dev.tenon.report.StatementReport;
import dev.tenon.report.Summary;
import dev.tenon.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The four kinds of EXPLAIN. None changes a table. */
record Explainer(QueryRunner queries, String sql, Observer observer) {
    List<String> lines(Statement.Explain.Kind kind, List<Request> requests) {
        if (requests.isEmpty() && kind != Statement.Explain.Kind.DEPENDENCY) {
            return List.of("Nothing to do");
        }
        return switch (kind) {
            case PLAIN, EXTENDED ->
                requests.stream()
                        .flatMap(request -> planned(request, kind == Statement.Explain.Kind.EXTENDED))
                        .toList();
            case ANALYZE -> {
                queries.begin(requests, true);
                yield requests.stream().flatMap(this::analyzed).toList();
            }
            case DEPENDENCY ->
                List.of(Dependencies.describe(requests.stream()
                        .map(request -> listed(request).files())
                        .toList()));
        };
    }

    private PreparedQuery.Listed listed(Request request) {
        return queries.list(request).queries().get(0);
    }

    private Stream<String> planned(Request request, boolean extended) {
        PreparedQuery prepared = queries.prepare(request, listed(request));
        List<String> lines = new ArrayList<>(List.of(place(prepared)));
        if (extended) {
            WorkerSize size = prepared.resources().size();
            lines.add("  A heap of " + size.heapMb() + " MB, with " + Units.bytes((double) size.bufferBytes())
                    + " of buffers for each task"
                    + (prepared.onYarn()
                            ? ", in each of at most "
                                    + Units.count(prepared.resources().workers(), "container")
                            : ""));
        }
        lines.addAll(Explain.planned(prepared.graph(), extended));
        return Stream.concat(lines.stream(), skipping(request));
    }

    private Stream<String> analyzed(Request request) {
        PreparedQuery.Inputs inputs = queries.list(request);
        PreparedQuery prepared = queries.prepare(request, inputs.queries().get(0));
        StatementReport report = queries.rehearse(sql, request, inputs, prepared, observer);
        observer.summary(Summary.of(report));
        JobResult result = report.result();
        String actual = "  actual: " + Units.bytes((double) result.counters().peakHashTableBytes())
                + " of hash tables at the peak, and " + Units.duration(report.millis()) + " in all";
        return Stream.of(Stream.of(place(prepared), actual), result.profile().plan().stream(), skipping(request))
                .flatMap(lines -> lines);
    }

    private static Stream<String> skipping(Request request) {
        return request.skippedRows() == 0
                ? Stream.empty()
                : Stream.of("The client skips " + Units.count(request.skippedRows(), "row"));
    }

    private static String place(PreparedQuery prepared) {
        WorkerSize size = prepared.resources().size();
        return (prepared.onYarn() ? "On YARN, in containers of " : "Locally, in ") + size.memoryMb() + " MB ("
                + prepared.resources().reason() + "): "
                + Units.count(size.slots(), "task") + " at a time, " + Units.bytes((double) size.hashTableBudget())
                + " for hash tables ("
                + (size.budgetIsAThird() ? "a third" : Settings.HASH_TABLE_BUDGET.name()) + ")";
    }
}
