package dev.tenon.function.operator;

import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * Compares integers, dates or short decimals with a constant, as most filters do. Every operator accepts the words in one
 * range, or else those outside it. So one loop without a branch goes straight to the matching rows.
 */
final class WordBound implements Kernel {
    private final Kernel value;
    private final long least;
    private final long greatest;

    /** 1 if the words inside the range are accepted, and 0 if those outside are. */
    private final int inside;

    /** {@code accepted} has the outcomes that {@link Comparisons} names. */
    WordBound(Kernel value, long constant, int accepted) {
        this.value = value;
        inside = (accepted & Comparisons.SAME) == 0 ? 0 : 1;
        int inRange = inside == 1 ? accepted : ~accepted;
        least = (inRange & Comparisons.LESS) == 0 ? constant : Long.MIN_VALUE;
        greatest = (inRange & Comparisons.GREATER) == 0 ? constant : Long.MAX_VALUE;
    }

    /** Counted from the range's start and unsigned, a word outside lies beyond its end: the subtraction then borrows. */
    private int truthOf(long word) {
        long span = greatest - least;
        long place = word - least;
        long borrow = (~span & place) | (~(span ^ place) & (span - place));
        return (int) (borrow >>> (Long.SIZE - 1)) ^ inside;
    }

    @Override
    public Vector evaluate(Input input) {
        LongVector words = value.words(input);
        long[] values = words.values();
        long[] truth = new long[values.length];
        for (int row = 0; row < truth.length; row++) {
            truth[row] = truthOf(values[row]);
        }
        return new LongVector(truth, words.nulls());
    }

    @Override
    public int[] matching(Input input) {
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
