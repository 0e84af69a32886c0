package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.number;
import static dev.tenon.benchmark.ResultTable.verdict;

import java.util.List;
import java.util.function.Supplier;

/** The range join against DuckDB, and how joins without one key and a running sum grow with their input. DuckDB gives the rows. */
final class ScalingSuite implements Suite {
    @Override
    public List<Workload> defaultWorkloads() {
        return List.of(
                Workload.POINTS,
                Workload.POINTS_TENTH,
                Workload.EITHER,
                Workload.EITHER_TENTH,
                Workload.RUNNING,
                Workload.RUNNING_TENTH);
    }

    @Override
    public List<Workload> workloads(List<Workload> named) {
        return defaultWorkloads();
    }

    @Override
    public ResultTable run(Bench bench, List<Workload> workloads) {
        DuckDb duckDb = new DuckDb(bench.workspace(), new ParquetCopies(bench.workspace(), bench.spark()));
        workloads.stream()
                .filter(workload -> !new ExpectedRows(bench.workspace()).areKnown(workload))
                .forEach(duckDb::run);
        ResultTable table =
                new ResultTable("Ranges and growth", "Measure", "This, s", "Against, s", "Ratio", "Target", "Result");
        table.measure(
                "Points in intervals, against DuckDB",
                () -> times(bench, tenon(bench, Workload.POINTS), () -> duckDb.run(Workload.POINTS), 1.5));
        table.measure(
                "The same, against a tenth of the rows",
                () -> times(bench, tenon(bench, Workload.POINTS), tenon(bench, Workload.POINTS_TENTH), 13));
        table.measure(
                "A join on OR, against a tenth",
                () -> times(bench, tenon(bench, Workload.EITHER), tenon(bench, Workload.EITHER_TENTH), 13));
        table.measure(
                "A running sum, against a tenth",
                () -> times(bench, tenon(bench, Workload.RUNNING), tenon(bench, Workload.RUNNING_TENTH), 12));
        return table;
    }

    private static Supplier<Run> tenon(Bench bench, Workload workload) {
        return () -> bench.tenon().time(workload, "tenon", List.of());
    }

    private static List<String> times(Bench bench, Supplier<Run> first, Supplier<Run> second, double limit) {
        Turns<Run> runs = Turns.take(bench.repeats(), first, second);
        double measured = Run.medianSeconds(runs.first());
        double baseline = Run.medianSeconds(runs.second());
        return List.of(
                number(measured),
                number(baseline),
                number(measured / baseline),
                "at most " + number(limit),
                verdict(measured / baseline <= limit));
    }
}
