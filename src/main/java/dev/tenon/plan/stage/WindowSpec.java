package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import java.util.List;
import java.util.Optional;

/**
 * What a window computes. Its output is its input's columns, and then one for each call.
 *
 * @param number windows count from 1, in the order in which they run
 * @param ordering by the partition's columns, which are the first {@code partitionKeys}, and then by the window's sort keys
 */
public record WindowSpec(int number, List<Column> input, Ordering ordering, int partitionKeys, List<WindowCall> calls) {
    public KeyFormat partitionKey() {
        return new KeyFormat(ordering.key().parts().subList(0, partitionKeys));
    }

    public List<Column> partitionColumns() {
        return sortColumns().subList(0, partitionKeys);
    }

    public List<Column> sortColumns() {
        return ordering.parts().stream().map(part -> input.get(part.position())).toList();
    }

    /** The first call for whose sake each partition stays in one task. */
    public Optional<WindowCall> uncuttable() {
        return calls.stream().filter(WindowCall::needsWholePartition).findFirst();
    }
}
