package dev.tenon.operator.skew;

import dev.tenon.common.Units;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.Arrays;
import java.util.List;

/** The distinct values of a column while they are few, and from then on their range. */
final class ValueSketch {
    private static final int MAX_VALUES = 4096;
    private static final long MAX_BYTES = 256 * Units.KB;

    private final Ordering ordering;
    private Vector sorted;
    private boolean complete = true;

    ValueSketch(Type type) {
        ordering = new Ordering(List.of(new Ordering.Part(0, type, true)));
        sorted = Vectors.allNull(type, 0);
    }

    /** {@code all} is false for the two ends of a range. */
    void add(Vector values, boolean all) {
        boolean[] nulls = values.nulls();
        Batch present = new Batch(values.size(), List.of(values));
        present = nulls == null ? present : present.select(Rows.where(nulls, false));
        complete &= all;
        Vector candidates = (complete ? present : ends(present)).column(0).compact();
        Batch both =
                new Batch(sorted.size() + candidates.size(), List.of(Vectors.concatenate(List.of(sorted, candidates))));
        Batch distinct = distinct(both);
        complete &= distinct.size() <= MAX_VALUES && distinct.logicalBytes() <= MAX_BYTES;
        sorted = (complete ? distinct : ends(distinct)).column(0).compact();
    }

    private Batch distinct(Batch batch) {
        SortKeys keys = ordering.keysOf(batch);
        int[] order = Sorter.order(keys);
        int[] starts = Sorter.runStarts(keys, order);
        int[] firsts = Arrays.stream(starts, 0, starts.length - 1)
                .map(start -> order[start])
                .toArray();
        return batch.gather(firsts, 0, firsts.length);
    }

    private Batch ends(Batch batch) {
        SortKeys keys = ordering.keysOf(batch);
        int least = 0;
        int greatest = 0;
        for (int row = 1; row < batch.size(); row++) {
            least = keys.compare(row, keys, least) < 0 ? row : least;
            greatest = keys.compare(row, keys, greatest) > 0 ? row : greatest;
        }
        return batch.gather(new int[] {least, greatest}, 0, batch.size() == 0 ? 0 : 2);
    }

    KeyProfile.KeyValues values() {
        return new KeyProfile.KeyValues(sorted, complete);
    }
}
