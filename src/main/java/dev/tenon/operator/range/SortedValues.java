package dev.tenon.operator.range;

import dev.tenon.operator.sort.Sorter;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.List;

/** Values of one type in order, none of them NULL, among which others can be placed. */
final class SortedValues {
    private final Ordering ordering;
    private final SortKeys sorted;

    SortedValues(Type type, Vector values) {
        ordering = new Ordering(List.of(new Ordering.Part(0, type, true)));
        sorted = keysOf(values);
    }

    /** Those that are not NULL, in order. */
    static Vector sort(Type type, Vector values) {
        boolean[] nulls = values.nulls();
        Batch all = new Batch(values.size(), List.of(values));
        Batch present = nulls == null ? all : all.select(Rows.where(nulls, false));
        int[] order = Sorter.order(new Ordering(List.of(new Ordering.Part(0, type, true))).keysOf(present));
        return present.column(0).gather(order, 0, order.length);
    }

    private SortKeys keysOf(Vector values) {
        return ordering.keysOf(new Batch(values.size(), List.of(values)));
    }

    /** Twice the number of lesser values, plus one if there is an equal one. That orders any value exactly against these. */
    long[] places(Vector values) {
        SortKeys keys = keysOf(values);
        long[] places = new long[values.size()];
        for (int row = 0; row < places.length; row++) {
            int low = 0;
            for (int high = sorted.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (sorted.compare(0, middle, keys, row) < 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            places[row] = 2L * low + (low < sorted.size() && sorted.compare(0, low, keys, row) == 0 ? 1 : 0);
        }
        return places;
    }
}
