package dev.tenon.function.operator;

import dev.tenon.expression.Kernel;

/**
 * Compares integers, dates or short decimals with a constant, as most filters do. Every operator accepts the words in one
 * range, or else those outside it. So one test without a branch serves them all.
 */
final class WordBound extends WordCondition {
    private final long least;
    private final long greatest;

    /** 1 if the words inside the range are accepted, and 0 if those outside are. */
    private final int inside;

    /** {@code accepted} has the outcomes that {@link Comparisons} names. */
    WordBound(Kernel value, long constant, int accepted) {
        super(value);
        inside = (accepted & Comparisons.SAME) == 0 ? 0 : 1;
        int inRange = inside == 1 ? accepted : ~accepted;
        least = (inRange & Comparisons.LESS) == 0 ? constant : Long.MIN_VALUE;
        greatest = (inRange & Comparisons.GREATER) == 0 ? constant : Long.MAX_VALUE;
    }

    /** Counted from the range's start and unsigned, a word outside lies beyond its end: the subtraction then borrows. */
    @Override
    int truthOf(long word) {
        long span = greatest - least;
        long place = word - least;
        long borrow = (~span & place) | (~(span ^ place) & (span - place));
        return (int) (borrow >>> (Long.SIZE - 1)) ^ inside;
    }
}
