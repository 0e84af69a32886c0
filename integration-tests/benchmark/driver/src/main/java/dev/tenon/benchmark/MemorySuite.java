package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.count;
import static dev.tenon.benchmark.ResultTable.number;
import static dev.tenon.benchmark.ResultTable.verdict;

import java.util.List;

/** Small containers against ample ones, with the same task slots and YARN's physical memory check on. */
final class MemorySuite implements Suite {
    private static final int SMALL_MB = 512;
    private static final int AMPLE_MB = 4096;
    private static final int SLOWDOWN_LIMIT = 2;

    @Override
    public List<Workload> defaultWorkloads() {
        return List.of(Workload.W3, Workload.W4, Workload.WIDE, Workload.DOCUMENTS);
    }

    @Override
    public ResultTable run(Bench bench, List<Workload> workloads) {
        ResultTable table = new ResultTable(
                "Small containers",
                "Workload",
                "Rows",
                "In " + SMALL_MB + " MB, s",
                "In " + AMPLE_MB + " MB, s",
                "Times as long",
                "At most " + SLOWDOWN_LIMIT,
                "Peak hash tables in " + SMALL_MB + " MB, MB",
                "Failed attempts in " + SMALL_MB + " MB");
        try (Cluster cluster = new Cluster(bench.workspace())) {
            workloads.forEach(workload -> table.measure(workload, () -> measure(bench, cluster, workload)));
        }
        return table;
    }

    private static List<String> measure(Bench bench, Cluster cluster, Workload workload) {
        Turns<Tenon.Result> results = Turns.take(
                bench.repeats(),
                () -> runIn(SMALL_MB, bench, cluster, workload),
                () -> runIn(AMPLE_MB, bench, cluster, workload));
        Turns<Run> runs = results.map(Tenon.Result::run);
        double small = Run.medianSeconds(runs.first());
        double ample = Run.medianSeconds(runs.second());
        return List.of(
                count(runs.first().get(0).rows()),
                number(small),
                number(ample),
                number(small / ample),
                verdict(small / ample <= SLOWDOWN_LIMIT),
                count(results.first().stream()
                        .mapToInt(result -> result.report().containers().peakHashTableMb())
                        .max()
                        .orElseThrow()),
                count(results.first().stream()
                        .mapToInt(result -> result.report().failedAttempts())
                        .sum()));
    }

    private static Tenon.Result runIn(int memoryMb, Bench bench, Cluster cluster, Workload workload) {
        List<String> settings = List.of(
                "tenon.container.memory=" + memoryMb,
                "tenon.container.memory.max=" + memoryMb,
                "tenon.container.vcores=1",
                "tenon.containers.max=" + Benchmark.CORES);
        Tenon.Result result = bench.tenon().runOn(cluster, workload, memoryMb + "mb", settings);
        int granted = result.report().containers().memoryMb();
        if (granted != memoryMb) {
            throw new RunFailure("The containers had " + granted + " MB, not " + memoryMb + ".");
        }
        return result;
    }
}
