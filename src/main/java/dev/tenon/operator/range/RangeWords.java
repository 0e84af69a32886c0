package dev.tenon.operator.range;

import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Inequality;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.SortKeys;
import org.jspecify.annotations.Nullable;

/** Spells both sides of one inequality as words, such that it can hold only if the table's word is at most the probe's. */
final class RangeWords {
    private final Inequality inequality;
    private final Side build;
    /** For types that are wider than a word. */
    private final @Nullable SortedValues known;

    RangeWords(Inequality inequality, Side build, Vector buildValues) {
        this.inequality = inequality;
        this.build = build;
        Type type = inequality.of(build).type();
        known = buildValues instanceof LongVector ? null : new SortedValues(type, SortedValues.sort(type, buildValues));
    }

    long[] of(Side side, Vector values) {
        long[] ordered = known != null
                ? known.places(values)
                : inequality.of(side).type().isFloatingPoint()
                        ? SortKeys.asOrderedWords((LongVector) values).values()
                        : ((LongVector) values).values();
        // The complement of a word has the opposite order.
        long flip = inequality.lesser() == build ? 0 : -1;
        long less = inequality.strict() && side != build ? 1 : 0;
        long[] words = new long[ordered.length];
        for (int row = 0; row < words.length; row++) {
            words[row] = Math.max(ordered[row] ^ flip, Long.MIN_VALUE + less) - less;
        }
        boolean[] nulls = values.nulls();
        if (nulls != null) {
            for (int row : Rows.where(nulls, true)) {
                words[row] = (inequality.nullIsLeast(side) ? Long.MIN_VALUE : Long.MAX_VALUE) ^ flip;
            }
        }
        return words;
    }
}
