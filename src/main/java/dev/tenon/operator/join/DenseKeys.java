package dev.tenon.operator.join;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.Keys;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An index for one integer key whose values lie close together, as ids and dates do. It has a bit for each value in
 * their range, and a key's number is the count of set bits before its own. Nothing is hashed and nothing collides,
 * and 200,000 consecutive ids take 50 KB where their hash table takes 6 MB.
 *
 * <pre>
 *   keys    12 10 15 12      bits      1 0 1 0 0 1   (10 to 15)
 *                            numbers   0   1     2
 *                            order     1 | 0 3 | 2
 * </pre>
 */
final class DenseKeys implements KeyIndex {
    private static final int VALUES_PER_GROUP = Integer.SIZE;

    /** With this many, the bits take as much memory as the slots of a hash table. */
    private static final int MOST_GROUPS_PER_ROW = 4;

    private final long least;

    /** For each 32 values, the count of keys before them in the high half, and their bits in the low half. */
    private final long[] groups;

    /** Where the run of each number starts, and where the last one ends. Absent if every run is one row. */
    private int @Nullable [] starts;

    private int @Nullable [] order;
    private final int distinct;

    /** Whether no value is missing between the least key and the greatest, so that the bits need not be read. */
    private final boolean gapless;

    private int longestRun;

    static @Nullable DenseKeys tryToIndex(Keys keys) {
        if (!keys.isOneWord()) {
            return null;
        }
        long[] words = ((LongVector) keys.column(0)).values();
        boolean[] unmatchable = keys.unmatchable();
        int[] rows = unmatchable == null ? null : Rows.where(unmatchable, false);
        long[] present = rows == null ? words : Rows.gather(words, rows, 0, rows.length);
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (long word : present) {
            least = Math.min(least, word);
            greatest = Math.max(greatest, word);
        }
        // A copy of the words takes as much memory as one group for each.
        long mostGroups = (long) (MOST_GROUPS_PER_ROW - (rows == null ? 0 : 1)) * present.length;
        return Long.divideUnsigned(greatest - least, VALUES_PER_GROUP) < mostGroups
                ? new DenseKeys(present, rows, least, greatest - least)
                : null;
    }

    /** {@code rows} has the row of each word, unless that is its place. */
    private DenseKeys(long[] words, int @Nullable [] rows, long least, long greatestOffset) {
        this.least = least;
        // One more, which stays empty and stands for every value outside the range.
        groups = new long[(int) (greatestOffset / VALUES_PER_GROUP) + 2];
        boolean ascending = setBits(words);
        distinct = countBits();
        gapless = distinct == greatestOffset + 1;
        if (ascending && rows == null) {
            longestRun = 1;
        } else {
            orderRuns(words, rows);
        }
    }

    /** Returns whether each key is greater than the one before it. */
    private boolean setBits(long[] words) {
        boolean ascending = true;
        long previous = -1;
        for (long word : words) {
            long offset = word - least;
            groups[(int) (offset >>> 5)] |= 1L << (offset & (VALUES_PER_GROUP - 1));
            ascending &= offset > previous;
            previous = offset;
        }
        return ascending;
    }

    private int countBits() {
        int count = 0;
        for (int group = 0; group < groups.length - 1; group++) {
            int own = Long.bitCount(groups[group]);
            groups[group] |= (long) count << Integer.SIZE;
            count += own;
        }
        return count;
    }

    /** A counting sort, which fills each run backwards from its end. */
    private void orderRuns(long[] words, int @Nullable [] rows) {
        int[] bounds = new int[distinct + 1];
        for (long word : words) {
            bounds[Slices.start(numberOf(word))]++;
        }
        for (int number = 0, end = 0; number <= distinct; number++) {
            longestRun = Math.max(longestRun, bounds[number]);
            end += bounds[number];
            bounds[number] = end;
        }
        int[] ordered = new int[words.length];
        for (int index = words.length - 1; index >= 0; index--) {
            ordered[--bounds[Slices.start(numberOf(words[index]))]] = rows == null ? index : rows[index];
        }
        order = ordered;
        starts = longestRun > 1 ? bounds : null;
    }

    /** A slice of length 1 that starts at the key's number, or the empty slice. */
    private long numberOf(long word) {
        long offset = word - least;
        long group = groups[(int) Math.min(offset >>> 5, groups.length - 1)];
        // Shifts of an int go by the low five bits of their distance.
        int present = ((int) group >>> (int) offset) & 1;
        int before = (int) (group >>> Integer.SIZE) + Integer.bitCount((int) group & ((1 << (int) offset) - 1));
        return Slices.of(before & -present, present);
    }

    @Override
    public long[] find(Keys probe) {
        long[] words = ((LongVector) probe.column(0)).values();
        long[] runs = gapless ? offsetsOf(words) : numbersOf(words);
        boolean[] unmatchable = probe.unmatchable();
        if (unmatchable != null) {
            for (int row : Rows.where(unmatchable, true)) {
                runs[row] = Slices.EMPTY;
            }
        }
        if (starts != null) {
            widen(runs, starts);
        }
        return runs;
    }

    private long[] numbersOf(long[] words) {
        long[] numbers = new long[words.length];
        for (int row = 0; row < words.length; row++) {
            numbers[row] = numberOf(words[row]);
        }
        return numbers;
    }

    /** The same as {@link #numbersOf} where there is no gap, by arithmetic alone. */
    private long[] offsetsOf(long[] words) {
        long[] numbers = new long[words.length];
        long last = distinct - 1L;
        for (int row = 0; row < words.length; row++) {
            long offset = words[row] - least;
            long outside = (offset | (last - offset)) >> (Long.SIZE - 1);
            numbers[row] = ((offset << Integer.SIZE) | 1) & ~outside;
        }
        return numbers;
    }

    /** An absent key has the number 0, whose run starts at 0, and the length 0, so it stays the empty slice. */
    private static void widen(long[] runs, int[] starts) {
        for (int row = 0; row < runs.length; row++) {
            int number = Slices.start(runs[row]);
            runs[row] = Slices.of(starts[number], starts[number + Slices.length(runs[row])] - starts[number]);
        }
    }

    @Override
    public int @Nullable [] order() {
        return order;
    }

    @Override
    public int longestRun() {
        return longestRun;
    }

    @Override
    public void forEachRun(LongConsumer visitor) {
        for (int number = 0; number < distinct; number++) {
            visitor.accept(
                    starts == null
                            ? Slices.of(number, 1)
                            : Slices.of(starts[number], starts[number + 1] - starts[number]));
        }
    }
}
