package dev.tenon.function.text;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;

/** The limit on what a function adds to one text, and the constants that keep a call within it. */
public final class Growth {
    private static final long MAX_BYTES = 16 * Units.MB;

    /** A text of ordinary size may grow this many times over. */
    private static final long SAFE_FACTOR = MAX_BYTES / (64 * Units.KB) - 1;

    private Growth() {}

    /** Such a row has an answer, so NULL would be a wrong one. */
    public static void check(String function, double addedBytes) {
        if (addedBytes > MAX_BYTES) {
            throw TenonException.data(
                    function + " would make a text of over " + Units.bytes(MAX_BYTES) + ". Check its arguments.", null);
        }
    }

    static boolean isFew(Expression count) {
        return count instanceof Literal literal && literal.value() instanceof Long value && value <= SAFE_FACTOR;
    }

    /** A Java character takes up to three bytes. */
    public static boolean isShort(Expression text) {
        return text instanceof Literal literal
                && literal.value() instanceof String value
                && 3L * value.length() <= SAFE_FACTOR;
    }
}
