package dev.tenon.benchmark;

import static dev.tenon.benchmark.ResultTable.number;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The 22 queries of TPC-H in one process. Every run's rows must be DuckDB's, in the same order. */
final class Queries {
    static final List<String> TABLES =
            List.of("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier");

    /** Hive's averages and quotients are decimals of at least six places, and DuckDB's are doubles. */
    private static final double TOLERANCE = 1e-6;

    private final Suite.Bench bench;
    private final DuckDb duckDb;
    private final List<OrcTable> tables;
    private final List<String> expected = new ArrayList<>();

    Queries(Suite.Bench bench, DuckDb duckDb) {
        this.bench = bench;
        this.duckDb = duckDb;
        this.tables = TABLES.stream().map(bench.workspace()::table).toList();
    }

    static String script() {
        return String.join(";\n", statements());
    }

    Run run(Contender contender) {
        if (expected.isEmpty()) {
            expected.addAll(
                    duckDb.runStatements("tpch-duckdb", tables, statements()).lines());
        }
        return switch (contender) {
            case SPARK ->
                checked(
                        "tpch-spark",
                        bench.spark()
                                .runStatements(
                                        "tpch-spark",
                                        List.of("spark.sql.autoBroadcastJoinThreshold=16m"),
                                        concatenate(
                                                Spark.definitions(tables),
                                                statements().stream()
                                                        .map(query ->
                                                                query.replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW"))
                                                        .toList())));
            case TENON ->
                checked(
                        "tpch-tenon",
                        bench.tenon()
                                .launch(
                                        "tpch-tenon",
                                        Benchmark.HEAP,
                                        concatenate(
                                                Tenon.tables(tables, OrcTable::location), List.of("-e", script()))));
            default -> throw new IllegalArgumentException(contender + " does not run TPC-H");
        };
    }

    /** The texts that come with the generator, less a form of literal that only Trino has. */
    private static List<String> statements() {
        List<String> statements = new ArrayList<>();
        for (int number = 1; number <= 22; number++) {
            try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
                String text = new String(in.readAllBytes(), UTF_8)
                        .replaceAll("--.*", "")
                        .replaceAll("decimal '(.*?)'", "$1");
                Stream.of(text.split(";", -1))
                        .filter(statement -> !statement.isBlank())
                        .forEach(statements::add);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return statements;
    }

    private Run checked(String name, Processes.Ended run) {
        List<String> rows = run.lines();
        for (int index = 0; index < Math.max(rows.size(), expected.size()); index++) {
            if (index >= rows.size()
                    || index >= expected.size()
                    || !agree(
                            rows.get(index).split("\t", -1), expected.get(index).split("\t", -1))) {
                throw new RunFailure("Line " + (index + 1) + " of " + run.output() + " is not DuckDB's.");
            }
        }
        return Run.withoutFiles(name, run, rows.size());
    }

    private static boolean agree(String[] row, String[] expected) {
        return row.length == expected.length
                && IntStream.range(0, row.length)
                        .allMatch(column -> row[column].equalsIgnoreCase(expected[column])
                                || (row[column].matches("-?\\d+\\.\\d+")
                                        && expected[column].matches("-?\\d+\\.[\\dE]+")
                                        && Math.abs(Double.parseDouble(row[column])
                                                        - Double.parseDouble(expected[column]))
                                                <= TOLERANCE));
    }

    private static List<String> concatenate(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
