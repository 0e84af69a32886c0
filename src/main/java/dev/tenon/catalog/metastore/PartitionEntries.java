package dev.tenon.catalog.metastore;

import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** Fetches and stores the metastore's entries for the partitions of one table. */
record PartitionEntries(Connection connection, TableEntry table) {
    /** As in Hive, so that no call takes long, or much of the server's memory. */
    private static final int BATCH = 300;

    /** Servers match values as patterns of one kind or another, in none of which these can miss themselves. */
    private static final Pattern PLAIN = Pattern.compile("[\\w-]+");

    private String database() {
        return table.name().database();
    }

    private String name() {
        return table.name().name();
    }

    List<String> names() {
        return connection.ask(Calls.GET_PARTITION_NAMES, database(), name(), (short) -1);
    }

    /** At least those that are spelt so, by the place of each column. A column that is left out may have any value. */
    List<String> names(Map<Integer, String> texts) {
        List<String> pattern = IntStream.range(0, table.struct().getPartitionKeysSize())
                .mapToObj(column -> texts.getOrDefault(column, ""))
                .map(text -> PLAIN.matcher(text).matches() ? text : "")
                .toList();
        return pattern.stream().allMatch(String::isEmpty)
                ? names()
                : connection.ask(Calls.GET_PARTITION_NAMES_PS, database(), name(), pattern, (short) -1);
    }

    /** May give others too. A server finds leading values by its index, but may look through the whole table for a list of names. */
    private List<Partition> fetch(List<String> batch) {
        List<List<String>> texts = batch.stream().map(PartitionNames::texts).toList();
        List<String> shared = IntStream.range(0, texts.get(0).size())
                .takeWhile(column -> PLAIN.matcher(texts.get(0).get(column)).matches()
                        && texts.stream()
                                .allMatch(other ->
                                        other.get(column).equals(texts.get(0).get(column))))
                .mapToObj(texts.get(0)::get)
                .toList();
        if (!shared.isEmpty() && batch.size() < BATCH) {
            // A server may limit how many partitions one call finds.
            Optional<List<Partition>> found = Connection.unless(
                    Call.Fault.FAILED,
                    () -> connection.ask(Calls.GET_PARTITIONS_PS, database(), name(), shared, (short) BATCH));
            if (found.isPresent() && found.get().size() < BATCH) {
                return found.get();
            }
        }
        return connection.ask(Calls.GET_PARTITIONS_BY_NAMES, database(), name(), batch);
    }

    /** In the order of the names. */
    Map<String, Partition> get(List<String> names) {
        Map<String, Partition> found = new LinkedHashMap<>();
        forEach(names, found::put);
        return found;
    }

    /** Holds only a batch at a time. */
    void forEach(List<String> names, BiConsumer<String, Partition> action) {
        inBatches(names, batch -> {
            Map<List<String>, Partition> byValues = new HashMap<>();
            for (Partition partition : fetch(batch)) {
                partition.setSd(Descriptors.whole(partition.getSd()));
                partition.setParameters(Objects.requireNonNullElseGet(partition.getParameters(), HashMap::new));
                byValues.put(partition.getValues(), partition);
            }
            batch.forEach(name -> Optional.ofNullable(byValues.get(PartitionNames.texts(name)))
                    .ifPresent(partition -> action.accept(name, partition)));
        });
    }

    Partition blank(String name, String location) {
        StorageDescriptor stored = table.struct().getSd().deepCopy();
        stored.setLocation(location);
        return new Partition(PartitionNames.texts(name), database(), name(), 0, 0, stored, new HashMap<>());
    }

    /** Leaves any that are there as they are. */
    void add(List<Partition> partitions) {
        inBatches(partitions, batch -> {
            AddPartitionsRequest request = new AddPartitionsRequest(database(), name(), batch, true);
            request.setNeedResult(false);
            connection.tell(Calls.ADD_PARTITIONS, request);
        });
    }

    /** Stores those that the change says it has changed. */
    void change(List<String> names, BiPredicate<String, Partition> change) {
        inBatches(names, batch -> {
            Map<String, Partition> partitions = get(batch);
            partitions.entrySet().removeIf(entry -> !change.test(entry.getKey(), entry.getValue()));
            if (!partitions.isEmpty()) {
                connection.tell(
                        Calls.ALTER_PARTITIONS,
                        database(),
                        name(),
                        List.copyOf(partitions.values()),
                        Statistics.leftAlone());
            }
        });
    }

    void drop(List<String> names, boolean files, EnvironmentContext context) {
        inBatches(names, batch -> {
            DropPartitionsRequest request =
                    new DropPartitionsRequest(database(), name(), RequestPartsSpec.names(batch));
            request.setDeleteData(files);
            request.setIfExists(true);
            request.setNeedResult(false);
            request.setEnvironmentContext(context);
            connection.tell(Calls.DROP_PARTITIONS, request);
        });
    }

    void rename(String from, String to) {
        forEach(List.of(from), (unused, partition) -> {
            partition.setValues(PartitionNames.texts(to));
            connection.tell(Calls.RENAME_PARTITION, database(), name(), PartitionNames.texts(from), partition);
        });
    }

    static <T> void inBatches(List<T> items, Consumer<List<T>> action) {
        for (int first = 0; first < items.size(); first += BATCH) {
            action.accept(items.subList(first, Math.min(items.size(), first + BATCH)));
        }
    }
}
