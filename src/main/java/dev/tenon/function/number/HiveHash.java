package dev.tenon.function.number;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.Decimals;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;

/** Hive's {@code hash()}, which is also version 1 of its bucketing. Each type has the hash code of Hive's class for it. */
public final class HiveHash {
    private static final int MULTIPLIER = 31;
    private static final int NANOSECOND_BITS = 30;

    public static final List<Definition> DEFINITIONS = List.of(Definition.of(
            "hash",
            "hash(a, ...): Hive's 32-bit hash of primitive values",
            Traits.LENIENT,
            HiveHash::resolve,
            HiveHash::compile));

    private HiveHash() {}

    private static Expression resolve(Invocation given) {
        return given.expect(1, Invocation.ANY)
                .returning(
                        Type.INT,
                        given.each(index ->
                                given.as(index, given.type(index), type -> !type.isNested(), "primitive values")));
    }

    private static Kernel compile(Call call, List<Kernel> arguments) {
        return input -> {
            long[] hashes = new long[input.size()];
            for (int index = 0; index < arguments.size(); index++) {
                Vector values = arguments.get(index).evaluate(input);
                Type type = call.argument(index).type();
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = (int) (MULTIPLIER * hashes[row] + (values.isNull(row) ? 0 : hash(type, values, row)));
                }
            }
            return new LongVector(hashes, null);
        };
    }

    /** Of a row that is not NULL. */
    public static int hash(Type type, Vector values, int row) {
        return switch (type.kind()) {
            case BIGINT -> Long.hashCode(((LongVector) values).values()[row]);
            case FLOAT -> Float.hashCode((float) ((LongVector) values).doubleAt(row));
            case DOUBLE -> Double.hashCode(((LongVector) values).doubleAt(row));
            case DECIMAL -> {
                BigDecimal shortest = Decimals.get(values, row, type.scale()).stripTrailingZeros();
                yield shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY)
                        .hashCode();
            }
            case STRING -> ofBytes((BytesVector) values, row, 0);
            case VARCHAR, CHAR, BINARY -> ofBytes((BytesVector) values, row, 1);
            case INSTANT ->
                Instant.ofEpochSecond(((PairVector) values).high()[row], ((PairVector) values).low()[row])
                        .hashCode();
            case TIMESTAMP -> {
                PairVector times = (PairVector) values;
                yield Long.hashCode(times.high()[row] << NANOSECOND_BITS | times.low()[row]);
            }
            default -> (int) ((LongVector) values).values()[row];
        };
    }

    private static int ofBytes(BytesVector bytes, int row, int seed) {
        int hash = seed;
        for (int index = 0; index < bytes.length(row); index++) {
            hash = MULTIPLIER * hash + bytes.data()[bytes.start(row) + index];
        }
        return hash;
    }
}
