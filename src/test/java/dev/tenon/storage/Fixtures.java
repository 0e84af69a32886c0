package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.SelfDescribingFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.scan.TableReader;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Writes and reads small tables as lists of {@link Values}. */
public final class Fixtures {
    public static final Configuration CONFIGURATION = new Configuration();

    private Fixtures() {}

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** From names and types in turn. */
    static List<Field> fields(Object... namesAndTypes) {
        return IntStream.range(0, namesAndTypes.length / 2)
                .mapToObj(index -> new Field((String) namesAndTypes[2 * index], (Type) namesAndTypes[2 * index + 1]))
                .toList();
    }

    public static String qualified(Path path) {
        return FileSystems.qualify(path.toString(), CONFIGURATION);
    }

    static OutputFormat orc(List<Field> fields) {
        return new OutputFormat(fields, OrcFileFormat.NAME, Map.of());
    }

    static Batch batch(List<Field> fields, List<List<Object>> rows) {
        return new Batch(
                rows.size(),
                IntStream.range(0, fields.size())
                        .mapToObj(column -> Values.toVector(
                                fields.get(column).type(),
                                rows.stream().map(row -> row.get(column)).toList()))
                        .toList());
    }

    static void write(String file, OutputFormat format, List<Batch> batches) throws IOException {
        try (TableWriter writer = TableWriter.open(format, null, file, 64 * Units.MB, CONFIGURATION)) {
            for (Batch batch : batches) {
                writer.accept(batch);
            }
            writer.finish();
        }
    }

    static void writeOrc(Path file, List<Field> fields, List<List<Object>> rows) throws IOException {
        write(qualified(file), orc(fields), List.of(batch(fields, rows)));
    }

    static Table table(Path location, String format, List<Field> columns, Map<String, String> properties) {
        return new Table("t", location.toString(), format, columns, List.of(), properties, null, null);
    }

    static Table orcTable(Path location, List<Field> columns) {
        return table(location, OrcFileFormat.NAME, columns, Map.of());
    }

    /** For tables all of whose rows lie at their own location. */
    public static Tables tables() {
        return new Tables((table, filter) -> List.of(Partition.wholeOf(table)));
    }

    /** One that no listing gave. */
    public static Chunk chunk(
            Table table,
            String path,
            long fileLength,
            long offset,
            long length,
            long rows,
            List<String> hosts,
            List<Literal> partition) {
        boolean exact = Formats.named(table.format()) instanceof SelfDescribingFormat;
        return new Chunk(
                path, fileLength, 0, offset, length, rows, exact, hosts, partition, table.storage(), 0, false, null);
    }

    static Table discover(Path location) {
        return tables().discover("t", location.toString(), CONFIGURATION);
    }

    static List<Chunk> chunks(Table table) {
        return tables().list(table, Literal.TRUE, CONFIGURATION).chunks();
    }

    static List<Batch> batches(Table table, List<Integer> positions, List<Chunk> chunks, int batchRows)
            throws IOException {
        List<Batch> batches = new ArrayList<>();
        read(new TableScan(table, positions, Literal.TRUE), chunks, batchRows, CONFIGURATION, batches::add);
        return batches;
    }

    static void read(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration, BatchSink sink)
            throws IOException {
        try (TableReader reader = new TableReader(scan, chunks, batchRows, configuration)) {
            reader.drainInto(sink);
        }
    }

    static List<List<Object>> read(Table table) throws IOException {
        return read(table, chunks(table));
    }

    /** Looks at no batch before the last has been read, which shows up any array that a reader reuses. */
    static List<List<Object>> read(Table table, List<Chunk> chunks) throws IOException {
        List<Integer> all =
                IntStream.range(0, table.allColumns().size()).boxed().toList();
        return rows(table.allColumns(), batches(table, all, chunks, 100));
    }

    static List<List<Object>> rows(List<Field> fields, List<Batch> batches) {
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch : batches) {
            batch.columns().forEach(column -> assertThat(column.size()).isEqualTo(batch.size()));
            IntStream.range(0, batch.size())
                    .forEach(row -> rows.add(IntStream.range(0, fields.size())
                            .mapToObj(column ->
                                    comparable(Values.get(fields.get(column).type(), batch.column(column), row)))
                            .toList()));
        }
        return rows;
    }

    private static Object comparable(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(Fixtures::comparable).toList();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    static void assertRefused(
            org.assertj.core.api.ThrowableAssert.ThrowingCallable action,
            TenonException.Category category,
            String... words) {
        assertThatThrownBy(action)
                .hasMessageContainingAll(words)
                .isInstanceOfSatisfying(
                        TenonException.class,
                        thrown -> assertThat(thrown.category()).isEqualTo(category));
    }

    static List<String> names(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
