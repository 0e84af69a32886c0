package dev.tenon.function.operator;

import dev.tenon.expression.Kernel;
import dev.tenon.vector.LongVector;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** {@code x IN (literal, ...)} for words that lie close together, as the keys of a runtime filter mostly do: a bit for each value. */
final class InRange extends WordCondition {
    /** So many bits stay in the processor's cache. */
    private static final long MOST_VALUES = 1 << 21;

    private final long least;
    /** The bit at this place is never set, and stands for all values outside the range. */
    private final long span;

    private final long[] bits;

    InRange(Kernel value, LongVector members) {
        super(value);
        LongSummaryStatistics range = Arrays.stream(members.values()).summaryStatistics();
        least = range.getMin();
        span = range.getMax() - least + 1;
        bits = new long[(int) (span / Long.SIZE) + 1];
        for (long member : members.values()) {
            bits[(int) ((member - least) >>> 6)] |= 1L << (member - least);
        }
    }

    static boolean suits(LongVector members) {
        LongSummaryStatistics range = Arrays.stream(members.values()).summaryStatistics();
        return IntStream.range(0, members.size()).noneMatch(members::isNull)
                && Long.compareUnsigned(range.getMax() - range.getMin(), MOST_VALUES) < 0;
    }

    /** Without a branch, which rows in no order would mostly mispredict. */
    @Override
    int truthOf(long word) {
        long place = word - least;
        long outside = (place | (span - place)) >> (Long.SIZE - 1);
        place = (place & ~outside) | (span & outside);
        return (int) (bits[(int) (place >>> 6)] >>> place & 1);
    }
}
