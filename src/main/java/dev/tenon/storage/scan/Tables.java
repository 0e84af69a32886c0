package dev.tenon.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.format.orc.ColumnMapping;
import dev.tenon.storage.format.orc.OrcFooter;
import dev.tenon.storage.format.orc.SchemaMerger;
import dev.tenon.storage.format.text.TextChunks;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.PartitionFilter;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/** Finds out what a table holds, from its folders and the footers of its files. */
public final class Tables {
    /** The footers that discovery read, kept for the table's first listing. */
    private static final Map<Table, Map<DataFile, OrcFooter>> DISCOVERED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Tables() {}

    /** Defines a table from an ORC file or a directory of them. */
    public static Table discover(String name, String path, Configuration configuration) {
        return Snapshot.take(
                configuration, snapshot -> discover(name, FileSystems.qualify(path, configuration), snapshot));
    }

    private static Table discover(String name, String location, Snapshot snapshot) {
        Configuration configuration = snapshot.configuration();
        try {
            List<DataFile> files = snapshot.list(name, location, folders -> true);
            Optional<String> schemaFile =
                    files.isEmpty() ? TableDirectories.schemaFile(location, configuration) : Optional.empty();
            if (schemaFile.isPresent()) {
                files = snapshot.list(name, schemaFile.get(), folders -> true);
            }
            Map<DataFile, OrcFooter> footers = footers(files, Map.of(), configuration);
            // Writers leave rowless files with any schema at all, so those count only if there are no others.
            List<DataFile> withRows = files.stream()
                    .filter(file -> requireNonNull(footers.get(file)).rows() > 0)
                    .toList();
            List<DataFile> witnesses = withRows.isEmpty() ? files : withRows;
            List<OrcFooter> witnessFooters =
                    witnesses.stream().map(footers::get).toList();
            List<Field> stored = SchemaMerger.merge(witnessFooters);
            if (stored.isEmpty()) {
                throw TenonException.usage(location + " holds no ORC file from which to learn the columns of " + name
                        + ". Check the path, or define the table with CREATE EXTERNAL TABLE.");
            }
            List<Field> partitionColumns = Partitions.discover(witnesses);
            List<Field> columns = stored.stream()
                    .filter(column -> partitionColumns.stream()
                            .noneMatch(partition -> partition.name().equals(column.name())))
                    .toList();
            Table table = TableLayouts.withStamped(
                    new Table(
                            name.toLowerCase(Locale.ROOT),
                            location,
                            Table.Format.ORC,
                            columns,
                            partitionColumns,
                            Map.of(Table.EXTERNAL, "TRUE"),
                            null,
                            null),
                    witnessFooters);
            DISCOVERED.put(table, footers);
            return table;
        } catch (IOException failure) {
            throw unreadable(name, location, failure);
        }
    }

    public static TableFiles list(Table table, Expression filter, Configuration configuration) {
        return Snapshot.take(configuration, snapshot -> list(table, filter, snapshot));
    }

    /** Partitions that cannot meet {@code filter}, which is as in {@link TableScan}, are not entered. */
    public static TableFiles list(Table table, Expression filter, Snapshot snapshot) {
        Configuration configuration = snapshot.configuration();
        requireNoTransactions(table);
        PartitionFilter partitions = new PartitionFilter(table, filter);
        String location = FileSystems.qualify(table.location(), configuration);
        try {
            List<DataFile> files = snapshot.list(
                    table.name(),
                    location,
                    folders -> partitions.admits(Partitions.leadingValues(table.partitionColumns(), folders)));
            List<OrcFooter> footers = new ArrayList<>();
            long[] storedBytes = new long[table.columns().size()];
            List<Chunk> chunks = switch (table.format()) {
                case ORC -> orcChunks(table, files, storedBytes, footers, configuration);
                case TEXT -> TextChunks.of(table, files, storedBytes, configuration);
            };
            LongStream partitionBytes = IntStream.range(
                            0, table.partitionColumns().size())
                    .mapToLong(column -> partitionBytes(chunks, column));
            List<Long> columnBytes = LongStream.concat(Arrays.stream(storedBytes), partitionBytes)
                    .boxed()
                    .toList();
            return TableLayouts.place(table, List.copyOf(chunks), columnBytes, footers, configuration)
                    .with(statistics(table, files, footers, chunks, configuration));
        } catch (IOException failure) {
            throw unreadable(table.name(), location, failure);
        }
    }

    private static Map<Integer, ColumnSummary> statistics(
            Table table, List<DataFile> files, List<OrcFooter> footers, List<Chunk> chunks, Configuration configuration)
            throws IOException {
        Map<Integer, ColumnSummary> statistics = new HashMap<>();
        for (OrcFooter footer : footers) {
            int[] sources = ColumnMapping.of(table, footer, configuration);
            for (int column = 0; column < sources.length; column++) {
                if (sources[column] != ColumnMapping.MISSING) {
                    statistics.merge(column, footer.ranges().get(sources[column]), ColumnSummary::plus);
                }
            }
        }
        new StatisticsFile(table, configuration)
                .read(files)
                .forEach((column, counted) -> statistics.merge(column, counted, ColumnSummary::withCounts));
        IntStream.range(0, table.partitionColumns().size())
                .forEach(column -> statistics.put(
                        table.columns().size() + column,
                        ColumnSummary.ofValues(chunks.stream()
                                .map(chunk -> chunk.partitionValues().get(column))
                                .collect(Collectors.toSet()))));
        return statistics;
    }

    public static void requireNoTransactions(Table table) {
        if (Boolean.parseBoolean(table.properties().get("transactional"))) {
            throw transactional("Table " + table.name());
        }
    }

    /** The refusal of a table, folder or file that belongs to Hive's transactions. */
    public static TenonException transactional(String subject) {
        return TenonException.usage(subject + " is transactional (ACID), which is not supported: only Hive's metastore"
                + " knows which of its rows are committed. Copy it in Hive with CREATE EXTERNAL TABLE ... AS SELECT.");
    }

    private static List<Chunk> orcChunks(
            Table table,
            List<DataFile> files,
            long[] columnBytes,
            List<OrcFooter> withRows,
            Configuration configuration)
            throws IOException {
        Map<DataFile, OrcFooter> known = Objects.requireNonNullElse(DISCOVERED.remove(table), Map.of());
        List<Chunk> chunks = new ArrayList<>();
        footers(files, known, configuration).forEach((file, footer) -> {
            if (footer.rows() == 0) {
                return;
            }
            withRows.add(footer);
            List<Literal> partition = Partitions.values(table.partitionColumns(), file);
            for (OrcFooter.Stripe stripe : footer.stripes()) {
                chunks.add(file.chunk(stripe.offset(), stripe.length(), stripe.rows(), partition));
            }
            int[] sources = ColumnMapping.of(table, footer, configuration);
            for (int column = 0; column < sources.length; column++) {
                columnBytes[column] += sources[column] == ColumnMapping.MISSING
                        ? footer.rows()
                                * Vectors.allNull(table.columns().get(column).type(), 1)
                                        .logicalBytes()
                        : footer.columnBytes().get(sources[column]);
            }
        });
        return chunks;
    }

    private static Map<DataFile, OrcFooter> footers(
            List<DataFile> files, Map<DataFile, OrcFooter> known, Configuration configuration) throws IOException {
        List<DataFile> unknown =
                files.stream().filter(file -> !known.containsKey(file)).toList();
        Iterator<OrcFooter> read = Parallel.map(
                        unknown, file -> OrcFooter.read(file.path(), file.length(), configuration))
                .iterator();
        Map<DataFile, OrcFooter> footers = new LinkedHashMap<>();
        files.forEach(file -> footers.put(file, known.containsKey(file) ? known.get(file) : read.next()));
        return footers;
    }

    private static long partitionBytes(List<Chunk> chunks, int column) {
        long bytes = 0;
        for (Chunk chunk : chunks) {
            Literal value = chunk.partitionValues().get(column);
            bytes += chunk.rows() * Values.toRow(value.type(), value.value()).logicalBytes();
        }
        return bytes;
    }

    static TenonException unreadable(String table, String location, IOException failure) {
        return TenonException.environment(
                "Cannot read table " + table + " at " + location + ": " + TenonException.firstLine(failure), failure);
    }
}
