package dev.tenon.storage.layout;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.number.HiveHash;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;

/** The hash of each type under each kind of bucketing. They must match their makers' bit for bit, oddities included. */
final class BucketHashes {
    private static final int HIVE_SEED = 104_729;
    private static final int SPARK_SEED = 42;

    private BucketHashes() {}

    static int[] buckets(Layout.Hash hash, List<Type> types, List<Vector> columns, int buckets) {
        int[] hashes = new int[columns.get(0).size()];
        Arrays.fill(hashes, hash == Layout.Hash.SPARK ? SPARK_SEED : 0);
        for (int index = 0; index < columns.size(); index++) {
            Type type = types.get(index);
            Vector values = columns.get(index);
            for (int row = 0; row < hashes.length; row++) {
                hashes[row] = switch (hash) {
                    case HIVE_1 -> 31 * hashes[row] + (values.isNull(row) ? 0 : HiveHash.hash(type, values, row));
                    case HIVE_2 -> 31 * hashes[row] + (values.isNull(row) ? 0 : hive2(type, values, row));
                    case SPARK -> values.isNull(row) ? hashes[row] : spark(type, values, row, hashes[row]);
                };
            }
        }
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] =
                    Math.floorMod(hash == Layout.Hash.SPARK ? hashes[row] : hashes[row] & Integer.MAX_VALUE, buckets);
        }
        return hashes;
    }

    private static int hive2(Type type, Vector values, int row) {
        if (values instanceof BytesVector bytes) {
            return Murmur3.asHive(bytes.data(), bytes.start(row), bytes.length(row), HIVE_SEED);
        }
        if (type.kind() == Type.Kind.DECIMAL) {
            BigDecimal shortest = decimal(type, values, row).stripTrailingZeros();
            return hive2(shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .toByteArray());
        }
        if (values instanceof PairVector times) {
            return hive2(hiveTimestamp(times.high()[row], (int) times.low()[row]));
        }
        LongVector words = (LongVector) values;
        long word = words.values()[row];
        return switch (type.kind()) {
            case SMALLINT -> hive2(new byte[] {(byte) (word >> Byte.SIZE), (byte) word});
            case INT, DATE -> Murmur3.ofInt(Integer.reverseBytes((int) word), HIVE_SEED);
            case BIGINT -> Murmur3.ofLong(Long.reverseBytes(word), HIVE_SEED);
            // Hive takes the bits for an integer, and converts that to floating point again.
            case FLOAT ->
                Murmur3.ofInt(
                        Integer.reverseBytes(
                                Float.floatToIntBits((float) Float.floatToIntBits((float) words.doubleAt(row)))),
                        HIVE_SEED);
            case DOUBLE ->
                Murmur3.ofLong(
                        Long.reverseBytes(
                                Double.doubleToLongBits((double) Double.doubleToLongBits(words.doubleAt(row)))),
                        HIVE_SEED);
            default -> (int) word;
        };
    }

    private static int hive2(byte[] bytes) {
        return Murmur3.asHive(bytes, 0, bytes.length, HIVE_SEED);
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

    private static int spark(Type type, Vector values, int row, int seed) {
        if (values instanceof BytesVector bytes) {
            return Murmur3.asSpark(bytes.data(), bytes.start(row), bytes.length(row), seed);
        }
        if (values instanceof LongVector words) {
            return type.kind() == Type.Kind.BIGINT || type.kind() == Type.Kind.DECIMAL
                    ? Murmur3.ofLong(words.values()[row], seed)
                    : Murmur3.ofInt((int) words.values()[row], seed);
        }
        byte[] unscaled = decimal(type, values, row).unscaledValue().toByteArray();
        return Murmur3.asSpark(unscaled, 0, unscaled.length, seed);
    }

    private static BigDecimal decimal(Type type, Vector values, int row) {
        return (BigDecimal) requireNonNull(Values.get(type, values, row));
    }
}
