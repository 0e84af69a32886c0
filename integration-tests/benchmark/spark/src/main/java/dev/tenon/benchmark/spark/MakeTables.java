package dev.tenon.benchmark.spark;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * {@code MakeTables DIRECTORY SCALE TABLE...} writes each table as ORC with Zstandard, and otherwise with Spark's
 * defaults, so that Tenon has no say in how its input is laid out. The names of TPC-DS's tables start with {@code tpcds/}.
 */
public final class MakeTables {
    static final int FILES_PER_LARGE_TABLE = 4;

    private MakeTables() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        double scale = Double.parseDouble(arguments[1]);
        SparkSession spark = SparkSession.builder().getOrCreate();
        try {
            SyntheticTables synthetic = new SyntheticTables(spark, scale);
            for (String name : List.of(arguments).subList(2, arguments.length)) {
                Path table = directory.resolve(name);
                if (name.startsWith("tpcds/")) {
                    Dataset<Row> rows =
                            TpcdsTables.table(spark, scale, table.getFileName().toString());
                    write(rows.write().option("maxRecordsPerFile", TpcdsTables.ROWS_PER_FILE), table);
                } else {
                    write(
                            synthetic
                                    .table(name)
                                    .orElseGet(() -> TpchTables.table(spark, scale, name))
                                    .write(),
                            table);
                }
            }
        } finally {
            spark.stop();
        }
    }

    /** The table appears whole or not at all, since one that exists is never made again. */
    private static void write(DataFrameWriter<Row> rows, Path table) throws IOException {
        Path unfinished = table.resolveSibling("unfinished-" + table.getFileName());
        rows.mode(SaveMode.Overwrite).option("compression", "zstd").orc(unfinished.toString());
        // Spark would spend time verifying Hadoop's local checksum files, and Tenon would not.
        try (DirectoryStream<Path> checksums = Files.newDirectoryStream(unfinished, ".*.crc")) {
            for (Path checksum : checksums) {
                Files.delete(checksum);
            }
        }
        Files.move(unfinished, table);
    }
}
