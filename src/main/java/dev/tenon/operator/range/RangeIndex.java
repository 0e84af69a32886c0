package dev.tenon.operator.range;

import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Inequality;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds, within the run of one key, the rows that meet two inequalities. Each says that the row's word is at most the probe's.
 *
 * <p>A run is sorted by its first words, so a binary search leaves a prefix of it. The second words are then walked backwards, for as
 * long as any earlier one could do, and past whole blocks whose least is too great. For a point among intervals that are
 * sorted by their starts, that is just those which contain it, even if a few of them span everything.
 *
 * <pre>
 *   from    1   2   4   6 | 9        The point 7 leaves the first four. Their ends are walked
 *   to     20   3   5   8 | 11       from the right: 8 matches, 5 and 3 are skipped, 20 matches.
 * </pre>
 */
public final class RangeIndex {
    /** The most that it takes while it is built. */
    public static final int BYTES_PER_ROW = 56;

    private static final int BLOCK_BITS = 4;
    private static final int SAMPLES = 64;

    /** For each probe row, the prefix of its run, as {@link Slices}, and its second word. */
    public record Search(long[] runs, long[] ceilings) {}

    private final Side probeSide;
    private final List<RangeWords> words = new ArrayList<>();
    private final int[] order;
    /** These three are by position. */
    private final long[] first;

    private final long[] second;
    private final long[] leastInRunSoFar;
    /** The least second word of each 16 positions, of each 256, and so on. */
    private final long[][] leastInBlock;

    /**
     * Indexes some rows.
     *
     * @param columns the table's side of each inequality
     * @param byKey the rows, with those of each key together
     * @param runStarts for each of those, where its run starts
     */
    public RangeIndex(List<Inequality> inequalities, Side build, Batch columns, int[] byKey, long[] runStarts) {
        probeSide = build.other();
        for (int index = 0; index < inequalities.size(); index++) {
            words.add(new RangeWords(inequalities.get(index), build, columns.column(index)));
        }
        int size = byKey.length;
        long[] unsorted = Rows.gather(wordsOf(0, build, columns), byKey, 0, size);
        int[] sorted = Sorter.order(Ordering.ascending(KeyFormat.leading(List.of(Type.BIGINT, Type.BIGINT)))
                .keysOf(new Batch(size, List.of(new LongVector(runStarts, null), new LongVector(unsorted, null)))));
        // One more, so that a search that has ended still reads within the array.
        first = Arrays.copyOf(Rows.gather(unsorted, sorted, 0, size), size + 1);
        order = sorted;
        Arrays.setAll(order, position -> byKey[sorted[position]]);
        second = Rows.gather(wordsOf(1, build, columns), order, 0, size);
        leastInRunSoFar = new long[size];
        for (int position = 0; position < size; position++) {
            leastInRunSoFar[position] = position == runStarts[position]
                    ? second[position]
                    : Math.min(second[position], leastInRunSoFar[position - 1]);
        }
        leastInBlock = blocks(second);
    }

    private long[] wordsOf(int inequality, Side side, Batch columns) {
        return inequality < words.size()
                ? words.get(inequality).of(side, columns.column(inequality))
                : new long[columns.size()];
    }

    private static long[][] blocks(long[] words) {
        List<long[]> levels = new ArrayList<>();
        for (long[] below = words; below.length >> BLOCK_BITS > 0; below = levels.get(levels.size() - 1)) {
            long[] level = new long[below.length >> BLOCK_BITS];
            Arrays.fill(level, Long.MAX_VALUE);
            for (int index = 0; index < level.length << BLOCK_BITS; index++) {
                level[index >> BLOCK_BITS] = Math.min(level[index >> BLOCK_BITS], below[index]);
            }
            levels.add(level);
        }
        return levels.toArray(long[][]::new);
    }

    /** The row at each position. Runs stay where they were. */
    public int[] order() {
        return order;
    }

    /** All rows take a step of their search together, without a branch, so that the processor waits for many cache misses at once. */
    public Search search(Batch columns, long[] runs) {
        long[] wanted = wordsOf(0, probeSide, columns);
        int[] ends = new int[runs.length];
        int[] lengths = new int[runs.length];
        int anyLength = 0;
        for (int row = 0; row < runs.length; row++) {
            ends[row] = Slices.start(runs[row]);
            lengths[row] = Slices.length(runs[row]);
            anyLength |= lengths[row];
        }
        for (; anyLength > 0; anyLength >>= 1) {
            halve(wanted, ends, lengths);
        }
        long[] prefixes = new long[runs.length];
        for (int row = 0; row < runs.length; row++) {
            prefixes[row] = Slices.of(Slices.start(runs[row]), ends[row] - Slices.start(runs[row]));
        }
        return new Search(prefixes, wordsOf(1, probeSide, columns));
    }

    private void halve(long[] wanted, int[] ends, int[] lengths) {
        for (int row = 0; row < ends.length; row++) {
            int half = lengths[row] >>> 1;
            int step = lengths[row] - half;
            ends[row] += step & -(first[ends[row] + half] <= wanted[row] ? 1 : 0);
            lengths[row] = half;
        }
    }

    /** The last position up to {@code from} whose second word is at most the ceiling, or one before {@code start}. */
    public int previous(int from, int start, long ceiling) {
        int position = from;
        while (position >= start && leastInRunSoFar[position] <= ceiling) {
            if (second[position] <= ceiling) {
                return position;
            }
            int bits = 0;
            for (long[] level : leastInBlock) {
                int wider = bits + BLOCK_BITS;
                if (Integer.numberOfTrailingZeros(position + 1) < wider || level[position >> wider] <= ceiling) {
                    break;
                }
                bits = wider;
            }
            position -= 1 << bits;
        }
        return start - 1;
    }

    /** How many candidates a row has: exactly if they are under {@code few}, and otherwise by a sample. */
    public long count(long prefix, long ceiling, int few) {
        int start = Slices.start(prefix);
        int position = previous(start + Slices.length(prefix) - 1, start, ceiling);
        int count = 0;
        for (; position >= start && count < few; count++) {
            position = previous(position - 1, start, ceiling);
        }
        if (position < start) {
            return count;
        }
        int earliest = start;
        for (int high = position; earliest < high; ) {
            int middle = (earliest + high) >>> 1;
            if (leastInRunSoFar[middle] <= ceiling) {
                high = middle;
            } else {
                earliest = middle + 1;
            }
        }
        long span = position - earliest + 1L;
        int hits = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            hits += second[earliest + (int) (span * (2 * sample + 1) / (2 * SAMPLES))] <= ceiling ? 1 : 0;
        }
        return count + span * hits / SAMPLES;
    }
}
