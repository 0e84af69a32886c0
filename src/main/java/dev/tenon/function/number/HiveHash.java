package dev.tenon.function.number;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.Decimals;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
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
            "hash(a, ...): Hive's 32-bit hash",
            Traits.LENIENT,
            HiveHash::resolve,
            implementation(HiveHash::hash)));

    private HiveHash() {}

    private static Expression resolve(Invocation given) {
        return given.expect(1, Invocation.ANY).returning(Type.INT, given.arguments());
    }

    /** The hash of a row that is not NULL. */
    interface OfValue {
        int hash(Type type, Vector values, int row);
    }

    static Implementation implementation(OfValue function) {
        return (call, arguments) -> input -> {
            long[] hashes = new long[input.size()];
            for (int index = 0; index < arguments.size(); index++) {
                Vector values = arguments.get(index).evaluate(input);
                Type type = call.argument(index).type();
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = (int) (MULTIPLIER * hashes[row] + orZero(function, type, values, row));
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
            case TIMESTAMP, INTERVAL -> {
                PairVector times = (PairVector) values;
                yield Long.hashCode(times.high()[row] << NANOSECOND_BITS | times.low()[row]);
            }
            case ARRAY, MAP, STRUCT, UNION -> ofNested(type, values, row, HiveHash::hash);
            default -> (int) ((LongVector) values).values()[row];
        };
    }

    private static int orZero(OfValue function, Type type, Vector values, int row) {
        return values.isNull(row) ? 0 : function.hash(type, values, row);
    }

    /** The values of a map have this class's hash, whichever the other parts have. */
    static int ofNested(Type type, Vector values, int row, OfValue parts) {
        int hash = 0;
        if (values instanceof ListVector lists) {
            Type first = type.children().get(0).type();
            for (int element = lists.start(row); element < lists.start(row) + lists.length(row); element++) {
                if (type.kind() == Type.Kind.MAP) {
                    List<Vector> entry = ((StructVector) lists.elements()).members();
                    hash += orZero(parts, first, entry.get(0), element)
                            ^ orZero(HiveHash::hash, type.children().get(1).type(), entry.get(1), element);
                } else {
                    hash = MULTIPLIER * hash + orZero(parts, first, lists.elements(), element);
                }
            }
            return hash;
        }
        List<Vector> members = ((StructVector) values).members();
        if (type.kind() == Type.Kind.UNION) {
            int tag = (int) ((LongVector) members.get(0)).values()[row];
            return orZero(parts, type.children().get(tag).type(), members.get(tag + 1), row);
        }
        for (int index = 0; index < members.size(); index++) {
            hash = MULTIPLIER * hash + orZero(parts, type.children().get(index).type(), members.get(index), row);
        }
        return hash;
    }

    private static int ofBytes(BytesVector bytes, int row, int seed) {
        int hash = seed;
        for (int index = 0; index < bytes.length(row); index++) {
            hash = MULTIPLIER * hash + bytes.data()[bytes.start(row) + index];
        }
        return hash;
    }
}
