package dev.tenon.function.operator;

import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** {@code x IN (literal, ...)} for words that lie close together, as the keys of a runtime filter mostly do: a bit for each value. */
final class InRange implements Kernel {
    /** So many bits stay in the processor's cache. */
    private static final long MOST_VALUES = 1 << 21;

    private final Kernel value;
    private final long least;
    /** The bit at this place is never set, and stands for all values outside the range. */
    private final long span;

    private final long[] bits;

    InRange(Kernel value, LongVector members) {
        this.value = value;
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
    private long bitOf(long word) {
        long place = word - least;
        long outside = (place | (span - place)) >> (Long.SIZE - 1);
        place = (place & ~outside) | (span & outside);
        return bits[(int) (place >>> 6)] >>> place & 1;
    }

    @Override
    public Vector evaluate(Input input) {
        LongVector words = value.words(input);
        long[] values = words.values();
        long[] found = new long[values.length];
        for (int row = 0; row < found.length; row++) {
            found[row] = bitOf(values[row]);
        }
        return new LongVector(found, words.nulls());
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
            count += nulls != null && nulls[row] ? 0 : (int) bitOf(values[row]);
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }
}
