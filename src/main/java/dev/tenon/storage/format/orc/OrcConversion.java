package dev.tenon.storage.format.orc;

import dev.tenon.expression.Casts;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that Hive reads from an ORC column whose type has changed. They are not always those of a CAST. */
final class OrcConversion {
    private static final HexFormat SPACED_HEX = HexFormat.ofDelimiter(" ");

    private OrcConversion() {}

    static Vector apply(Vector vector, Type stored, Type declared) {
        if (declared.layout() == Type.Layout.BYTES) {
            return toText(vector, stored, declared);
        }
        // ORC rounds twice on the way to a FLOAT.
        return declared.equals(Type.FLOAT)
                ? Casts.cast(Casts.cast(vector, stored, Type.DOUBLE), Type.DOUBLE, declared)
                : Casts.cast(vector, stored, declared);
    }

    private static Vector toText(Vector vector, Type stored, Type declared) {
        Vector text = switch (stored.kind()) {
            case DECIMAL ->
                spell(
                        vector,
                        stored,
                        value -> ((BigDecimal) value).stripTrailingZeros().toPlainString());
            // A FLOAT shows all the digits that it has as a DOUBLE.
            case FLOAT, DOUBLE ->
                spell(vector, Type.DOUBLE, value -> ((Double) value).isNaN() ? null : value.toString());
            case BINARY -> spell(vector, stored, value -> SPACED_HEX.formatHex((byte[]) value));
            case CHAR -> declared.equals(Type.BINARY) ? padded((BytesVector) vector, stored) : vector;
            default -> Casts.cast(vector, stored, Type.STRING);
        };
        return Casts.cast(text, Type.STRING, declared);
    }

    /** Hive's writer fills a CHAR with blanks, and as BINARY that shows. */
    private static Vector padded(BytesVector vector, Type stored) {
        return spell(vector, Type.STRING, value -> {
            String text = (String) value;
            return text + " ".repeat(Math.max(0, stored.precision() - text.codePointCount(0, text.length())));
        });
    }

    private static Vector spell(Vector vector, Type type, Function<Object, @Nullable String> spelling) {
        return Values.toVector(
                Type.STRING,
                IntStream.range(0, vector.size())
                        .mapToObj(row -> Values.get(type, vector, row))
                        .<@Nullable Object>map(value -> value == null ? null : spelling.apply(value))
                        .toList());
    }
}
