package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.count;
import static dev.tenon.benchmark.ResultTable.number;

import java.util.Collections;
import java.util.List;

/** How much of a skewed join falls on its heaviest task. It counts rows, not time, so it runs once. */
final class BalanceSuite implements Suite {
    private static final int JOIN_TASKS = 16;

    @Override
    public List<Workload> defaultWorkloads() {
        return List.of(Workload.INNER, Workload.LEFT, Workload.RIGHT, Workload.FULL, Workload.SEMI, Workload.ANTI);
    }

    @Override
    public ResultTable run(Bench bench, List<Workload> workloads) {
        ResultTable table = new ResultTable(
                "Heaviest task over fair share, with the hot key on the left",
                "Join",
                "Fair share, rows",
                "Tenon",
                "Spark",
                "Tenon's tasks",
                "Spark's tasks");
        workloads.forEach(workload -> table.measure(workload, () -> measure(bench, workload)));
        return table;
    }

    private static List<String> measure(Bench bench, Workload workload) {
        if (!workload.mustShuffle()) {
            throw new RunFailure("Only a shuffle join has join tasks to compare.");
        }
        Workspace workspace = bench.workspace();
        List<Long> spark = bench.spark().joinTaskRows(workload, JOIN_TASKS);
        Tenon.Result result =
                bench.tenon().runLocally(workload, "balance", List.of("mapreduce.job.reduces=" + JOIN_TASKS));
        List<Long> tenon = result.report().joinTaskRows();

        long rowsIn = workload.inputs().stream()
                .mapToLong(table -> workspace.table(table).rows())
                .sum();
        double fairShare = (double) (rowsIn + result.run().rows()) / JOIN_TASKS;
        return List.of(
                count(Math.round(fairShare)),
                number(Collections.max(tenon) / fairShare),
                number(Collections.max(spark) / fairShare),
                count(tenon.size()),
                count(spark.size()));
    }
}
