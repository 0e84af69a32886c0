package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;

/**
 * One value for each group. It leaves out NULLs, and is NULL if there is nothing else.
 *
 * <p>Each function can combine its own results, so the same aggregation runs before and after a shuffle. The binder writes
 * the rest of SQL's in terms of these: a count is a sum of booleans, and a mean is a quotient of sums.
 *
 * @param output for a sum, a BIGINT, a DOUBLE, a DECIMAL of 38 digits whose range has not been checked, or a {@link #wideSum}
 */
public record Aggregation(Column output, Kind kind, Expression argument) {
    public enum Kind {
        SUM,
        MIN,
        MAX
    }

    /** What a sum of decimals of over 18 digits is kept in: 128 bits that wrap, and how often they have, net. */
    public static Type wideSum(int scale) {
        return Type.struct(
                List.of(new Field("total", Type.decimal(Type.MAX_PRECISION, scale)), new Field("laps", Type.BIGINT)));
    }

    boolean rounds() {
        return kind == Kind.SUM && output.type().isFloatingPoint();
    }
}
