package dev.tenon.function.operator;

import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * A condition on one word, which is NULL where that is. As a filter it goes straight to the matching rows. There are just
 * two kinds, so the compiler inlines both into the loops.
 */
abstract sealed class WordCondition implements Kernel permits WordBound, InRange {
    private final Kernel value;
    private int[] found = {};

    WordCondition(Kernel value) {
        this.value = value;
    }

    /** 1 or 0. */
    abstract int truthOf(long word);

    @Override
    public final Vector evaluate(Input input) {
        LongVector words = value.words(input);
        long[] values = words.values();
        long[] truth = new long[values.length];
        for (int row = 0; row < truth.length; row++) {
            truth[row] = truthOf(values[row]);
        }
        return new LongVector(truth, words.nulls());
    }

    @Override
    public final int[] matching(Input input) {
        LongVector words = value.words(input);
        long[] values = words.values();
        int[] rows = found.length < values.length ? new int[values.length] : found;
        found = rows;
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += truthOf(values[row]);
        }
        boolean[] nulls = words.nulls();
        return Arrays.copyOf(rows, nulls == null ? count : dropNulls(rows, count, nulls));
    }

    /** Afterwards, when few rows are left. Returns how many remain. */
    private static int dropNulls(int[] rows, int count, boolean[] nulls) {
        int left = 0;
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            rows[left] = row;
            left += nulls[row] ? 0 : 1;
        }
        return left;
    }
}
