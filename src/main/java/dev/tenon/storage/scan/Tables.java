package dev.tenon.storage.scan;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.acid.Horizon;
import dev.tenon.storage.format.Footers;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.PartitionFilter;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Finds out what tables hold, from the folders of their partitions and from what each format makes of the files there. */
public final class Tables {
    /** Says where a table's rows lie. It may leave out partitions that cannot meet the filter, which is as in {@link TableScan}. */
    @FunctionalInterface
    public interface Places {
        List<Partition> of(Table table, Expression filter);

        /** By column position, how many distinct values are known to be in the partitions that were last asked for. */
        default Map<Integer, Long> distinctValues(Table table) {
            return Map.of();
        }

        /** Of a transactional table. It is the same throughout a statement. */
        default Horizon horizon(Table table) {
            throw Transactions.refusal("Table " + table.name());
        }
    }

    private final Places places;

    /** The footers that discovery read, by location, until the table is first listed. */
    private final Map<String, Footers> discovered = new HashMap<>();

    public Tables(Places places) {
        this.places = places;
    }

    /** Defines a table from a file that describes itself, or from a directory of them. */
    public Table discover(String name, String path, Configuration configuration) {
        String location = FileSystems.qualify(path, configuration);
        Discovery found = Snapshot.take(configuration, snapshot -> {
            try {
                return Discovery.of(name, location, snapshot);
            } catch (IOException failure) {
                throw unreadable(name, location, failure);
            }
        });
        discovered.put(location, found.footers());
        return found.table();
    }

    public TableFiles list(Table table, Expression filter, Configuration configuration) {
        return Snapshot.take(configuration, snapshot -> list(table, filter, snapshot));
    }

    /** Partitions that cannot meet {@code filter}, which is as in {@link TableScan}, are not entered. */
    public TableFiles list(Table table, Expression filter, Snapshot snapshot) {
        Configuration configuration = snapshot.configuration();
        // The partitions of every write that it has were added before it was taken.
        Horizon horizon = Transactions.govern(table) ? places.horizon(table) : null;
        List<Partition> partitions = horizon != null
                ? places.of(table, filter)
                : snapshot.partitions(table.name(), () -> places.of(table, filter));
        Inventory inventory = new Inventory(table);
        try {
            Map<Integer, ColumnSummary> counted = new HashMap<>();
            if (horizon != null) {
                TransactionalFiles.add(table, partitions, horizon, snapshot, inventory);
            } else {
                Map<Storage, List<DataFile>> files = files(table, partitions, filter, snapshot);
                inspect(table, files, inventory, configuration);
                counted.putAll(new StatisticsFile(table, configuration).read(all(files)));
            }
            places.distinctValues(table)
                    .forEach((column, distinct) -> counted.putIfAbsent(
                            column, new ColumnSummary(Double.NaN, Double.NaN, 0, distinct, List.of())));
            TableFiles total = inventory.total(counted, configuration);
            return partitions.stream()
                    .filter(partition -> !partition.hasTablesBuckets())
                    .findFirst()
                    .map(partition -> total.withoutLayout(
                            partition.location() + " was written with other buckets than " + table.name() + " has now"))
                    .orElse(total);
        } catch (IOException failure) {
            throw unreadable(table, configuration, failure);
        }
    }

    private void inspect(
            Table table, Map<Storage, List<DataFile>> files, Inventory inventory, Configuration configuration)
            throws IOException {
        Footers known = discovered.remove(table.location());
        for (Map.Entry<Storage, List<DataFile>> alike : files.entrySet()) {
            Table stored = table.storedAs(alike.getKey());
            inventory.add(
                    alike.getKey(),
                    known != null && known.format().name().equals(stored.format())
                            ? known.inspect(stored, alike.getValue(), configuration)
                            : Formats.named(stored.format()).inspect(stored, alike.getValue(), configuration),
                    Map.of());
        }
    }

    /** Every file of a table, none of which is opened. */
    public List<DataFile> files(Table table, Configuration configuration) {
        return Snapshot.take(
                configuration,
                snapshot -> all(files(
                        table,
                        snapshot.partitions(table.name(), () -> places.of(table, Literal.TRUE)),
                        Literal.TRUE,
                        snapshot)));
    }

    private static List<DataFile> all(Map<Storage, List<DataFile>> files) {
        return files.values().stream().flatMap(List::stream).toList();
    }

    /** Wherever a partition lies, the folders of its files begin with those that would name its values. */
    private Map<Storage, List<DataFile>> files(
            Table table, List<Partition> partitions, Expression filter, Snapshot snapshot) {
        Configuration configuration = snapshot.configuration();
        PartitionFilter admitted = new PartitionFilter(table, filter);
        List<Field> columns = table.partitionColumns();
        List<List<String>> outer = partitions.stream()
                .map(partition -> Partitions.folders(columns, partition.values()))
                .toList();
        List<Snapshot.Start> starts = IntStream.range(0, partitions.size())
                .mapToObj(index -> new Snapshot.Start(
                        FileSystems.path(
                                FileSystems.qualify(partitions.get(index).location(), configuration)),
                        folders -> admitted.admits(Partitions.leadingValues(
                                columns,
                                Stream.concat(outer.get(index).stream(), folders.stream())
                                        .toList())),
                        partitions.get(index).listed()))
                .toList();
        try {
            if (starts.stream().anyMatch(Snapshot.Start::listed)) {
                snapshot.enter(table);
            }
            List<List<DataFile>> found = snapshot.list(table.name(), starts);
            Map<Storage, List<DataFile>> files = new LinkedHashMap<>();
            for (int index = 0; index < found.size(); index++) {
                List<DataFile> alike =
                        files.computeIfAbsent(partitions.get(index).storage(), unused -> new ArrayList<>());
                for (DataFile file : found.get(index)) {
                    alike.add(file.below(outer.get(index)));
                }
            }
            return files;
        } catch (IOException failure) {
            throw unreadable(table, configuration, failure);
        }
    }

    private static TenonException unreadable(Table table, Configuration configuration, IOException failure) {
        return unreadable(table.name(), FileSystems.qualify(table.location(), configuration), failure);
    }

    private static TenonException unreadable(String table, String location, IOException failure) {
        return TenonException.environment(
                "Cannot read table " + table + " at " + location + ": " + TenonException.firstLine(failure), failure);
    }
}
