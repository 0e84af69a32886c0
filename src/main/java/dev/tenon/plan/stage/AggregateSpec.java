package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.KeyFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregation computes. Batches hold the keys, and then each aggregation's arguments on the way in, its state in the
 * shuffle and on disk, and its output at the end.
 *
 * @param grandTotal the keys of a group that exists even if there are no rows
 */
public record AggregateSpec(
        List<Column> keys,
        List<Aggregation> aggregations,
        @Nullable List<Literal> grandTotal) {
    public KeyFormat keyFormat() {
        return KeyFormat.leading(Expressions.types(keys));
    }

    public List<Column> columns() {
        return Stream.concat(keys.stream(), aggregations.stream().map(Aggregation::output))
                .toList();
    }

    /** A row that makes the grand total's group and adds nothing to it, if that group belongs to this partition. */
    public Optional<Batch> grandTotalIn(int partition, int partitions) {
        return Optional.ofNullable(grandTotal)
                .map(values -> new Batch(
                        1,
                        Stream.concat(
                                        values.stream().map(value -> Values.toRow(value.type(), value.value())),
                                        aggregations.stream()
                                                .map(aggregation -> Vectors.allNull(
                                                        aggregation.call().stateType(), 1)))
                                .toList()))
                .filter(row -> Hashing.partition(keyFormat().keysOf(row).hashes()[0], partitions) == partition);
    }
}
