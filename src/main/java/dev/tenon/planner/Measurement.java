package dev.tenon.planner;

import dev.tenon.plan.Size;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a finished stage turned out to hold.
 *
 * @param rowsPerKey how many rows share the key of a typical row
 * @param keyValues those of each key column that can filter the other side, by the column's place in the key
 * @param sample of the sort columns, if the rows are to be sorted and there are any
 * @param partitions their sizes, if it is a shuffle
 */
public record Measurement(
        Size size,
        double rowsPerKey,
        Map<Integer, KeyProfile.KeyValues> keyValues,
        @Nullable Batch sample,
        List<Size> partitions) {}
