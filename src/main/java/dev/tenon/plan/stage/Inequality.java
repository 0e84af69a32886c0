package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.plan.Side;
import org.jspecify.annotations.Nullable;

/**
 * A comparison that every matching pair of a join meets, and that rows can therefore be searched by. The residual still decides.
 *
 * @param open the side whose NULL passes, as in {@code b.to IS NULL OR a.t < b.to}
 */
public record Inequality(
        Column left,
        Column right,
        Side lesser,
        boolean strict,
        @Nullable Side open) {
    public Column of(Side side) {
        return side.of(left, right);
    }

    /** Whether that side's NULL counts as the least value. It is the greatest otherwise. */
    public boolean nullIsLeast(Side side) {
        return (side == open) == (side == lesser);
    }
}
