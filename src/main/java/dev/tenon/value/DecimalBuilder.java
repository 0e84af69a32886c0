package dev.tenon.value;

import dev.tenon.vector.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Writes decimals of one type, rounding half up to its scale. A value with too many digits becomes NULL. */
public final class DecimalBuilder {
    private final Type type;
    private final long limitHigh;
    private final long limitLow;
    private final long @Nullable [] highs;
    private final long[] lows;
    private final NullFlags nulls;

    public DecimalBuilder(Type type, int size, boolean @Nullable [] inheritedNulls) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        this.type = type;
        limitHigh = Int128.high(limit);
        limitLow = Int128.low(limit);
        highs = type.layout() == Type.Layout.PAIR ? new long[size] : null;
        lows = new long[size];
        nulls = new NullFlags(size, inheritedNulls);
    }

    public boolean isNull(int row) {
        return nulls.isSet(row);
    }

    public void setNull(int row) {
        nulls.set(row);
    }

    /** Takes 128 bits that are already at the type's scale. */
    public void setUnscaled(int row, long high, long low) {
        long magnitudeLow = high < 0 ? -low : low;
        long magnitudeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
        if (Long.compareUnsigned(magnitudeHigh, limitHigh) > 0
                || (magnitudeHigh == limitHigh && Long.compareUnsigned(magnitudeLow, limitLow) >= 0)) {
            setNull(row);
            return;
        }
        lows[row] = low;
        if (highs != null) {
            highs[row] = high;
        }
    }

    public void set(int row, long unscaled, int scale) {
        int shift = type.scale() - scale;
        if (Decimals.hasPowerOfTen(shift)) {
            long factor = Decimals.powerOfTen(shift);
            setUnscaled(row, Math.multiplyHigh(unscaled, factor), unscaled * factor);
        } else if (Decimals.hasPowerOfTen(-shift)) {
            long divisor = Decimals.powerOfTen(-shift);
            long rounded = unscaled / divisor + 2 * (unscaled % divisor) / divisor;
            setUnscaled(row, rounded >> (Long.SIZE - 1), rounded);
        } else {
            set(row, BigDecimal.valueOf(unscaled, scale));
        }
    }

    public void set(int row, BigDecimal value) {
        // Decided before rounding, which for text such as 1e999999999 would write out every digit.
        long integerDigits = (long) value.precision() - value.scale();
        if (value.signum() == 0 || integerDigits < -type.scale()) {
            setUnscaled(row, 0, 0);
        } else if (integerDigits > type.precision() - type.scale()) {
            setNull(row);
        } else {
            BigInteger unscaled =
                    value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
            setUnscaled(row, Int128.high(unscaled), Int128.low(unscaled));
        }
    }

    public Vector build() {
        return highs == null ? new LongVector(lows, nulls.toArray()) : new PairVector(highs, lows, nulls.toArray());
    }
}
