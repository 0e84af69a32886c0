package dev.tenon.catalog.script;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.Written;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.scan.PartitionSearch;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a script's table. They are its folders, as long as those can tell all. From the first change that they cannot
 * tell, such as a partition that lies elsewhere, a list is kept for the rest of the script.
 */
public final class ScriptPartitions implements PartitionList {
    private final Table table;
    private final Details details;
    private final Consumer<NavigableMap<String, Partition>> keeper;
    private final Configuration configuration;
    private final Consumer<String> warnings;
    private @Nullable NavigableMap<String, Partition> kept;
    private @Nullable List<Listed> folders;

    ScriptPartitions(
            Table table,
            Details details,
            @Nullable NavigableMap<String, Partition> kept,
            Consumer<NavigableMap<String, Partition>> keeper,
            Configuration configuration,
            Consumer<String> warnings) {
        this.table = table;
        this.details = details;
        this.kept = kept;
        this.keeper = keeper;
        this.configuration = configuration;
        this.warnings = warnings;
    }

    private List<Listed> all() {
        if (kept != null) {
            return kept.entrySet().stream()
                    .map(entry -> new Listed(entry.getKey(), entry.getValue()))
                    .toList();
        }
        if (folders == null) {
            folders = PartitionSearch.in(table, false, configuration, other -> {}).stream()
                    .map(found -> new Listed(found.name(), blank(found.name(), found.location())))
                    .toList();
        }
        return folders;
    }

    private Partition blank(String name, String location) {
        return new Partition(PartitionNames.values(table, List.of(name)).get(0), location, table.storage(), true, true);
    }

    private String root() {
        return FileSystems.qualify(table.location(), configuration);
    }

    private NavigableMap<String, Partition> keep() {
        if (kept == null) {
            NavigableMap<String, Partition> list = new TreeMap<>();
            Map<List<Literal>, String> places = new HashMap<>();
            for (Listed folder : all()) {
                String other = places.put(
                        folder.partition().values(), folder.partition().location());
                if (other != null) {
                    throw TenonException.usage(
                            other + " and " + folder.partition().location() + " hold one partition, which needs a"
                                    + " single folder for this statement. Merge them with INSERT OVERWRITE.");
                }
                list.put(folder.name(), folder.partition());
            }
            kept = list;
            keeper.accept(list);
        }
        return kept;
    }

    /** Before the table changes, while its partitions are to stay as they are. */
    void keepIfAny() {
        if (!all().isEmpty()) {
            keep();
        }
    }

    @Override
    public List<String> names() {
        return all().stream().map(Listed::name).distinct().toList();
    }

    @Override
    public List<Listed> get(List<String> names) {
        Set<String> wanted = Set.copyOf(names);
        return all().stream()
                .filter(listed -> wanted.contains(listed.name()))
                .map(listed -> {
                    Partition partition = listed.partition();
                    Map<String, String> properties = new HashMap<>(table.properties());
                    properties.remove(Table.SERDE);
                    properties.putAll(partition.storage().properties());
                    Storage storage = new Storage(
                            partition.storage().format(), partition.storage().columns(), properties);
                    return new Listed(listed.name(), partition.with(partition.location(), storage.in(table)));
                })
                .toList();
    }

    @Override
    public Details details(String name) {
        return details;
    }

    @Override
    public void add(Map<String, String> locations) {
        if (locations.entrySet().stream().anyMatch(place -> !isUsual(place.getKey(), place.getValue()))) {
            keep();
        }
        locations.forEach((name, location) -> {
            TableDirectories.create(location, false, configuration);
            if (kept != null) {
                kept.putIfAbsent(name, blank(name, location));
            }
        });
    }

    private boolean isUsual(String name, String location) {
        return location.equals(PartitionNames.usualFolder(root(), name));
    }

    /** As with a table, only what lies in a directory that Tenon made for a managed one is ever removed or moved. */
    private boolean owns(Listed listed) {
        return table.ownsFiles()
                && listed.partition().location().startsWith(root() + "/")
                && TableDirectories.isManaged(root(), configuration);
    }

    @Override
    public void drop(List<String> names, boolean files, boolean purge) {
        Map<Boolean, List<Listed>> going =
                get(names).stream().collect(Collectors.partitioningBy(listed -> files && owns(listed)));
        List<Listed> staying = requireNonNull(going.get(false));
        if (!staying.isEmpty()) {
            keep();
        }
        for (Listed listed : requireNonNull(going.get(true))) {
            TableDirectories.drop(listed.partition().location(), purge || table.skipsTrash(), configuration, warnings);
        }
        if (kept != null) {
            names.forEach(kept::remove);
        }
        staying.stream()
                .filter(listed -> files && listed.partition().location().startsWith(root() + "/"))
                .findFirst()
                .ifPresent(
                        listed -> warnings.accept(
                                "DROP PARTITION leaves the files in "
                                        + listed.partition().location()
                                        + ", since Tenon did not make that directory for a managed table. Without a metastore, a later script reads them again."));
    }

    @Override
    public void rename(String from, String to) {
        List<Listed> found = get(List.of(from));
        Listed listed = found.get(0);
        boolean moves = owns(listed);
        if (!moves || found.size() > 1) {
            keep();
        }
        String location = moves
                ? PartitionNames.usualFolder(root(), to)
                : listed.partition().location();
        if (moves) {
            TableDirectories.move(listed.partition().location(), location, configuration, warnings);
        }
        if (kept != null) {
            kept.put(
                    to,
                    blank(to, location)
                            .with(location, requireNonNull(kept.remove(from)).storage()));
        }
    }

    @Override
    public void alter(List<String> names, Alteration alteration) {
        NavigableMap<String, Partition> list = keep();
        names.forEach(name -> list.computeIfPresent(name, (unused, partition) -> altered(partition, alteration)));
    }

    static Partition altered(Partition partition, Alteration alteration) {
        Storage old = partition.storage();
        if (alteration instanceof Alteration.Location moved) {
            return partition.with(moved.location(), old);
        }
        Map<String, String> properties = alteration instanceof Alteration.Properties change
                ? change.applyTo(old.properties())
                : new HashMap<>(old.properties());
        if (alteration instanceof Alteration.Format change) {
            properties.putAll(change.properties());
            properties.compute(Table.SERDE, (unused, serDe) -> change.serDe());
        }
        return partition.with(
                partition.location(),
                new Storage(
                        alteration instanceof Alteration.Format change ? change.format() : old.format(),
                        alteration instanceof Alteration.Columns change
                                ? change.change().apply(old.columns())
                                : old.columns(),
                        properties));
    }

    void record(List<Written.Part> parts) {
        NavigableMap<String, Partition> list = keep();
        for (Written.Part part : parts) {
            Partition old =
                    list.getOrDefault(part.name(), blank(part.name(), PartitionNames.usualFolder(root(), part.name())));
            Storage storage = old.storage();
            list.put(
                    part.name(),
                    old.with(
                            old.location(),
                            switch (part.need()) {
                                case NOTHING, ADDING -> storage;
                                case COLUMNS -> new Storage(storage.format(), table.columns(), storage.properties());
                                case STORAGE -> table.storage();
                            }));
        }
    }
}
