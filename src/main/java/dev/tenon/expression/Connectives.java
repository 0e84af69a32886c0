package dev.tenon.expression;

import dev.tenon.value.NullFlags;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Vector;
import java.util.List;

/** AND and OR, of which conditions are put together. */
public final class Connectives {
    public static final Routine AND = new Routine(Call.AND, Traits.LENIENT, (call, terms) -> new Conjunction(terms));
    public static final Routine OR =
            new Routine(Call.OR, Traits.LENIENT, (call, terms) -> input -> combine(terms, input, 1));

    private Connectives() {}

    /** AND or OR, by the value that decides the result whatever the other terms are. */
    private static Vector combine(List<Kernel> terms, Input input, long decisive) {
        long[] decided = new long[input.size()];
        boolean[] anyNull = null;
        for (Kernel term : terms) {
            LongVector truth = term.words(input);
            long[] values = truth.values();
            boolean[] nulls = truth.nulls();
            for (int row = 0; row < decided.length; row++) {
                decided[row] |= nulls != null && nulls[row] ? 0 : values[row] ^ decisive ^ 1;
            }
            anyNull = Nulls.either(anyNull, nulls);
        }
        NullFlags unknown = new NullFlags(decided.length, null);
        for (int row = 0; row < decided.length; row++) {
            if (anyNull != null && anyNull[row] && decided[row] == 0) {
                unknown.set(row);
            }
            decided[row] ^= decisive ^ 1;
        }
        return new LongVector(decided, unknown.toArray());
    }

    private record Conjunction(List<Kernel> terms) implements Kernel {
        @Override
        public Vector evaluate(Input input) {
            return combine(terms, input, 0);
        }

        /** As a filter, each term sees only the rows that passed those before it. */
        @Override
        public int[] matching(Input input) {
            int[] rows = terms.get(0).matching(input);
            for (int index = 1; index < terms.size() && rows.length > 0; index++) {
                rows = Input.pick(rows, terms.get(index).matching(input.select(rows)));
            }
            return rows;
        }
    }
}
