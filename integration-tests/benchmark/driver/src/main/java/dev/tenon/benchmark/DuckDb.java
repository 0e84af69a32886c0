package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** DuckDB, through its JDBC driver. It reads no ORC, so it works on Parquet copies, which Spark makes once. */
record DuckDb(Workspace workspace, Spark spark) {
    Run run(Workload workload) {
        Path output = workspace.fresh("duckdb-output.parquet");
        String name = workload + "-duckdb";
        String statement = "COPY (" + workload.query() + ") TO " + literal(output) + " (COMPRESSION zstd)";
        return Run.checked(
                name,
                runStatements(name, workspace.tables(workload), List.of(statement)),
                new ParquetFile(output),
                digest -> new ExpectedRows(workspace).learnOrCheck(workload, digest));
    }

    Processes.Ended runStatements(String name, List<OrcTable> tables, List<String> queries) {
        makeCopies(tables);
        List<String> statements = new ArrayList<>(List.of(
                "SET threads = " + Benchmark.CORES,
                "SET memory_limit = '" + Benchmark.HEAP + "ib'",
                "SET preserve_insertion_order = false"));
        tables.forEach(table -> statements.add("CREATE VIEW " + table.name() + " AS FROM "
                + literal(copy(table).resolve("*.parquet"))));
        statements.addAll(queries);
        return Peer.DUCKDB.launch(workspace, name, "RunStatements", List.of(), statements);
    }

    private void makeCopies(List<OrcTable> tables) {
        List<OrcTable> missing =
                tables.stream().filter(table -> !Spark.hasFinished(copy(table))).toList();
        if (!missing.isEmpty()) {
            System.err.println("Copying " + missing.stream().map(OrcTable::name).toList() + " to Parquet ...");
            List<String> statements = new ArrayList<>(Spark.definitions(missing));
            missing.forEach(table -> statements.add(
                    "INSERT OVERWRITE DIRECTORY %s USING parquet OPTIONS (compression 'zstd') SELECT * FROM %s"
                            .formatted(Workload.literal(copy(table).toString()), table.name())));
            spark.runStatements("parquet", List.of(), statements);
        }
    }

    private Path copy(OrcTable table) {
        return workspace.data().resolve("parquet").resolve(table.name());
    }

    private static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
