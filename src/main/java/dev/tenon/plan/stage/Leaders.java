package dev.tenon.plan.stage;

import dev.tenon.function.define.WindowFunction;
import dev.tenon.vector.key.Ordering;

/**
 * The rows of each partition of a window whose rank is at most {@code count}.
 *
 * @param ordering by the partition's columns, which are the first {@code partitionKeys}, and then by the rank's sort keys
 */
public record Leaders(Ordering ordering, int partitionKeys, WindowFunction.Kind rank, long count) {}
