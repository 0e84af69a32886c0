package dev.tenon.vector.key;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Remembers the groups of keys by where their strings lie. The batches from a dictionary or from a join's table all point
 * into one array, so equal slices are equal strings, and each is hashed and compared once.
 *
 * <p>A slot has the words of one key, a slice for each string, and a newcomer replaces what it collides with. So a
 * look-up is a few passes without a branch, and the slots need hold only most of the keys.
 */
final class RecentKeys {
    private static final int LEAST_SLOTS = 1 << 10;
    private static final int MOST_WORDS = 1 << 16;
    private static final int SLOTS_PER_GROUP = 16;

    /** After so many batches in a row that were mostly unknown, the keys are taken to be too many for a while. */
    private static final int TRIAL_BATCHES = 8;

    private static final int RESTING_BATCHES = 32 * TRIAL_BATCHES;

    /** For each string column, the array that its remembered slices lie in. */
    private final byte[][] arrays;

    /** The words of a key by slot, as {@link #wordsOf} lists them. */
    private long[][] words = new long[0][];

    /** By slot, the group plus one, or zero. */
    private int[] groups = new int[0];

    private int poorBatches;
    private int batchesToRest;

    RecentKeys(int columns) {
        arrays = new byte[columns][];
    }

    /** Takes one column for each part of the key. The rows that are not remembered go to {@code table}, in order. */
    int[] groupsOf(Batch keys, int groupCount, Function<int[], int[]> table) {
        if (!isWorthTrying(keys)) {
            return table.apply(Rows.range(0, keys.size()));
        }
        List<long[]> rowWords = wordsOf(keys);
        makeRoom(rowWords.size(), groupCount);
        int[] slots = slotsOf(rowWords, groups.length);
        int[] found = new int[keys.size()];
        int[] unknown = lookUp(rowWords, slots, found);
        if (unknown.length > 0) {
            remember(rowWords, slots, unknown, table.apply(unknown), found);
        }
        poorBatches = 2 * unknown.length > keys.size() ? poorBatches + 1 : 0;
        if (poorBatches == TRIAL_BATCHES) {
            poorBatches = 0;
            batchesToRest = RESTING_BATCHES;
        }
        return found;
    }

    /** Only if there are strings, and all lie in the arrays that the last ones did. */
    private boolean isWorthTrying(Batch keys) {
        boolean anyStrings = false;
        boolean moved = false;
        for (int column = 0; column < arrays.length; column++) {
            if (keys.column(column) instanceof BytesVector strings && !Nulls.areAll(strings.nulls())) {
                anyStrings = true;
                moved |= strings.data() != arrays[column];
                arrays[column] = strings.data();
            }
        }
        if (moved) {
            groups = new int[0];
            words = new long[0][];
        }
        batchesToRest = Math.max(0, batchesToRest - 1);
        return anyStrings && !moved && batchesToRest == 0 && arrays.length <= Long.SIZE;
    }

    /** One array for each column, or two for pairs, and last a bit for each column that is NULL. What lies under a NULL becomes 0. */
    private static List<long[]> wordsOf(Batch keys) {
        List<long[]> words = new ArrayList<>();
        long[] nullBits = new long[keys.size()];
        for (int column = 0; column < keys.columns().size(); column++) {
            Vector vector = keys.column(column);
            List<long[]> own = vector instanceof PairVector pairs
                    ? List.of(pairs.high(), pairs.low())
                    : List.of(
                            vector instanceof BytesVector strings ? strings.slices() : ((LongVector) vector).values());
            boolean[] nulls = vector.nulls();
            for (long[] values : own) {
                words.add(nulls == null ? values : withoutNulls(values, nulls, nullBits, 1L << column));
            }
        }
        words.add(nullBits);
        return words;
    }

    private static long[] withoutNulls(long[] values, boolean[] nulls, long[] nullBits, long bit) {
        long[] present = new long[values.length];
        for (int row = 0; row < present.length; row++) {
            present[row] = nulls[row] ? 0 : values[row];
            nullBits[row] |= nulls[row] ? bit : 0;
        }
        return present;
    }

    private void makeRoom(int wordsPerKey, int groupCount) {
        long wanted = Math.min((long) SLOTS_PER_GROUP * groupCount, MOST_WORDS / wordsPerKey);
        int slots = Math.max(LEAST_SLOTS, Integer.highestOneBit((int) wanted));
        if (slots > groups.length) {
            groups = new int[slots];
            words = new long[wordsPerKey][slots];
        }
    }

    private static int[] slotsOf(List<long[]> rowWords, int count) {
        long[] hashes = new long[rowWords.get(0).length];
        for (long[] column : rowWords) {
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = Hashing.combine(hashes[row], column[row]);
            }
        }
        int[] slots = new int[hashes.length];
        for (int row = 0; row < slots.length; row++) {
            slots[row] = (int) hashes[row] & (count - 1);
        }
        return slots;
    }

    /** Returns the rows whose slots have other keys, or none. */
    private int[] lookUp(List<long[]> rowWords, int[] slots, int[] found) {
        long[] differences = new long[slots.length];
        for (int index = 0; index < words.length; index++) {
            addDifferences(rowWords.get(index), words[index], slots, differences);
        }
        for (int row = 0; row < slots.length; row++) {
            long difference = differences[row];
            found[row] = (groups[slots[row]] - 1) | (int) ((difference | -difference) >> 63);
        }
        return Rows.whereNegative(found);
    }

    private static void addDifferences(long[] ofRows, long[] ofSlots, int[] slots, long[] differences) {
        for (int row = 0; row < slots.length; row++) {
            differences[row] |= ofRows[row] ^ ofSlots[slots[row]];
        }
    }

    private void remember(List<long[]> rowWords, int[] slots, int[] rows, int[] theirGroups, int[] found) {
        for (int index = 0; index < words.length; index++) {
            long[] ofRows = rowWords.get(index);
            for (int row : rows) {
                words[index][slots[row]] = ofRows[row];
            }
        }
        for (int index = 0; index < rows.length; index++) {
            found[rows[index]] = theirGroups[index];
            groups[slots[rows[index]]] = theirGroups[index] + 1;
        }
    }

    long bytes() {
        return (Integer.BYTES + (long) Long.BYTES * words.length) * groups.length;
    }
}
