package dev.tenon.operator.sort;

import dev.tenon.vector.Rows;
import dev.tenon.vector.key.SortKeys;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A stable sort of row numbers, a key column at a time. Each row's prefix and position are packed into one word and sorted as
 * primitives; only the rows that then tie are looked at again.
 */
public final class Sorter {
    private static final int INSERTION_SORT_ROWS = 12;
    /** Strings can be made to tie again and again. */
    private static final int MAX_DEPTH = 64;

    private static final int LEAST_DOMINATED_ROWS = 256;
    private static final int SAMPLES = 16;

    private final SortKeys keys;
    private final int[] order;

    private Sorter(SortKeys keys) {
        this.keys = keys;
        order = Rows.range(0, keys.size());
    }

    public static int[] order(SortKeys keys) {
        Sorter sorter = new Sorter(keys);
        if (!isSorted(keys)) {
            sorter.sort(0, keys.size(), 0, 0);
        }
        return sorter.order;
    }

    public static boolean isSorted(SortKeys keys) {
        for (int row = 1; row < keys.size(); row++) {
            if (keys.compare(row - 1, keys, row) > 0) {
                return false;
            }
        }
        return true;
    }

    /** Where each run of equal keys starts in {@code order}, and then where the last one ends. */
    public static int[] runStarts(SortKeys keys, int[] order) {
        int[] starts = new int[order.length + 1];
        int runs = 0;
        for (int index = 0; index < order.length; index++) {
            if (index == 0 || keys.compare(order[index - 1], keys, order[index]) != 0) {
                starts[runs++] = index;
            }
        }
        starts[runs] = order.length;
        return Arrays.copyOf(starts, runs + 1);
    }

    /** The rows from {@code from} to {@code to} tie on all the parts before {@code part}. */
    private void sort(int from, int to, int part, int depth) {
        if (to - from <= INSERTION_SORT_ROWS) {
            insertionSort(from, to, part);
            return;
        }
        int differing = part;
        while (differing < keys.parts() && allTie(from, to, differing)) {
            differing++;
        }
        if (differing == keys.parts()) {
            return;
        }
        if (depth < MAX_DEPTH && seemsDominated(from, to, differing)) {
            sortAround(order[from], from, to, differing, depth);
            return;
        }
        int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
        long[] packed =
                RadixSort.byHighBits(pack(keys.prefixes(differing, order, from, to), positionBits), positionBits);
        if (depth == MAX_DEPTH || packed[0] >>> positionBits == packed[packed.length - 1] >>> positionBits) {
            comparisonSort(from, to);
            return;
        }
        int[] before = Arrays.copyOfRange(order, from, to);
        int tieStart = 0;
        for (int index = 0; index < packed.length; index++) {
            order[from + index] = before[(int) (packed[index] & ((1L << positionBits) - 1))];
            if (index + 1 == packed.length || packed[index + 1] >>> positionBits != packed[index] >>> positionBits) {
                sort(from + tieStart, from + index + 1, differing, depth + 1);
                tieStart = index + 1;
            }
        }
    }

    /** Whether the first row ties with most of a few others, as it mostly does where one key is hot. */
    private boolean seemsDominated(int from, int to, int part) {
        if (to - from < LEAST_DOMINATED_ROWS) {
            return false;
        }
        int ties = 0;
        for (int sample = 1; sample <= SAMPLES; sample++) {
            int other = order[from + (to - from - 1) / SAMPLES * sample];
            ties += keys.compare(part, order[from], keys, other) == 0 ? 1 : 0;
        }
        return 4 * ties >= 3 * SAMPLES;
    }

    /** Moves the few rows that do not tie with the pivot to either side of those that do, which need no sorting by this part. */
    private void sortAround(int pivot, int from, int to, int part, int depth) {
        IntStream.Builder before = IntStream.builder();
        IntStream.Builder after = IntStream.builder();
        int ties = 0;
        for (int index = from; index < to; index++) {
            int row = order[index];
            int sign = keys.compare(part, row, keys, pivot);
            if (sign == 0) {
                order[from + ties++] = row;
            } else {
                (sign < 0 ? before : after).add(row);
            }
        }
        int[] earlier = before.build().toArray();
        int start = from + earlier.length;
        int end = start + ties;
        System.arraycopy(order, from, order, start, ties);
        System.arraycopy(earlier, 0, order, from, earlier.length);
        System.arraycopy(after.build().toArray(), 0, order, end, to - end);
        sort(from, start, part, depth + 1);
        sort(start, end, part + 1, depth + 1);
        sort(end, to, part, depth + 1);
    }

    /** Keeps as many leading bits of each prefix, less the least of them, as leave room for its position. */
    private static long[] pack(long[] prefixes, int positionBits) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (long prefix : prefixes) {
            least = Math.min(least, prefix);
            greatest = Math.max(greatest, prefix);
        }
        long range = greatest - least;
        int dropped = Math.max(0, positionBits + 1 - Long.numberOfLeadingZeros(range));
        for (int index = 0; index < prefixes.length; index++) {
            prefixes[index] = (((prefixes[index] - least) >>> dropped) << positionBits) | index;
        }
        return prefixes;
    }

    private boolean allTie(int from, int to, int part) {
        for (int index = from + 1; index < to; index++) {
            if (keys.compare(part, order[from], keys, order[index]) != 0) {
                return false;
            }
        }
        return true;
    }

    private void insertionSort(int from, int to, int part) {
        for (int index = from + 1; index < to; index++) {
            int row = order[index];
            int place = index;
            for (; place > from && follows(order[place - 1], row, part); place--) {
                order[place] = order[place - 1];
            }
            order[place] = row;
        }
    }

    private boolean follows(int row, int other, int firstPart) {
        int sign = 0;
        for (int part = firstPart; sign == 0 && part < keys.parts(); part++) {
            sign = keys.compare(part, row, keys, other);
        }
        return sign > 0;
    }

    private void comparisonSort(int from, int to) {
        int[] sorted = Arrays.stream(order, from, to)
                .boxed()
                .sorted((row, other) -> keys.compare(row, keys, other))
                .mapToInt(Integer::intValue)
                .toArray();
        System.arraycopy(sorted, 0, order, from, sorted.length);
    }
}
