package dev.tenon.catalog.metastore;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** A table's partitions as Tenon sees them. The {@code table} is that of the entries, under the statement's settings. */
record MetastorePartitions(PartitionEntries entries, Table table) implements PartitionList {
    @Override
    public List<String> names() {
        return entries.names().stream().sorted().toList();
    }

    @Override
    public List<Listed> get(List<String> names) {
        return get(names, parameters -> {});
    }

    /** Also shows each one's parameters. */
    List<Listed> get(List<String> names, Consumer<Map<String, String>> parameters) {
        Iterator<List<Literal>> decoded = PartitionNames.values(table, names).iterator();
        Map<String, List<Literal>> values = new HashMap<>();
        names.forEach(name -> values.put(name, decoded.next()));
        Map<String, Storage> storages = new HashMap<>();
        List<Listed> found = new ArrayList<>();
        entries.forEach(names, (name, struct) -> {
            StorageDescriptor stored = struct.getSd();
            if (!stored.isSetLocation()) {
                throw TenonException.data(
                        "The partition " + name + " of " + table.name() + " has no location. Give it one, or drop it.",
                        null);
            }
            parameters.accept(struct.getParameters());
            found.add(new Listed(
                    name,
                    new Partition(
                            requireNonNull(values.get(name)),
                            stored.getLocation(),
                            storages.computeIfAbsent(TableEntry.fingerprint(stored), unused -> storage(stored)),
                            true,
                            table.bucketing() == null || table.bucketing().equals(Descriptors.bucketing(stored)))));
        });
        return found;
    }

    /** As in Hive, the table's properties hold where the partition's SerDe has none of its own. */
    private Storage storage(StorageDescriptor stored) {
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(stored.getSerdeInfo().getParameters());
        return Descriptors.storage(stored, Descriptors.fields(table.name(), stored.getCols()), properties)
                .in(table);
    }

    @Override
    public Details details(String name) {
        return entries.get(List.of(name)).values().stream()
                .map(struct -> Descriptors.details(
                        struct.getSd(),
                        entries.table().struct().getPartitionKeys(),
                        struct.getParameters(),
                        struct.getCreateTime(),
                        null))
                .findFirst()
                .orElse(Details.NONE);
    }

    @Override
    public void add(Map<String, String> locations) {
        entries.add(locations.entrySet().stream()
                .map(place -> entries.blank(place.getKey(), place.getValue()))
                .toList());
    }

    @Override
    public void drop(List<String> names, boolean files, boolean purge) {
        entries.drop(names, files, MetastoreCatalog.purging(purge));
    }

    @Override
    public void rename(String from, String to) {
        entries.rename(from, to);
    }

    @Override
    public void alter(List<String> names, Alteration alteration) {
        entries.change(names, (name, struct) -> {
            Descriptors.alter(table.name(), struct.getSd(), struct.getParameters(), alteration);
            return true;
        });
    }
}
