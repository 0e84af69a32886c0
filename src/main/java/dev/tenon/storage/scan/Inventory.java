package dev.tenon.storage.scan;

import dev.tenon.expression.Literal;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Sieve;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Adds up what a table's files hold, whatever formats and columns they have. */
final class Inventory {
    private final Table table;
    private final List<Chunk> chunks = new ArrayList<>();
    private final long[] columnBytes;
    private final Map<Integer, ColumnSummary> ranges = new HashMap<>();
    private final Map<String, LayoutStamp> stamps = new HashMap<>();

    Inventory(Table table) {
        this.table = table;
        columnBytes = new long[table.allColumns().size()];
    }

    /** The {@code sieves} are by path, for the files that have one. */
    void add(Storage storage, List<FileContents> files, Map<String, Sieve> sieves) {
        boolean sameColumns = storage.columns().equals(table.columns());
        int stored = table.columns().size();
        for (FileContents file : files) {
            List<Literal> values = Partitions.values(table.partitionColumns(), file.file());
            Sieve sieve = sieves.get(file.file().path());
            file.chunks(values, storage).forEach(chunk -> chunks.add(sieve == null ? chunk : chunk.through(sieve)));
            for (int column = 0; column < stored; column++) {
                columnBytes[column] += column < storage.columns().size()
                        ? file.columnBytes().get(column)
                        : FileContents.bytesOfNulls(table.columns().get(column), file.rows());
                if (column < file.ranges().size()) {
                    ranges.merge(column, file.ranges().get(column), ColumnSummary::plus);
                }
            }
            for (int column = 0; column < values.size(); column++) {
                Literal value = values.get(column);
                columnBytes[stored + column] +=
                        file.rows() * Values.toRow(value.type(), value.value()).logicalBytes();
            }
            if (sameColumns && file.stamp() != null) {
                stamps.put(file.file().path(), file.stamp());
            }
        }
    }

    /** With what ANALYZE TABLE has {@code counted}, by column. */
    TableFiles total(Map<Integer, ColumnSummary> counted, Configuration configuration) throws IOException {
        Map<Integer, ColumnSummary> statistics = new HashMap<>(ranges);
        counted.forEach((column, counts) -> statistics.merge(column, counts, ColumnSummary::withCounts));
        IntStream.range(0, table.partitionColumns().size())
                .forEach(column -> statistics.put(
                        table.columns().size() + column,
                        ColumnSummary.ofValues(chunks.stream()
                                .map(chunk -> chunk.partitionValues().get(column))
                                .collect(Collectors.toSet()))));
        // The sort is stable, so the chunks of a file stay in order.
        List<Chunk> ordered =
                chunks.stream().sorted(Comparator.comparing(Chunk::path)).toList();
        return TableLayouts.place(
                        table, ordered, Arrays.stream(columnBytes).boxed().toList(), stamps, configuration)
                .with(statistics);
    }
}
