package dev.tenon.operator.skew;

import dev.tenon.common.Units;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The distinct values of a column while they are few, and from then on their range. */
final class ValueSketch {
    private static final int MAX_VALUES = 4096;
    private static final long MAX_BYTES = 256 * Units.KB;

    /** A table of values takes several times their size. */
    private static final long MAX_TABLE_BYTES = 16 * MAX_BYTES;

    private final Ordering ordering;
    /** The values while they are few. */
    private @Nullable GroupTable distinct;
    /** From then on the least and the greatest. */
    private Vector ends;

    ValueSketch(Type type) {
        ordering = new Ordering(List.of(new Ordering.Part(0, type, true)));
        distinct = new GroupTable(KeyFormat.leading(List.of(type)));
        ends = Vectors.allNull(type, 0);
    }

    /** {@code all} is false for the two ends of a range. */
    void add(Vector values, boolean all) {
        boolean[] nulls = values.nulls();
        Batch present = batchOf(values);
        present = nulls == null ? present : present.select(Rows.where(nulls, false));
        if (distinct == null) {
            widenTo(present);
            return;
        }
        distinct.groupsOf(present);
        if (!all || distinct.size() > MAX_VALUES || distinct.bytes() > MAX_TABLE_BYTES) {
            widenTo(contentsOf(distinct));
            distinct = null;
        }
    }

    private void widenTo(Batch values) {
        ends = ends(batchOf(
                        Vectors.concatenate(List.of(ends, ends(values).column(0).compact()))))
                .column(0)
                .compact();
    }

    private Batch contentsOf(GroupTable table) {
        return table.size() == 0
                ? batchOf(ends)
                : new Batch(table.size(), table.keys(0, table.size()).toList());
    }

    private static Batch batchOf(Vector values) {
        return new Batch(values.size(), List.of(values));
    }

    private Batch ends(Batch batch) {
        if (batch.size() > 0 && batch.column(0) instanceof LongVector words) {
            return batchOf(endsOfWords(words.values()));
        }
        SortKeys keys = ordering.keysOf(batch);
        int least = 0;
        int greatest = 0;
        for (int row = 1; row < batch.size(); row++) {
            least = keys.compare(row, keys, least) < 0 ? row : least;
            greatest = keys.compare(row, keys, greatest) > 0 ? row : greatest;
        }
        return batch.gather(new int[] {least, greatest}, 0, batch.size() == 0 ? 0 : 2);
    }

    /** Most keys are words, and every row of a broadcast comes through here. No sketch is of floating-point numbers. */
    private static Vector endsOfWords(long[] words) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (long word : words) {
            least = Math.min(least, word);
            greatest = Math.max(greatest, word);
        }
        return new LongVector(new long[] {least, greatest}, null);
    }

    KeyProfile.KeyValues values() {
        if (distinct == null) {
            return new KeyProfile.KeyValues(ends, false);
        }
        Batch all = contentsOf(distinct);
        boolean complete = all.logicalBytes() <= MAX_BYTES;
        Batch kept = complete ? all.gather(Sorter.order(ordering.keysOf(all)), 0, all.size()) : ends(all);
        return new KeyProfile.KeyValues(kept.column(0).compact(), complete);
    }
}
