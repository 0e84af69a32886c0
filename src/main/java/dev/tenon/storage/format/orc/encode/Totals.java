package dev.tenon.storage.format.orc.encode;

import java.math.BigInteger;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The least, the greatest and the sum of some numbers, exactly. */
record Totals(@Nullable BigInteger least, @Nullable BigInteger greatest, BigInteger sum) {
    static final Totals NONE = new Totals(null, null, BigInteger.ZERO);

    /** Of at least one. Halves are summed apart, so that neither can overflow. */
    static Totals of(long[] values) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        long highs = 0;
        long lows = 0;
        for (long value : values) {
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
            highs += value >> Integer.SIZE;
            lows += value & 0xFFFFFFFFL;
        }
        return new Totals(
                BigInteger.valueOf(least),
                BigInteger.valueOf(greatest),
                BigInteger.valueOf(highs).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(lows)));
    }

    static Totals of(BigInteger value) {
        return new Totals(value, value, value);
    }

    Totals plus(Totals other) {
        return new Totals(
                either(least, other.least, BigInteger::min),
                either(greatest, other.greatest, BigInteger::max),
                sum.add(other.sum));
    }

    private static @Nullable BigInteger either(
            @Nullable BigInteger one, @Nullable BigInteger other, BinaryOperator<BigInteger> choice) {
        return one == null ? other : other == null ? one : choice.apply(one, other);
    }
}
