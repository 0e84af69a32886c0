package dev.tenon.operator.window;

import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.math.BigInteger;

/**
 * The sort key of a RANGE frame, moved by a distance, as 128 bits that compare as the key does. That is wide enough for a bound
 * beyond the range of the key's type.
 */
record RangeKeys(Ordering.Part key) {
    private static final BigInteger GREATEST = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

    static RangeKeys of(WindowSpec window) {
        return new RangeKeys(window.ordering().parts().get(window.partitionKeys()));
    }

    /** The distance is along the order, in days for a date and in seconds for a timestamp. */
    PairVector moved(Batch rows, long distance) {
        Vector column = rows.column(key.position());
        long amount = key.ascending() ? distance : -distance;
        long[] high = new long[column.size()];
        long[] low = new long[column.size()];
        if (key.type().isFloatingPoint()) {
            LongVector sums = Words.map((LongVector) column, word -> Words.of(Words.toDouble(word) + (double) amount));
            high = SortKeys.asOrderedWords(sums).values();
        } else if (column instanceof LongVector words) {
            BigInteger unscaled = unscaled(amount);
            long addedHigh = Int128.high(unscaled);
            long addedLow = Int128.low(unscaled);
            for (int row = 0; row < low.length; row++) {
                long word = words.values()[row];
                low[row] = word + addedLow;
                high[row] = (word >> (Long.SIZE - 1)) + addedHigh + (Long.compareUnsigned(low[row], word) < 0 ? 1 : 0);
            }
        } else if (key.type().kind() == Type.Kind.DECIMAL) {
            PairVector pairs = (PairVector) column;
            BigInteger unscaled = unscaled(amount);
            for (int row = 0; row < low.length; row++) {
                BigInteger sum = Int128.toBigInteger(pairs.high()[row], pairs.low()[row])
                        .add(unscaled)
                        .min(GREATEST)
                        .max(GREATEST.negate());
                high[row] = Int128.high(sum);
                low[row] = Int128.low(sum);
            }
        } else {
            high = Rows.plus(((PairVector) column).high(), amount);
            low = ((PairVector) column).low();
        }
        return new PairVector(high, low, column.nulls());
    }

    private BigInteger unscaled(long amount) {
        return BigInteger.valueOf(amount).multiply(BigInteger.TEN.pow(key.type().scale()));
    }

    /** Negative if the one comes first in the window's order. */
    int compare(PairVector one, int row, PairVector other, int otherRow) {
        if (one.isNull(row) || other.isNull(otherRow)) {
            int order = Boolean.compare(one.isNull(row), other.isNull(otherRow));
            return key.nullsFirst() ? -order : order;
        }
        int order = one.high()[row] != other.high()[otherRow]
                ? Long.compare(one.high()[row], other.high()[otherRow])
                : Long.compareUnsigned(one.low()[row], other.low()[otherRow]);
        return key.ascending() ? order : -order;
    }
}
