package dev.tenon.function.number;

import dev.tenon.value.Decimals;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;

/** Hive's {@code murmur_hash()}, which is also version 2 of its bucketing. It must match bit for bit, oddities included. */
public final class MurmurHash {
    private static final int SEED = 104_729;

    private MurmurHash() {}

    /** Of a row that is not NULL. */
    public static int hash(Type type, Vector values, int row) {
        if (type.isNested()) {
            return HiveHash.ofNested(type, values, row, MurmurHash::hash);
        }
        if (values instanceof BytesVector bytes) {
            return Murmur3.asHive(bytes.data(), bytes.start(row), bytes.length(row), SEED);
        }
        if (type.kind() == Type.Kind.DECIMAL) {
            BigDecimal shortest = Decimals.get(values, row, type.scale()).stripTrailingZeros();
            return ofBytes(shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .toByteArray());
        }
        if (values instanceof PairVector times) {
            return ofBytes(hiveTimestamp(times.high()[row], (int) times.low()[row]));
        }
        LongVector words = (LongVector) values;
        long word = words.values()[row];
        return switch (type.kind()) {
            case SMALLINT -> ofBytes(new byte[] {(byte) (word >> Byte.SIZE), (byte) word});
            case INT, DATE -> Murmur3.ofInt(Integer.reverseBytes((int) word), SEED);
            case BIGINT -> Murmur3.ofLong(Long.reverseBytes(word), SEED);
            // Hive takes the bits for an integer, and converts that to floating point again.
            case FLOAT ->
                Murmur3.ofInt(
                        Integer.reverseBytes(
                                Float.floatToIntBits((float) Float.floatToIntBits((float) words.doubleAt(row)))),
                        SEED);
            case DOUBLE ->
                Murmur3.ofLong(
                        Long.reverseBytes(
                                Double.doubleToLongBits((double) Double.doubleToLongBits(words.doubleAt(row)))),
                        SEED);
            default -> (int) word;
        };
    }

    private static int ofBytes(byte[] bytes) {
        return Murmur3.asHive(bytes, 0, bytes.length, SEED);
    }

    /** Hive's stored form: 31 bits of seconds, then if needed the fraction's digits in reverse, then the seconds' other bits. */
    private static byte[] hiveTimestamp(long seconds, int nanoseconds) {
        int reversed = 0;
        for (int digits = nanoseconds, place = 0; place < 9; place++, digits /= 10) {
            reversed = reversed * 10 + digits % 10;
        }
        boolean wide = seconds < 0 || seconds > Integer.MAX_VALUE;
        try (DataOutputBuffer out = new DataOutputBuffer()) {
            out.writeInt(wide || reversed != 0 ? (int) seconds | Integer.MIN_VALUE : (int) seconds);
            if (wide) {
                WritableUtils.writeVLong(out, -reversed - 1L);
                WritableUtils.writeVLong(out, seconds >> 31);
            } else if (reversed != 0) {
                WritableUtils.writeVLong(out, reversed);
            }
            return Arrays.copyOf(out.getData(), out.getLength());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
