package dev.tenon.session.ddl;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.Transaction;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.scan.PartitionSearch;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** ALTER TABLE and MSCK, but for renaming a table. */
record Alterations(TableName name, Namespace namespace, SessionSettings settings, Warnings warnings) {
    private Catalog catalog() {
        return namespace.catalogOf(name);
    }

    PartitionSpecs open() {
        PartitionSpecs specs = openToAddOrDrop();
        if (catalog().isShared()) {
            Transactions.requireNone(specs.table(), "MSCK, or ALTER TABLE but for ADD and DROP PARTITION,");
        }
        return specs;
    }

    PartitionSpecs openToAddOrDrop() {
        return new PartitionSpecs(name, namespace.tableToChange(name).under(settings.current()), settings.current());
    }

    /** Nothing unless the table is transactional. Hive knows by the write's id that the results it has kept are out of date. */
    private Optional<Transaction> begin(Table table, boolean exclusive) {
        if (!catalog().isShared() || !Transactions.govern(table)) {
            return Optional.empty();
        }
        Transaction transaction = catalog().transaction(table);
        if (exclusive && !transaction.canExcludeReaders()) {
            throw name.position()
                    .error("DROP PARTITION is not supported for a transactional table where Hive reads without locks."
                            + " Leave it to Hive, or use TRUNCATE.");
        }
        transaction.begin(
                Set.of(),
                List.of(new Transaction.Claim(namespace.qualified(name), Optional.empty(), exclusive, false)));
        return Optional.of(transaction);
    }

    /** Files that came with no write would count for every snapshot, or have the ids of another table's writes. */
    private void requireEmpty(String location) {
        Path folder = FileSystems.path(location);
        try {
            if (Directories.entries(FileSystems.of(folder, settings.configuration()), folder).stream()
                    .anyMatch(entry -> !Names.isHidden(entry))) {
                throw name.position()
                        .error(location + " is not empty, and only Hive can give its files to a transactional table."
                                + " Leave this to Hive, or INSERT the rows.");
            }
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }

    private PartitionList listOf(PartitionSpecs specs) {
        specs.requirePartitions();
        return catalog().partitionList(namespace.qualified(name), specs.table());
    }

    private void lock(Collection<String> partitions) {
        catalog().locks().exclude(Map.of(namespace.qualified(name), Set.copyOf(partitions)));
    }

    private String qualified(String location) {
        return FileSystems.qualify(location, settings.configuration());
    }

    void alter(Statement.Alter statement) {
        PartitionSpecs specs = open();
        Table table = specs.table();
        Alteration alteration = statement.alteration().apply(table);
        if (alteration instanceof Alteration.Location moved) {
            alteration = new Alteration.Location(qualified(moved.location()));
        }
        if (statement.partition().isEmpty()) {
            check(table, alteration, true);
            lock(List.of());
            catalog().alter(namespace.qualified(name), alteration);
            return;
        }
        if (alteration instanceof Alteration.Location) {
            specs.values(statement.partition());
        }
        PartitionList list = listOf(specs);
        List<String> names = specs.existing(list, statement.partition());
        check(table, alteration, false);
        lock(names);
        list.alter(names, alteration);
    }

    void check(Table table, Alteration alteration, boolean ofTable) {
        if (alteration instanceof Alteration.Properties properties
                && Boolean.parseBoolean(properties.set().get("transactional"))) {
            throw name.position().error("Only Hive can make a table transactional.");
        }
        if (!(alteration instanceof Alteration.Columns change) || !ofTable) {
            return;
        }
        List<String> before = table.columns().stream().map(Field::name).toList();
        List<String> after =
                change.change().apply(table.columns()).stream().map(Field::name).toList();
        Set<String> seen = new HashSet<>();
        Stream.concat(after.stream(), table.partitionColumns().stream().map(Field::name))
                .filter(column -> !seen.add(column))
                .findFirst()
                .ifPresent(column -> {
                    throw name.position().error("The table would have the column " + column + " twice.");
                });
        if (table.bucketing() != null
                && !(after.containsAll(table.bucketing().columns())
                        && table.bucketing().order().stream().allMatch(sort -> after.contains(sort.name())))) {
            throw name.position().error("The table's buckets need a column that this would rename or remove.");
        }
        if (table.skew() != null && !after.containsAll(table.skew().columns())) {
            throw name.position().error("The table is SKEWED BY a column that this would rename or remove.");
        }
        boolean keepsPlaces = after.size() >= before.size()
                && before.stream()
                        .allMatch(column -> !after.contains(column) || after.indexOf(column) == before.indexOf(column));
        if (!keepsPlaces
                && table.format().equals(OrcFileFormat.NAME)
                && settings.configuration().getBoolean("hive.exec.schema.evolution", true)) {
            throw name.position()
                    .error("Hive reads ORC by position, so the columns of " + name
                            + " can be neither removed nor reordered." + " Copy the rows to a new table.");
        }
    }

    void add(Statement.AddPartitions statement) {
        PartitionSpecs specs = openToAddOrDrop();
        PartitionList list = listOf(specs);
        Table table = specs.table();
        Path root = FileSystems.path(qualified(table.location()));
        Map<List<Literal>, String> locations = new LinkedHashMap<>();
        for (Statement.NewPartition added : statement.partitions()) {
            List<Literal> values = specs.values(added.partition());
            // As in Hive, a relative location starts at the table's.
            String location = added.location() == null
                    ? PartitionNames.usualFolder(root.toString(), PartitionNames.of(table, values))
                    : qualified(
                            added.location().matches("(?s)(\\w[\\w+.-]*:)?/.*")
                                    ? added.location()
                                    : root + "/" + added.location());
            locations.putIfAbsent(values, location);
        }
        Optional<Transaction> transaction = begin(table, false);
        if (transaction.isEmpty()) {
            lock(locations.keySet().stream()
                    .map(values -> PartitionNames.of(table, values))
                    .toList());
        }
        Map<String, String> byName = new LinkedHashMap<>();
        Map<List<Literal>, PartitionList.Listed> present = list.find(table, locations.keySet());
        locations.forEach((values, location) -> {
            PartitionList.Listed listed = present.get(values);
            // Without a list, a folder that was filled just before is a partition already, and Hive would not know of
            // it yet.
            boolean known = listed != null
                    && (catalog().isShared() || !listed.partition().location().equals(location));
            if (known && !statement.ifNotExists()) {
                throw name.position()
                        .error("The partition " + requireNonNull(listed).name()
                                + " exists already. Say IF NOT EXISTS, or SET LOCATION.");
            }
            if (listed == null) {
                byName.put(PartitionNames.of(table, values), location);
            }
        });
        if (transaction.isPresent()) {
            byName.values().forEach(this::requireEmpty);
        }
        list.add(byName);
        transaction.ifPresent(Transaction::commit);
    }

    /** As in Hive, it is no mistake if there is none. */
    void drop(Statement.DropPartitions statement) {
        PartitionSpecs specs = openToAddOrDrop();
        PartitionList list = listOf(specs);
        Expression filter =
                Expressions.or(statement.ranges().stream().map(specs::within).toList());
        // First, since a write that it waits for may add partitions.
        Optional<Transaction> transaction = begin(specs.table(), true);
        List<String> names = PartitionNames.matching(specs.table(), list.names(), filter);
        if (!names.isEmpty()) {
            if (transaction.isEmpty()) {
                lock(names);
            }
            list.drop(names, true, statement.purge() || specs.table().skipsTrash());
        }
        transaction.ifPresent(Transaction::commit);
    }

    void rename(Statement.RenamePartition statement) {
        PartitionSpecs specs = open();
        PartitionList list = listOf(specs);
        specs.values(statement.from());
        String from = specs.existing(list, statement.from()).get(0);
        List<Literal> values = specs.values(statement.to());
        String to = PartitionNames.of(specs.table(), values);
        lock(List.of(from, to));
        if (!list.find(specs.table(), List.of(values)).isEmpty()) {
            throw name.position().error("The partition " + to + " exists already. DROP it first.");
        }
        list.rename(from, to);
    }

    /** Returns what it found, and what it did. */
    List<String> repair(Statement.Repair statement) {
        PartitionSpecs specs = open();
        Table table = specs.table();
        if (table.partitionColumns().isEmpty() || !catalog().listsFoldersOf(table)) {
            return List.of();
        }
        PartitionList list = listOf(specs);
        List<String> strays = new ArrayList<>();
        List<PartitionSearch.Found> folders = PartitionSearch.in(table, true, settings.configuration(), strays::add);
        List<String> names = list.names();
        Set<String> inPlace = folders.stream().map(PartitionSearch.Found::name).collect(Collectors.toSet());
        List<PartitionList.Listed> others = list.get(
                names.stream().filter(partition -> !inPlace.contains(partition)).toList());
        Set<String> taken = others.stream()
                .map(listed -> qualified(listed.partition().location()))
                .collect(Collectors.toSet());
        Set<List<Literal>> known = new HashSet<>(PartitionNames.values(table, names));
        Iterator<List<Literal>> values = PartitionNames.values(
                        table, folders.stream().map(PartitionSearch.Found::name).toList())
                .iterator();
        Map<String, String> unknown = new TreeMap<>();
        for (PartitionSearch.Found folder : folders) {
            List<Literal> partition = values.next();
            if (!taken.contains(folder.location()) && known.add(partition)) {
                unknown.put(PartitionNames.of(table, partition), folder.location());
            }
        }
        strays.removeIf(stray -> taken.stream().anyMatch(location -> (location + "/").startsWith(stray + "/")));
        if (!strays.isEmpty()) {
            warnings.accept("MSCK passed over " + Units.count(strays.size(), "folder")
                    + " whose name is not that of a partition, such as " + strays.get(0) + ".");
        }
        List<String> missing = statement.adds() && !statement.drops()
                ? List.of()
                : others.stream()
                        .filter(listed ->
                                !TableDirectories.exists(listed.partition().location(), settings.configuration()))
                        .map(PartitionList.Listed::name)
                        .toList();
        List<String> lines = new ArrayList<>();
        if (statement.adds() && !unknown.isEmpty()) {
            lock(unknown.keySet());
            list.add(unknown);
        }
        if (statement.drops() && !missing.isEmpty()) {
            lock(missing);
            list.drop(missing, false, false);
        }
        unknown.keySet()
                .forEach(partition ->
                        lines.add((statement.adds() ? "Added partition " : "Not a partition yet: ") + partition));
        missing.forEach(
                partition -> lines.add((statement.drops() ? "Dropped partition " : "Has no folder: ") + partition));
        return lines;
    }
}
