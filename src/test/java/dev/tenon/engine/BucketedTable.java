package dev.tenon.engine;

import static java.util.stream.Collectors.joining;

import dev.tenon.operator.sort.Sorter;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.Ordering;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A way to lay out a test table as Hive would, or nearly.
 *
 * @param column the position of the bucket column
 */
record BucketedTable(
        int column, int buckets, int version, Order order, boolean nullsLast, int filesPerBucket, Lie lie) {
    enum Order {
        NONE,
        ASC,
        DESC
    }

    enum Lie {
        NONE,
        /** Some rows are in the next bucket. */
        MISPLACED,
        UNSORTED
    }

    static BucketedTable honest(int column, int buckets, Order order) {
        return new BucketedTable(column, buckets, 2, order, false, 1, Lie.NONE);
    }

    /** Returns the table's definition. */
    String write(String name, Path folder, List<Field> fields, List<? extends List<?>> rows) {
        Type type = fields.get(column).type();
        Batch all = TestTables.toBatch(fields, rows);
        Layout layout =
                new Layout(version == 1 ? Layout.Hash.HIVE_1 : Layout.Hash.HIVE_2, List.of(column), buckets, List.of());
        int[] bucketOfRow = layout.bucketsOf(List.of(type), List.of(all.column(column)), buckets);
        int[] sorted = order == Order.NONE || lie == Lie.UNSORTED
                ? Rows.range(0, rows.size())
                : Sorter.order(new Ordering(List.of(new Ordering.Part(column, type, order == Order.ASC))).keysOf(all));
        Map<String, List<List<?>>> files = new TreeMap<>();
        Arrays.stream(sorted)
                .boxed()
                .sorted(Comparator.comparing(row -> all.column(column).isNull(row) == nullsLast))
                .forEach(row -> {
                    int bucket = (bucketOfRow[row] + (lie == Lie.MISPLACED && row % 5 == 3 ? 1 : 0)) % buckets;
                    int copy = row % filesPerBucket;
                    files.computeIfAbsent(
                                    "%06d_0%s".formatted(bucket, copy == 0 ? "" : "_copy_" + copy),
                                    unused -> new ArrayList<>())
                            .add(rows.get(row));
                });
        TestTables.writeFiles(folder, fields, files);
        String key = fields.get(column).name();
        return "CREATE EXTERNAL TABLE %s (%s) CLUSTERED BY (%s) %s INTO %d BUCKETS STORED AS ORC LOCATION '%s' TBLPROPERTIES ('bucketing_version'='%d');"
                .formatted(
                        name,
                        fields.stream()
                                .map(field -> field.name() + " " + field.type())
                                .collect(joining(", ")),
                        key,
                        order == Order.NONE ? "" : "SORTED BY (" + key + " " + order + ")",
                        buckets,
                        folder,
                        version);
    }
}
