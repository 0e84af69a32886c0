package dev.tenon.storage.scan;

import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.acid.Horizon;
import dev.tenon.storage.acid.Layers;
import dev.tenon.storage.acid.Sifting;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Lists a transactional table. */
final class TransactionalFiles {
    private TransactionalFiles() {}

    static void add(Table table, List<Partition> partitions, Horizon horizon, Snapshot snapshot, Inventory inventory)
            throws IOException {
        Configuration configuration = snapshot.configuration();
        Map<Storage, List<Partition>> byStorage = partitions.stream()
                .collect(Collectors.groupingBy(Partition::storage, LinkedHashMap::new, Collectors.toList()));
        for (Map.Entry<Storage, List<Partition>> alike : byStorage.entrySet()) {
            Table stored = table.storedAs(alike.getKey());
            List<Layers> found = Parallel.map(
                    alike.getValue(),
                    partition -> Layers.in(
                            FileSystems.path(FileSystems.qualify(partition.location(), configuration)),
                            Partitions.folders(table.partitionColumns(), partition.values()),
                            horizon,
                            configuration));
            found.forEach(layers -> snapshot.addSettled(table.name(), layers.root(), layers.encrypted()));
            if (Transactions.areFull(table.properties())) {
                Sifting sifting = new Sifting(found, horizon.writes(), configuration);
                inventory.add(alike.getKey(), sifting.contents(stored, configuration), sifting.sieves());
            } else {
                List<DataFile> files = found.stream()
                        .flatMap(layers -> layers.files().stream())
                        .toList();
                inventory.add(
                        alike.getKey(), Formats.named(stored.format()).inspect(stored, files, configuration), Map.of());
            }
        }
    }
}
