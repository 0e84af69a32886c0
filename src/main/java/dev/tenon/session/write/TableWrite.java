package dev.tenon.session.write;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Constraints;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Transaction;
import dev.tenon.catalog.Written;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Query;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.SelfDescribingFormat;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A table that a statement writes.
 *
 * @param table under the statement's settings
 * @param creation only if the catalog is to define it along with its rows
 */
public record TableWrite(
        Catalog catalog, Table table, @Nullable Details creation, Settings settings, Configuration configuration) {
    /** For a table that there is. */
    public static TableWrite of(TableName name, Namespace namespace, SessionSettings settings) {
        Table table = name.position()
                .blame(() -> namespace.withColumnsOfSerDe(namespace.tableToChange(name)))
                .under(settings.current());
        return new TableWrite(namespace.catalogOf(name), table, null, settings.current(), settings.configuration());
    }

    /** Shapes an insert's query for the table, under the table's constraints. */
    public Insertion bind(Statement.InsertTable insert, Query query, Namespace namespace) {
        Insertion insertion = Insertion.bind(insert, table, query, settings);
        Constraints constraints = catalog.isShared() ? catalog.constraints(name()) : Constraints.NONE;
        return constraints.isEmpty()
                ? insertion
                : insert.name()
                        .position()
                        .blame(() -> new Enforcement(this, constraints, namespace).apply(insertion, insert.columns()));
    }

    boolean isListed() {
        return catalog.listsFoldersOf(table);
    }

    public boolean isTransactional() {
        return Transactions.govern(table);
    }

    public Transaction transaction() {
        return catalog.transaction(table);
    }

    /** What a transaction has to lock for a target in this table. */
    public Transaction.Claim claim(Target target) {
        List<Literal> values = target.staticValues();
        Optional<String> partition =
                values.isEmpty() || !target.partitionColumns().isEmpty() || creation != null
                        ? Optional.empty()
                        : Optional.of(Optional.ofNullable(find(List.of(values)).get(values))
                                .map(PartitionList.Listed::name)
                                .orElseGet(() -> PartitionNames.of(table, values)));
        return new Transaction.Claim(name(), partition, target.existing() != Target.Existing.KEPT, creation != null);
    }

    public QualifiedName name() {
        return QualifiedName.of(table).orElseThrow();
    }

    public String location() {
        return FileSystems.qualify(table.location(), configuration);
    }

    /** Of a table whose folders are listed. */
    Map<List<Literal>, PartitionList.Listed> find(Collection<List<Literal>> partitions) {
        return creation != null || table.partitionColumns().isEmpty()
                ? Map.of()
                : catalog.partitionList(name(), table).find(table, partitions);
    }

    private List<Field> columnsFor(List<Literal> values) {
        return table.partitionColumns().subList(0, values.size());
    }

    /** The folders of the partitions that begin with these values. */
    public List<String> foldersOf(List<Literal> values) {
        if (!isListed()) {
            return TableDirectories.ofPartition(table.location(), columnsFor(values), values, configuration);
        }
        if (table.partitionColumns().isEmpty()) {
            return List.of(location());
        }
        List<Expression> terms = IntStream.range(0, values.size())
                .mapToObj(index -> Functions.call(
                        Call.NULL_SAFE_EQUAL,
                        List.of(table.filterColumn(table.columns().size() + index), values.get(index)),
                        settings))
                .toList();
        return catalog.partitions(table, Expressions.and(terms)).stream()
                .map(Partition::location)
                .toList();
    }

    /** What is to become of the rows in the partitions that begin with these values. */
    public Target.Existing existing(boolean append, List<Literal> values, TemporarySpace temporary) {
        if (!append) {
            return table.skipsTrash() || temporary.holds(table.location())
                    ? Target.Existing.PURGED
                    : Target.Existing.REPLACED;
        }
        if (!table.isImmutable()) {
            return Target.Existing.KEPT;
        }
        for (String folder : foldersOf(values)) {
            if (TableDirectories.holdsFiles(folder, configuration)) {
                throw TenonException.usage(
                        "The table is immutable, and " + folder + " has rows already. Use INSERT OVERWRITE.");
            }
        }
        return Target.Existing.REFUSED;
    }

    /**
     * For the partitions that begin with these values. If the files are {@code yetToBeWritten} and are added to one partition, they
     * get its format. Hive would give them the table's, and could then no longer read the old ones.
     */
    public Target target(
            List<Literal> values, Target.Existing existing, @Nullable Layout layout, boolean yetToBeWritten) {
        if (isTransactional() && !catalog.isShared()) {
            throw Transactions.refusal("Table " + table.name());
        }
        if (Transactions.areFull(table.properties()) && layout != null && layout.buckets() > RowId.MOST_BUCKETS) {
            throw TenonException.usage("A transactional table can have at most " + RowId.MOST_BUCKETS + " buckets, and "
                    + table.name() + " has " + layout.buckets() + ". Define it with fewer.");
        }
        Storage storage = table.storage();
        String folder = null;
        if (isListed()) {
            PartitionList.Listed listed =
                    values.size() < table.partitionColumns().size()
                            ? null
                            : find(List.of(values)).get(values);
            folder = folderOf(values, listed);
            if (listed != null && !existing.replaces()) {
                Storage own = listed.partition().storage();
                storage = yetToBeWritten
                                && !isSpeltLike(own, storage)
                                && TableDirectories.holdsFiles(folder, configuration)
                        ? own
                        : storage;
                need(listed, storage, false);
            }
        }
        return new Target(
                location(),
                columnsFor(values),
                values,
                table.partitionColumns()
                        .subList(values.size(), table.partitionColumns().size()),
                OutputFormat.of(table.columns(), storage.format(), storage.properties(), settings, configuration),
                layout,
                existing,
                folder);
    }

    String folderOf(List<Literal> values, PartitionList.@Nullable Listed listed) {
        return listed != null
                ? FileSystems.qualify(listed.partition().location(), configuration)
                : PartitionNames.usualFolder(location(), PartitionNames.of(table, values));
    }

    /** What a partition needs if it gets files of this format with the table's columns. Refuses to make its other files unreadable. */
    Written.Need need(PartitionList.Listed listed, Storage written, boolean replaced) {
        Partition partition = listed.partition();
        List<String> had = describe(partition.storage().columns());
        List<String> has = describe(table.columns());
        boolean sameSpelling = isSpeltLike(partition.storage(), written);
        if (sameSpelling && partition.hasTablesBuckets() && Collections.indexOfSubList(has, had) == 0) {
            return had.equals(has) ? Written.Need.NOTHING : Written.Need.COLUMNS;
        }
        if (isSpeltLike(table.storage(), written)
                && (replaced || !TableDirectories.holdsFiles(partition.location(), configuration))) {
            return Written.Need.STORAGE;
        }
        throw TenonException.usage(
                "The partition " + listed.name() + " of " + table.name() + " has files with "
                        + (!sameSpelling
                                ? "another format"
                                : partition.hasTablesBuckets() ? "other columns" : "other buckets")
                        + " than the table has now, so these cannot be added to them. Nothing was changed. Write it anew with INSERT OVERWRITE first.");
    }

    private static List<String> describe(List<Field> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    /** A writer has more properties than the table gave it, such as its codec. */
    static boolean isSpeltLike(Storage old, Storage written) {
        return old.format().equals(written.format())
                && (Formats.named(written.format()) instanceof SelfDescribingFormat
                        || (written.properties()
                                        .entrySet()
                                        .containsAll(old.properties().entrySet())
                                && Objects.equals(
                                        old.properties().get(Table.SERDE),
                                        written.properties().get(Table.SERDE))));
    }
}
