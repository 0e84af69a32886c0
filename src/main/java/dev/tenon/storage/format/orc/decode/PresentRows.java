package dev.tenon.storage.format.orc.decode;

import dev.tenon.vector.LongVector;

/**
 * A bit for each row of a batch that has a value. ORC stores only those values, side by side, so a row's is found by counting
 * the bits before its own.
 */
final class PresentRows {
    private final long[] bits;
    private final int size;

    /** For each word, and for the end, the values before it. */
    private final int[] before;

    /** The first row is the lowest bit of the first word. Bits beyond the last row are cleared. */
    PresentRows(long[] bits, int size) {
        this.bits = bits;
        this.size = size;
        before = new int[bits.length + 1];
        for (int word = 0; word < bits.length; word++) {
            bits[word] &= rowsIn(word);
            before[word + 1] = before[word] + Long.bitCount(bits[word]);
        }
    }

    private long rowsIn(int word) {
        return word == bits.length - 1 ? -1L >>> -size : -1L;
    }

    int count() {
        return before[bits.length];
    }

    boolean has(int row) {
        return (bits[row >>> 6] >>> row & 1) != 0;
    }

    /** Moves the values out to their rows, a stretch between two NULLs at a time. The words of NULLs are 0. */
    LongVector spread(long[] values) {
        long[] words = new long[size];
        boolean[] nulls = new boolean[size];
        for (int word = 0; word < bits.length; word++) {
            int first = Long.SIZE * word;
            int next = before[word];
            int row = first;
            for (long missing = ~bits[word] & rowsIn(word); missing != 0; missing &= missing - 1) {
                int gap = first + Long.numberOfTrailingZeros(missing);
                System.arraycopy(values, next, words, row, gap - row);
                nulls[gap] = true;
                next += gap - row;
                row = gap + 1;
            }
            System.arraycopy(values, next, words, row, before[word + 1] - next);
        }
        return new LongVector(words, nulls);
    }

    /** The same for some of the rows only, without a branch. There must be a word after the last value. */
    LongVector pick(long[] values, int[] rows) {
        long[] words = new long[rows.length];
        boolean[] nulls = new boolean[rows.length];
        long all = 1;
        for (int index = 0; index < rows.length; index++) {
            int row = rows[index];
            long word = bits[row >>> 6];
            long present = word >>> row & 1;
            words[index] = values[before[row >>> 6] + Long.bitCount(word & ((1L << row) - 1))] & -present;
            nulls[index] = present == 0;
            all &= present;
        }
        return new LongVector(words, all == 1 ? null : nulls);
    }
}
