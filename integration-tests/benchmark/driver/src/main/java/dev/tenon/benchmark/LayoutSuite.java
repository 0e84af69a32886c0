package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.count;
import static dev.tenon.benchmark.ResultTable.number;
import static dev.tenon.benchmark.ResultTable.verdict;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a table's layout saves. The copies are made outside the timed runs. */
final class LayoutSuite implements Suite {
    private static final String SMALL_HEAP = "256m";
    private static final double SCANNED_SHARE = 0.05;

    /** A period is 25 days, which is a hundredth of the ship dates. */
    private static final String PERIODS = """
            CREATE TEMPORARY TABLE facts STORED AS ORC AS
            SELECT l_orderkey, l_shipdate, datediff(l_shipdate, DATE '1992-01-01') DIV 25 AS period FROM lineitem;
            CREATE TABLE sorted STORED AS ORC AS SELECT * FROM facts ORDER BY l_shipdate;
            CREATE TABLE partitioned PARTITIONED BY (period) STORED AS ORC AS SELECT * FROM facts;
            CREATE TABLE days STORED AS ORC AS SELECT DISTINCT l_shipdate AS day, concat('P', period) AS label FROM facts;
            CREATE TABLE periods STORED AS ORC AS SELECT DISTINCT period AS id, concat('P', period) AS label FROM facts;""";

    @Override
    public List<Workload> defaultWorkloads() {
        return List.of(Workload.W9);
    }

    @Override
    public List<Workload> workloads(List<Workload> named) {
        return defaultWorkloads();
    }

    @Override
    public ResultTable run(Bench bench, List<Workload> workloads) {
        Tenon tenon = bench.tenon();
        ResultTable table = new ResultTable("Layouts", "Measure", "This", "Against", "Ratio", "Target", "Result");
        Path copies = makeCopies(bench);
        table.measure(
                "W9 against W2, s",
                () -> times(Turns.take(
                        bench.repeats(),
                        () -> tenon.time(Workload.W9, "tenon", List.of()),
                        () -> tenon.time(Workload.W2, "tenon", List.of()))));
        table.measure("W9 in a heap of " + SMALL_HEAP + ", s", () -> {
            Tenon.Result small = tenon.runLocally(
                    Workload.W9, SMALL_HEAP, SMALL_HEAP, tenon.options(Workload.W9, List.of()), Workload.W9.query());
            return List.of(
                    number(small.run().seconds()),
                    "",
                    "",
                    "no shuffle",
                    verdict(small.report().shuffleBytes() == 0));
        });
        table.measure(
                "Rows scanned of a sorted table", () -> scanned(bench, copies, "sorted", "days", "l_shipdate = day"));
        table.measure(
                "Rows scanned of a partitioned table",
                () -> scanned(bench, copies, "partitioned", "periods", "period = id"));
        return table;
    }

    private static Path makeCopies(Bench bench) {
        Path copies = bench.workspace().fresh("tenon-tables");
        List<String> arguments =
                new ArrayList<>(Tenon.tables(List.of(bench.workspace().table("lineitem")), OrcTable::location));
        arguments.addAll(List.of(
                "--hiveconf=orc.compress=ZSTD",
                "--hiveconf=hive.metastore.warehouse.dir=file:" + copies,
                "-e",
                PERIODS));
        bench.tenon().launch("layout-tables", Benchmark.HEAP, arguments);
        return copies;
    }

    private static List<String> times(Turns<Run> runs) {
        double first = Run.medianSeconds(runs.first());
        double second = Run.medianSeconds(runs.second());
        return List.of(number(first), number(second), number(first / second), "under 1", verdict(first < second));
    }

    private static List<String> scanned(Bench bench, Path copies, String facts, String dimension, String condition) {
        String query = "SELECT l_orderkey, l_shipdate FROM %s JOIN %s ON %s WHERE label = 'P50'"
                .formatted(facts, dimension, condition);
        long scanned = bench.tenon()
                .runLocally(
                        Workload.PERIOD,
                        facts,
                        Benchmark.HEAP,
                        Tenon.tables(
                                List.of(new OrcTable(copies.resolve(facts)), new OrcTable(copies.resolve(dimension))),
                                OrcTable::location),
                        query)
                .report()
                .rowsScanned();
        long rows = new OrcTable(copies.resolve(facts)).rows();
        double share = (double) scanned / rows;
        return List.of(
                count(scanned),
                count(rows),
                "%.3f".formatted(share),
                "under " + SCANNED_SHARE,
                verdict(share < SCANNED_SHARE));
    }
}
