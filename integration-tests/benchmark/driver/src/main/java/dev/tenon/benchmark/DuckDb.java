package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** DuckDB, through its JDBC driver. It reads no ORC, so it works on Parquet copies. */
record DuckDb(Workspace workspace, ParquetCopies copies) {
    Run run(Workload workload) {
        Path output = workspace.fresh("duckdb-output.parquet");
        String name = workload + "-duckdb";
        String statement = "COPY (" + workload.queryForDuckDb() + ") TO " + literal(output) + " (COMPRESSION zstd)";
        return Run.checked(
                name,
                runStatements(name, workspace.tables(workload), List.of(statement)),
                new ParquetFile(output),
                digest -> new ExpectedRows(workspace).learnOrCheck(workload, digest));
    }

    /** Runs HiveQL, with Hive's order of NULLs and its NULL for a division by zero, and prints the rows. */
    Processes.Ended print(String name, Workload workload, List<String> queries) {
        List<String> statements = new ArrayList<>(List.of(
                "SET default_null_order = 'nulls_last_on_asc_first_on_desc'",
                "SET ieee_floating_point_ops = false",
                "SET error_on_division_by_zero = false"));
        queries.forEach(query -> statements.add(reworded(query)));
        return runStatements(name, workspace.tables(workload), statements);
    }

    /** DuckDB quotes names differently, keeps the word "at" for itself, and has a concat that skips NULL. */
    private static String reworded(String query) {
        return query.replace('`', '"')
                .replace(") at,", ") \"at\",")
                .replaceAll("concat\\((\\w+), ('[^']*'), (\\w+)\\)", "($1 || $2 || $3)");
    }

    Processes.Ended runStatements(String name, List<OrcTable> tables, List<String> queries) {
        copies.make(tables);
        List<String> statements = new ArrayList<>(List.of(
                "SET threads = " + Benchmark.CORES,
                "SET memory_limit = '" + Benchmark.HEAP + "ib'",
                "SET preserve_insertion_order = false"));
        tables.forEach(table -> statements.add("CREATE VIEW " + table.name() + " AS FROM "
                + literal(copies.of(table).resolve("*.parquet"))));
        statements.addAll(queries);
        return Peer.DUCKDB.launch(workspace, name, "RunStatements", List.of(), statements);
    }

    private static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
