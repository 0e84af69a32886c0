package dev.tenon.vector;

import java.util.Arrays;

/** Lists of row numbers. */
public final class Rows {
    private Rows() {}

    public static int[] range(int first, int count) {
        int[] rows = new int[count];
        for (int index = 0; index < count; index++) {
            rows[index] = first + index;
        }
        return rows;
    }

    /** The rows whose flag is {@code wanted}, in order. */
    public static int[] where(boolean[] flags, boolean wanted) {
        int[] rows = new int[flags.length];
        int count = 0;
        for (int row = 0; row < flags.length; row++) {
            rows[count] = row;
            count += flags[row] == wanted ? 1 : 0;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    public static int[] whereNegative(int[] numbers) {
        int[] rows = new int[numbers.length];
        int count = 0;
        for (int row = 0; row < numbers.length; row++) {
            rows[count] = row;
            count += numbers[row] >>> 31;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    public static long[] plus(long[] numbers, long amount) {
        long[] sums = new long[numbers.length];
        for (int index = 0; index < sums.length; index++) {
            sums[index] = numbers[index] + amount;
        }
        return sums;
    }

    public static long[] gather(long[] values, int[] rows, int offset, int count) {
        long[] picked = new long[count];
        for (int index = 0; index < count; index++) {
            picked[index] = values[rows[offset + index]];
        }
        return picked;
    }
}
