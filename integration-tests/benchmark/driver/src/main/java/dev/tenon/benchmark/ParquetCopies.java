package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The tables as Parquet, which Spark writes once. */
record ParquetCopies(Workspace workspace, Spark spark) {
    void make(List<OrcTable> tables) {
        List<OrcTable> missing =
                tables.stream().filter(table -> !Spark.hasFinished(of(table))).toList();
        if (!missing.isEmpty()) {
            System.err.println("Copying " + missing.stream().map(OrcTable::name).toList() + " to Parquet ...");
            List<String> statements = new ArrayList<>(Spark.definitions(missing));
            missing.forEach(table -> statements.add(
                    "INSERT OVERWRITE DIRECTORY %s USING parquet OPTIONS (compression 'zstd') SELECT * FROM %s"
                            .formatted(Workload.literal(of(table).toString()), table.name())));
            spark.runStatements("parquet", List.of(), statements);
        }
    }

    Path of(OrcTable table) {
        return table.directory().resolveSibling("parquet").resolve(table.name());
    }
}
