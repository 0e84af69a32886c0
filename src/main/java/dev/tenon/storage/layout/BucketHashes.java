package dev.tenon.storage.layout;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.number.HiveHash;
import dev.tenon.function.number.Murmur3;
import dev.tenon.function.number.MurmurHash;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** The hash of each type under each kind of bucketing. They must match their makers' bit for bit, oddities included. */
final class BucketHashes {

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
                    case HIVE_2 -> 31 * hashes[row] + (values.isNull(row) ? 0 : MurmurHash.hash(type, values, row));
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
