package dev.tenon.plan.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.plan.Destination;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which rows of an insert share a file: those with the same partition values and bucket. On their way, batches hold the
 * table's columns, the partition columns, and last the bucket.
 *
 * @param types of the table's columns and the partition columns
 * @param queryOrder what the query sorts by. The table's own order comes first
 */
public record FileGroups(Destination destination, List<Type> types, List<Ordering.Part> queryOrder) {
    public int dataColumns() {
        return types.size() - destination.partitionColumns();
    }

    public int bucketColumn() {
        return types.size();
    }

    public int buckets() {
        return destination.layout() == null ? 1 : destination.layout().buckets();
    }

    /** Appends the bucket of each row. */
    public Batch withBuckets(Batch batch) {
        Layout layout = destination.layout();
        long[] buckets = new long[batch.size()];
        if (layout != null) {
            int[] numbers = layout.bucketsOf(
                    layout.columns().stream().map(types::get).toList(),
                    layout.columns().stream().map(batch::column).toList(),
                    layout.buckets());
            Arrays.setAll(buckets, row -> numbers[row]);
        }
        List<Vector> columns = new ArrayList<>(batch.columns());
        for (int position = dataColumns(); position < types.size(); position++) {
            if (columns.get(position) instanceof BytesVector texts) {
                columns.set(
                        position,
                        asFolderNames(
                                texts, destination.target().partitionColumns().get(position - dataColumns())));
            }
        }
        columns.add(new LongVector(buckets, null));
        return new Batch(batch.size(), columns);
    }

    /** The empty text and the name of the default partition share its folder with NULL, and so must share its files. */
    private static Vector asFolderNames(BytesVector texts, Field column) {
        byte[] name = column.nullName().getBytes(UTF_8);
        boolean[] unnamed = new boolean[texts.size()];
        for (int row = 0; row < unnamed.length; row++) {
            unnamed[row] = texts.length(row) == 0
                    || (texts.length(row) == name.length && Arrays.equals(texts.bytesAt(row), name));
        }
        return texts.withNulls(Nulls.either(texts.nulls(), Nulls.ifAny(unnamed)));
    }

    /** The partition columns alone. */
    public KeyFormat partitionKey() {
        return new KeyFormat(IntStream.range(dataColumns(), types.size())
                .mapToObj(position -> new KeyFormat.Part(position, types.get(position), true))
                .toList());
    }

    public Ordering byGroup() {
        Stream<Ordering.Part> bucket = Stream.of(new Ordering.Part(bucketColumn(), Type.INT, true));
        return new Ordering(Stream.concat(Ordering.ascending(partitionKey()).parts().stream(), bucket)
                .toList());
    }

    /** By group, and within each as the table is sorted. */
    public Ordering writingOrder() {
        List<Layout.SortKey> order =
                destination.layout() == null ? List.of() : destination.layout().order();
        Stream<Ordering.Part> sorted = order.stream()
                .map(key -> new Ordering.Part(key.position(), types.get(key.position()), key.ascending()));
        return new Ordering(Stream.of(byGroup().parts().stream(), sorted, queryOrder.stream())
                .flatMap(parts -> parts)
                .toList());
    }
}
