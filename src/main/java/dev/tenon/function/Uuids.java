package dev.tenon.function;

import dev.tenon.common.Settings;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Spells random numbers as a UUID of version 4. */
public final class Uuids {
    private Uuids() {}

    /** {@code draw} gives another random DOUBLE from 0 up to 1 each time. */
    public static Expression of(Supplier<Expression> draw, Settings settings) {
        IntFunction<Expression> bits = count -> Coercions.cast(
                Functions.call("*", List.of(draw.get(), new Literal(Type.DOUBLE, Math.scalb(1.0, count))), settings),
                Type.BIGINT);
        Expression withVariant =
                Functions.call("|", List.of(bits.apply(14), new Literal(Type.BIGINT, 0x8000L)), settings);
        return Functions.call(
                "printf",
                List.of(
                        new Literal(Type.STRING, "%08x-%04x-4%03x-%04x-%012x"),
                        bits.apply(32),
                        bits.apply(16),
                        bits.apply(12),
                        withVariant,
                        bits.apply(48)),
                settings);
    }
}
