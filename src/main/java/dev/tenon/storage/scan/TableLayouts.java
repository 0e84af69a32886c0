package dev.tenon.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.layout.BucketNames;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Works out a table's layout from its definition, the names of its files and their stamps. */
public final class TableLayouts {
    private static final String VERSION = "bucketing_version";
    /** Hive's metastore gives every table this property, so a definition that has it was printed by Hive. */
    private static final String DDL_TIME = "transient_lastDdlTime";

    private static final String SPARK = "spark.sql.sources.schema.";
    private static final int SAMPLE_FILES = 8;
    private static final int SAMPLE_ROWS = 256;

    private TableLayouts() {}

    /** Without a version it says Hive's second, which new tables have. */
    static @Nullable Layout declared(Table table) {
        List<String> names = table.columns().stream().map(Field::name).toList();
        Table.Bucketing bucketing = table.bucketing() != null ? table.bucketing() : sparkBucketing(table.properties());
        if (bucketing == null) {
            return null;
        }
        List<Integer> columns = bucketing.columns().stream().map(names::indexOf).toList();
        List<Layout.SortKey> order = bucketing.order().stream()
                .map(sort -> new Layout.SortKey(names.indexOf(sort.name()), sort.ascending()))
                .takeWhile(key -> key.position() >= 0
                        && !Transactions.areFull(table.properties())
                        && !table.columns().get(key.position()).type().isNested())
                .toList();
        Layout.Hash hash = table.bucketing() == null
                ? Layout.Hash.SPARK
                : table.properties().getOrDefault(VERSION, "2").strip().equals("2")
                        ? Layout.Hash.HIVE_2
                        : Layout.Hash.HIVE_1;
        return columns.contains(-1) ? null : new Layout(hash, columns, bucketing.buckets(), order);
    }

    private static Table.@Nullable Bucketing sparkBucketing(Map<String, String> properties) {
        String buckets = properties.getOrDefault(SPARK + "numBuckets", "");
        List<String> columns = numbered(properties, SPARK + "bucketCol.");
        List<Table.SortColumn> order = numbered(properties, SPARK + "sortCol.").stream()
                .map(name -> new Table.SortColumn(name, true))
                .toList();
        return columns.isEmpty() || !buckets.matches("[1-9]\\d{0,8}")
                ? null
                : new Table.Bucketing(columns, order, Integer.parseInt(buckets));
    }

    private static List<String> numbered(Map<String, String> properties, String prefix) {
        return IntStream.iterate(0, index -> properties.containsKey(prefix + index), index -> index + 1)
                .mapToObj(
                        index -> requireNonNull(properties.get(prefix + index)).toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Gives a discovered table the buckets that all its files are stamped with, if they agree. */
    static Table withStamped(Table table, Collection<Footer> footers) {
        Footer first = footers.iterator().next();
        LayoutStamp stamp = first.stamp();
        if (stamp == null
                || !footers.stream()
                        .allMatch(footer -> footer.fields().equals(table.columns())
                                && footer.stamp() != null
                                && footer.stamp().layout().equals(stamp.layout()))) {
            return table;
        }
        Layout layout = stamp.layout();
        Table.Bucketing bucketing = new Table.Bucketing(
                layout.columns().stream()
                        .map(position -> table.columns().get(position).name())
                        .toList(),
                layout.order().stream()
                        .map(key -> new Table.SortColumn(
                                table.columns().get(key.position()).name(), key.ascending()))
                        .toList(),
                layout.buckets());
        Map<String, String> properties = new HashMap<>(table.properties());
        if (layout.hash() == Layout.Hash.SPARK) {
            properties.put(SPARK + "numBuckets", String.valueOf(layout.buckets()));
            bucketing
                    .columns()
                    .forEach(name -> properties.put(
                            SPARK + "bucketCol." + bucketing.columns().indexOf(name), name));
            bucketing
                    .order()
                    .forEach(sort -> properties.put(
                            SPARK + "sortCol." + bucketing.order().indexOf(sort), sort.name()));
        } else {
            properties.put(VERSION, layout.hash() == Layout.Hash.HIVE_1 ? "1" : "2");
        }
        return new Table(
                table.name(),
                table.location(),
                table.format(),
                table.columns(),
                table.partitionColumns(),
                properties,
                layout.hash() == Layout.Hash.SPARK ? null : bucketing,
                null);
    }

    /** Numbers the chunks by bucket. {@code stamps} are by path, for the files that have one and the table's columns. */
    static TableFiles place(
            Table table,
            List<Chunk> chunks,
            List<Long> columnBytes,
            Map<String, LayoutStamp> stamps,
            Configuration configuration)
            throws IOException {
        Layout declared = declared(table);
        if (declared == null) {
            return new TableFiles(chunks, columnBytes);
        }
        List<Chunk> placed = chunks.stream()
                .map(chunk -> chunk.inBucket(BucketNames.bucketOf(declared.hash(), chunk.path())))
                .toList();
        Optional<String> objection = uncovered(table, declared)
                .or(() -> placed.stream()
                        .filter(chunk -> chunk.bucket() == BucketNames.NONE || chunk.bucket() >= declared.buckets())
                        .findFirst()
                        .map(chunk -> chunk.path() + " is not named as one of the "
                                + Units.count(declared.buckets(), "bucket") + " of " + table.name()))
                .or(() -> inTwoPartitions(chunks));
        if (objection.isPresent()) {
            return new TableFiles(chunks, columnBytes, null, false, objection.get(), Map.of());
        }
        Layout layout = lacksVersion(table)
                ? versionOfFiles(table, declared, placed, stamps, configuration).orElse(declared)
                : declared;
        return new TableFiles(placed, columnBytes, layout, confirm(stamps, placed, layout), "", Map.of());
    }

    private static Optional<String> uncovered(Table table, Layout layout) {
        return layout.columns().stream()
                .map(table.columns()::get)
                .filter(column -> !layout.hash().covers(column.type()))
                .findFirst()
                .map(column ->
                        table.name() + " is bucketed by a " + column.type() + ", whose hash Tenon does not have");
    }

    /** A bucket join takes the chunks of one path for one file. */
    private static Optional<String> inTwoPartitions(List<Chunk> chunks) {
        return IntStream.range(1, chunks.size())
                .filter(index ->
                        chunks.get(index).path().equals(chunks.get(index - 1).path())
                                && !chunks.get(index)
                                        .partitionValues()
                                        .equals(chunks.get(index - 1).partitionValues()))
                .mapToObj(index -> chunks.get(index).path() + " belongs to two partitions")
                .findFirst();
    }

    private static boolean lacksVersion(Table table) {
        return table.bucketing() != null && !table.properties().containsKey(VERSION);
    }

    /** Hive reads a missing version as 1, but a definition written by hand would have got 2. So the files decide, if they can. */
    private static Optional<Layout> versionOfFiles(
            Table table,
            Layout declared,
            List<Chunk> chunks,
            Map<String, LayoutStamp> stamps,
            Configuration configuration)
            throws IOException {
        List<Layout> versions = List.of(declared.withHash(Layout.Hash.HIVE_2), declared.withHash(Layout.Hash.HIVE_1));
        List<Type> types = declared.columns().stream()
                .map(position -> table.columns().get(position).type())
                .toList();
        TableScan keys = new TableScan(table, declared.columns(), Literal.TRUE);
        for (Chunk chunk : chunks.subList(0, Math.min(SAMPLE_FILES, chunks.size()))) {
            try (TableReader reader = new TableReader(keys, List.of(chunk), SAMPLE_ROWS, configuration)) {
                Batch sample = reader.next();
                List<Layout> fitting = versions.stream()
                        .filter(layout -> sample != null
                                && Arrays.stream(layout.bucketsOf(types, sample.columns(), layout.buckets()))
                                        .allMatch(bucket -> bucket == chunk.bucket()))
                        .toList();
                if (fitting.size() == 1) {
                    return Optional.of(fitting.get(0));
                }
            }
        }
        return versions.stream()
                .filter(layout -> confirm(stamps, chunks, layout))
                .findFirst();
    }

    private static boolean confirm(Map<String, LayoutStamp> stamps, List<Chunk> chunks, Layout layout) {
        return !chunks.isEmpty()
                && chunks.stream()
                        .allMatch(chunk -> new LayoutStamp(layout, chunk.bucket()).equals(stamps.get(chunk.path())));
    }

    /** The layout that new rows of a table must get. */
    public static @Nullable Layout forWriting(Table table, Tables tables, Configuration configuration) {
        Layout declared = declared(table);
        if (declared == null) {
            return null;
        }
        uncovered(table, declared).ifPresent(objection -> {
            throw TenonException.usage("Cannot write buckets: " + objection + ". Bucket by another column.");
        });
        // Hive trusts its metastore's version, and loses the rows that lie where the other one puts them.
        return lacksVersion(table) && declared.buckets() > 1
                ? versionInUse(table, declared, tables, configuration)
                        .or(() -> versionOfOrigin(table, configuration).map(declared::withHash))
                        .orElseThrow(() -> TenonException.usage("Cannot write buckets: neither the definition of "
                                + table.name() + " nor the files in " + table.location()
                                + " tell which of Hive's two hashes it uses. Add TBLPROPERTIES ('" + VERSION
                                + "'='2') for a new table, or '1' if Hive's SHOW CREATE TABLE gives it no version."))
                : declared;
    }

    private static Optional<Layout> versionInUse(
            Table table, Layout declared, Tables tables, Configuration configuration) {
        if (!TableDirectories.exists(table.location(), configuration)) {
            return Optional.empty();
        }
        TableFiles files = tables.list(table, Literal.TRUE, configuration);
        if (files.layout() == null || files.layoutIsProven()) {
            return Optional.ofNullable(files.layout());
        }
        try {
            return versionOfFiles(table, declared, files.chunks(), Map.of(), configuration);
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }

    private static Optional<Layout.Hash> versionOfOrigin(Table table, Configuration configuration) {
        if (table.properties().containsKey(DDL_TIME)) {
            return Optional.of(Layout.Hash.HIVE_1);
        }
        // A table that Hive knows has a directory, and not one that Tenon has marked.
        return !TableDirectories.exists(table.location(), configuration)
                        || TableDirectories.isManaged(table.location(), configuration)
                ? Optional.of(Layout.Hash.HIVE_2)
                : Optional.empty();
    }

    /** The table as it is being defined. If it has no directory yet it is {@link #asNew new}, which its files may never show. */
    public static Table asDefined(Table table, Configuration configuration) {
        return lacksVersion(table)
                        && !table.properties().containsKey(DDL_TIME)
                        && !TableDirectories.exists(table.location(), configuration)
                ? asNew(table)
                : table;
    }

    /** Gives a bucketed table the version that Hive gives a new one, unless it names its own. */
    public static Table asNew(Table table) {
        return lacksVersion(table) ? table.with(VERSION, "2") : table;
    }
}
