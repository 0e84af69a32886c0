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
        boolean[] nulls = words.nulls();
        int[] rows = new int[values.length];
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += nulls != null && nulls[row] ? 0 : truthOf(values[row]);
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }
}
