package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs the workloads that print their rows, each in one process. Every run's rows must be DuckDB's, in order. */
record Queries(Suite.Bench bench, DuckDb duckDb) {
    Run run(Contender contender, Workload workload) {
        List<Answer> answers = new Answers(bench.workspace(), duckDb).of(workload);
        String name = workload + "-" + contender.name().toLowerCase(Locale.ROOT);
        Processes.Ended process = switch (contender) {
            case SPARK -> onSpark(name, workload);
            case DUCKDB -> duckDb.print(name, workload, workload.statements());
            case TENON -> onTenon(name, workload);
            default -> throw new IllegalArgumentException(contender + " does not run " + workload);
        };
        List<String> lines = process.lines();
        int checked = 0;
        for (Answer answer : answers) {
            int right = answer.rightRows(lines.subList(checked, lines.size()));
            checked += right;
            if (right < answer.rows()) {
                throw wrong(process, checked);
            }
        }
        if (checked < lines.size()) {
            throw wrong(process, checked);
        }
        return Run.withoutFiles(name, process, checked);
    }

    private Processes.Ended onSpark(String name, Workload workload) {
        List<String> statements =
                new ArrayList<>(Spark.definitions(bench.workspace().tables(workload)));
        workload.statements().forEach(query -> statements.add(query.replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")));
        return bench.spark().runStatements(name, List.of("spark.sql.autoBroadcastJoinThreshold=16m"), statements);
    }

    private Processes.Ended onTenon(String name, Workload workload) {
        Path script = bench.workspace().fresh(workload + ".hql");
        Workspace.write(script, workload.query());
        List<String> arguments = new ArrayList<>(Tenon.tables(bench.workspace().tables(workload), OrcTable::location));
        arguments.addAll(List.of("-f", script.toString()));
        return bench.tenon().launch(name, Benchmark.HEAP, arguments);
    }

    private static RunFailure wrong(Processes.Ended process, int line) {
        return new RunFailure("Line " + (line + 1) + " of " + process.output() + " is not DuckDB's.");
    }
}
