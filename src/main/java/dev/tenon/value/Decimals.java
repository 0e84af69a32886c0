package dev.tenon.value;

import dev.tenon.vector.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;

/** Reads decimals of either width, and integers as decimals of scale 0. */
public final class Decimals {
    private static final long[] POWERS_OF_TEN = new long[Type.MAX_SHORT_PRECISION + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int exponent = 1; exponent < POWERS_OF_TEN.length; exponent++) {
            POWERS_OF_TEN[exponent] = 10 * POWERS_OF_TEN[exponent - 1];
        }
    }

    private Decimals() {}

    public static boolean hasPowerOfTen(int exponent) {
        return exponent >= 0 && exponent < POWERS_OF_TEN.length;
    }

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The unscaled values of those rows that {@link #fitsWord}. */
    public static long[] lowWords(Vector decimals) {
        return decimals instanceof PairVector wide ? wide.low() : ((LongVector) decimals).values();
    }

    public static boolean fitsWord(Vector decimals, int row) {
        return !(decimals instanceof PairVector wide) || Int128.fitsLong(wide.high()[row], wide.low()[row]);
    }

    public static BigDecimal get(Vector decimals, int row, int scale) {
        return decimals instanceof PairVector wide && !fitsWord(wide, row)
                ? new BigDecimal(Int128.toBigInteger(wide.high()[row], wide.low()[row]), scale)
                : BigDecimal.valueOf(lowWords(decimals)[row], scale);
    }

    /** Whether a word and a power of ten are both exact as doubles, so that their quotient is correctly rounded. */
    public static boolean dividesExactly(long unscaled, int scale) {
        return unscaled > -(1L << 53) && unscaled < 1L << 53 && hasPowerOfTen(scale);
    }

    /** Computes a decimal for each row of {@code source} that is not NULL. */
    public static Vector map(Vector source, Type from, Type to, UnaryOperator<BigDecimal> function) {
        DecimalBuilder result = new DecimalBuilder(to, source.size(), source.nulls());
        for (int row = 0; row < source.size(); row++) {
            if (!source.isNull(row)) {
                result.set(row, function.apply(get(source, row, from.scale())));
            }
        }
        return result.build();
    }
}
