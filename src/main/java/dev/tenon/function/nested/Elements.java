package dev.tenon.function.nested;

import dev.tenon.expression.Input;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.SortKeys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Works on the elements of a batch's lists all at once. */
final class Elements {
    interface Test {
        boolean keeps(int row, int element);
    }

    private Elements() {}

    /** Lists that each have their own elements, end to end, and none where they are NULL. The methods here need those. */
    static ListVector packed(Vector stored) {
        ListVector lists = (ListVector) stored;
        long[] slices = Words.compute(lists.size(), lists.nulls(), row -> lists.slices()[row])
                .values();
        return new ListVector(lists.elements(), slices, lists.nulls()).packed();
    }

    static ListVector filter(ListVector lists, Test test) {
        int[] kept = new int[lists.elements().size()];
        long[] slices = new long[lists.size()];
        int count = 0;
        for (int row = 0; row < slices.length; row++) {
            int first = count;
            for (int element = lists.start(row); element < lists.start(row) + lists.length(row); element++) {
                if (test.keeps(row, element)) {
                    kept[count++] = element;
                }
            }
            slices[row] = Slices.of(first, count - first);
        }
        return new ListVector(lists.elements().gather(kept, 0, count), slices, lists.nulls());
    }

    /** Gives elements the same number exactly when they are equal and in the same row. NULL equals NULL. */
    static final class Numbering {
        private final GroupTable table;

        Numbering(Type element) {
            table = new GroupTable(KeyFormat.leading(List.of(Type.INT, element)));
        }

        /** {@code values} has one for each element of the lists. */
        int[] of(ListVector lists, Vector values) {
            long[] rows = new long[values.size()];
            for (int row = 0; row < lists.size(); row++) {
                Arrays.fill(rows, lists.start(row), lists.start(row) + lists.length(row), row);
            }
            return table.groupsOf(new Batch(rows.length, List.of(new LongVector(rows, null), values)));
        }

        int size() {
            return table.size();
        }
    }

    /** A key keeps the place of its first entry, and gets the value of its last. */
    static ListVector withDistinctKeys(Type map, ListVector maps) {
        Numbering numbering = new Numbering(map.children().get(0).type());
        int[] numbers = numbering.of(maps, NestedFunctions.member(maps.elements(), 0));
        if (numbering.size() == numbers.length) {
            return maps;
        }
        int[] last = new int[numbering.size()];
        for (int entry = 0; entry < numbers.length; entry++) {
            last[numbers[entry]] = entry;
        }
        Vector latest = maps.elements().gather(Input.pick(last, numbers), 0, numbers.length);
        return firstOfEach(new ListVector(latest, maps.slices(), maps.nulls()), numbers, new boolean[last.length]);
    }

    /** Keeps the first element with each number, but none with a number that is marked as done. */
    static ListVector firstOfEach(ListVector lists, int[] numbers, boolean[] done) {
        return filter(lists, (row, element) -> {
            boolean first = !done[numbers[element]];
            done[numbers[element]] = true;
            return first;
        });
    }

    /** {@code keys} has a row for each element. Those that tie keep their order. */
    static ListVector sorted(ListVector lists, SortKeys keys) {
        int[] order = Rows.range(0, lists.elements().size());
        for (int row = 0; row < lists.size(); row++) {
            int[] own = IntStream.range(lists.start(row), lists.start(row) + lists.length(row))
                    .boxed()
                    .sorted((one, other) -> keys.compare(one, keys, other))
                    .mapToInt(Integer::intValue)
                    .toArray();
            System.arraycopy(own, 0, order, lists.start(row), own.length);
        }
        return new ListVector(lists.elements().gather(order, 0, order.length), lists.slices(), lists.nulls());
    }
}
