package dev.tenon.value;

import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Primitive values as Hive hands them to Java code. */
public final class JavaValues {
    private JavaValues() {}

    /** A number has the class of its own width, a decimal is a {@code Double}, and a time is its text. */
    public static @Nullable Object of(Type type, Vector vector, int row) {
        Object value = Values.get(type, vector, row);
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN, BIGINT, DOUBLE, BINARY -> value;
            case TINYINT -> Byte.valueOf(((Long) value).byteValue());
            case SMALLINT -> Short.valueOf(((Long) value).shortValue());
            case INT -> Integer.valueOf(((Long) value).intValue());
            case FLOAT -> Float.valueOf(((Double) value).floatValue());
            case DECIMAL -> Double.valueOf(((BigDecimal) value).doubleValue());
            default -> ValueText.format(type, value);
        };
    }

    /** The class of what {@link #of} gives. */
    public static Class<?> classOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.class;
            case TINYINT -> Byte.class;
            case SMALLINT -> Short.class;
            case INT -> Integer.class;
            case BIGINT -> Long.class;
            case FLOAT -> Float.class;
            case DOUBLE, DECIMAL -> Double.class;
            case BINARY -> byte[].class;
            default -> String.class;
        };
    }
}
