package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.count;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Hive and Spark join tables that Tenon has partitioned, bucketed and sorted. Hive is told the layout, and the table says whether it made use of it.
 */
final class ReadersSuite implements Suite {
    private static final String LAYOUT = " CLUSTERED BY (%1$s) SORTED BY (%1$s) INTO 8 BUCKETS STORED AS ORC";
    private static final String PARTITION = "o_orderstatus string";

    @Override
    public List<Workload> defaultWorkloads() {
        return List.of(Workload.CUSTOMERS);
    }

    @Override
    public List<Workload> workloads(List<Workload> named) {
        return defaultWorkloads();
    }

    @Override
    public ResultTable run(Bench bench, List<Workload> workloads) {
        Workspace workspace = bench.workspace();
        Path written = workspace.fresh("tenon-tables");
        List<String> arguments =
                new ArrayList<>(Tenon.tables(workspace.tables(Workload.CUSTOMERS), OrcTable::location));
        arguments.addAll(List.of(
                "--hiveconf=hive.metastore.warehouse.dir=file:" + written,
                "-e",
                "CREATE TABLE o PARTITIONED BY (o_orderstatus)" + LAYOUT.formatted("o_custkey")
                        + " AS SELECT * FROM orders;" + "CREATE TABLE c" + LAYOUT.formatted("c_custkey")
                        + " AS SELECT * FROM customer"));
        bench.tenon().launch("readers-tables", Benchmark.HEAP, arguments);
        OrcTable orders = new OrcTable(written.resolve("o"));
        OrcTable customer = new OrcTable(written.resolve("c"));
        ExpectedRows expected = bench.spark().expectedRows(Workload.CUSTOMERS);

        ResultTable table = new ResultTable(
                "Other engines on Tenon's tables", "Reader", "Rows, equal to those from the original tables", "Join");
        table.measure("Spark", () -> {
            List<String> views = List.of(
                    "CREATE TEMPORARY VIEW orders USING orc OPTIONS (path " + location(orders) + ")",
                    "CREATE TEMPORARY VIEW customer USING orc OPTIONS (path " + location(customer) + ")");
            return List.of(
                    count(bench.spark()
                            .run(Workload.CUSTOMERS, views, List.of())
                            .rows()),
                    "shuffle");
        });
        table.measure("Hive", () -> hive(workspace, orders, customer, expected));
        return table;
    }

    private static List<String> hive(Workspace workspace, OrcTable orders, OrcTable customer, ExpectedRows expected) {
        Path output = workspace.fresh("hive-output");
        String insert = Workload.CUSTOMERS.insertInto(output.toString(), "STORED AS ORC");
        Processes.Ended ended = Hive.launch(
                workspace,
                "readers-hive",
                workspace.fresh("readers-hive-state"),
                List.of(
                        "CREATE EXTERNAL TABLE orders (" + orders.columns() + ") PARTITIONED BY (" + PARTITION + ")"
                                + LAYOUT.formatted("o_custkey") + " LOCATION " + location(orders),
                        "CREATE EXTERNAL TABLE customer (" + customer.columns() + ")" + LAYOUT.formatted("c_custkey")
                                + " LOCATION " + location(customer),
                        "MSCK REPAIR TABLE orders",
                        "SET hive.auto.convert.join.noconditionaltask.size=1",
                        "SET hive.tez.dynamic.semijoin.reduction=false",
                        "EXPLAIN " + insert,
                        insert));
        Run run = Run.checked(
                "readers-hive", ended, new OrcTable(output), digest -> expected.check(Workload.CUSTOMERS, digest));
        return List.of(
                count(run.rows()),
                ended.lines().stream().anyMatch(line -> line.contains("Reducer")) ? "shuffle" : "sort-merge-bucket");
    }

    private static String location(OrcTable table) {
        return Workload.literal(table.directory().toString());
    }
}
