package dev.tenon.value;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes vectors of one word a row. */
public final class Words {
    private Words() {}

    /** Computes the word of each row that is not NULL. */
    public static LongVector compute(int size, boolean @Nullable [] nulls, IntToLongFunction wordOfRow) {
        long[] words = new long[size];
        for (int row = 0; row < size; row++) {
            if (nulls == null || !nulls[row]) {
                words[row] = wordOfRow.applyAsLong(row);
            }
        }
        return new LongVector(words, nulls);
    }

    public static LongVector map(LongVector source, LongUnaryOperator function) {
        long[] values = source.values();
        return compute(values.length, source.nulls(), row -> function.applyAsLong(values[row]));
    }

    public static long of(boolean value) {
        return value ? 1 : 0;
    }

    public static long of(double value) {
        return Double.doubleToRawLongBits(value);
    }

    public static double toDouble(long word) {
        return Double.longBitsToDouble(word);
    }

    /** How many high bits of a word an integer type does not use. */
    public static int spareBits(Type integer) {
        return Long.SIZE
                - switch (integer.kind()) {
                    case TINYINT -> Byte.SIZE;
                    case SMALLINT -> Short.SIZE;
                    case INT -> Integer.SIZE;
                    default -> Long.SIZE;
                };
    }

    /** Overflows as Java's narrower integers do, and so Hive's. */
    public static long wrap(long value, int spareBits) {
        return value << spareBits >> spareBits;
    }
}
