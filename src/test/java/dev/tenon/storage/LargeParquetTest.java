package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Units;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.parquet.ParquetFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are larger than the heap of the JVM that reads or writes them. */
class LargeParquetTest {
    private static final int LONG_ROWS = 100;
    private static final int MEGABYTE = 1 << 20;

    @Test
    void memoryDoesNotGrowWithRowGroupsValuesOrColumns(@TempDir Path folder) throws Exception {
        // In the second version each string is stored as the one before it and a byte, so one small page holds them
        // all.
        for (WriterVersion version : WriterVersion.values()) {
            ApacheParquet.write(
                    folder.resolve(version.name()),
                    "required binary long;",
                    LONG_ROWS,
                    options -> options.withWriterVersion(version)
                            .withDictionaryEncoding(false)
                            .withStatisticsEnabled(false)
                            .withMinRowCountForPageSizeCheck(1)
                            .withMaxRowCountForPageSizeCheck(1)
                            .withPageSize(2 * MEGABYTE),
                    (group, row) -> group.add("long", Binary.fromConstantByteArray(new byte[MEGABYTE + row])));
        }
        Path oneGroup = folder.resolve(WriterVersion.PARQUET_1_0.name());
        assertThat(ApacheParquet.footer(oneGroup).getRow_groups()).hasSize(1);
        assertThat(Fixtures.chunks(Fixtures.discover(oneGroup)))
                .as("parts for several tasks")
                .hasSize(3);

        CappedJvm.run(
                LargeParquetTest.class, folder, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1");
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        for (WriterVersion version : WriterVersion.values()) {
            Table table = Fixtures.discover(folder.resolve(version.name()));
            Path copy = folder.resolve("copy of " + version);
            try (TableWriter writer = writer(table.columns(), copy)) {
                for (Chunk part : Fixtures.chunks(table)) {
                    Fixtures.read(
                            new TableScan(table, List.of(0), Literal.TRUE), List.of(part), 4096, CONFIGURATION, writer);
                }
                writer.finish();
            }
            List<Integer> lengths = new ArrayList<>();
            read(
                    copy,
                    batch -> IntStream.range(0, batch.size())
                            .forEach(row -> lengths.add(((BytesVector) batch.column(0)).length(row) - MEGABYTE)));
            assertThat(lengths).isEqualTo(IntStream.range(0, LONG_ROWS).boxed().toList());
        }
        wide(folder.resolve("wide"));
    }

    private static void wide(Path file) throws IOException {
        List<Field> fields = RandomRows.numbered(Collections.nCopies(1000, Type.BIGINT));
        long[] values = new Random(1).longs(1000).toArray();
        try (TableWriter writer = writer(fields, file)) {
            for (int times = 0; times < 10; times++) {
                writer.accept(
                        new Batch(values.length, Collections.nCopies(fields.size(), new LongVector(values, null))));
            }
            writer.finish();
        }
        LongStream.Builder last = LongStream.builder();
        read(
                file,
                batch -> LongStream.of(((LongVector) batch.column(fields.size() - 1)).values())
                        .forEach(last));
        assertThat(last.build().toArray())
                .isEqualTo(IntStream.range(0, 10 * values.length)
                        .mapToLong(row -> values[row % values.length])
                        .toArray());
    }

    private static TableWriter writer(List<Field> fields, Path file) {
        OutputFormat format = new OutputFormat(fields, ParquetFileFormat.NAME, Map.of("parquet.compression", "none"));
        return TableWriter.open(format, null, Fixtures.qualified(file), 24 * Units.MB, CONFIGURATION);
    }

    private static void read(Path file, BatchSink sink) throws IOException {
        Table table = Fixtures.discover(file);
        List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
        Fixtures.read(new TableScan(table, all, Literal.TRUE), Fixtures.chunks(table), 4096, CONFIGURATION, sink);
    }
}
