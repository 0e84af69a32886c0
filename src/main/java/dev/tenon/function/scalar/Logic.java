package dev.tenon.function.scalar;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.function.Definition;
import dev.tenon.function.Invocation;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;

/** Three-valued logic, and the tests that make two values of it. */
public final class Logic {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    Call.AND,
                    "a AND b: FALSE if either is, else NULL if either is",
                    Logic::connective,
                    (call, terms) -> new Conjunction(terms)),
            Definition.of(
                    Call.OR,
                    "a OR b: TRUE if either is, else NULL if either is",
                    Logic::connective,
                    (call, terms) -> input -> combine(terms, input, 1)),
            Definition.of(
                    Call.NOT,
                    "NOT a: the opposite; NULL stays NULL",
                    Logic::ofCondition,
                    (call, arguments) -> arguments.get(0).mapWords(truth -> truth ^ 1)),
            nullTest(Call.IS_NULL, "a IS NULL: whether it is NULL", true),
            nullTest(Call.IS_NOT_NULL, "a IS NOT NULL: whether it has a value", false),
            truthTest("istrue", "a IS TRUE: FALSE for NULL", 1, false),
            truthTest("isfalse", "a IS FALSE: FALSE for NULL", 0, false),
            truthTest("isnottrue", "a IS NOT TRUE: TRUE for NULL", 0, true),
            truthTest(Call.IS_NOT_FALSE, "a IS NOT FALSE: TRUE for NULL", 1, true));

    private Logic() {}

    private static Expression connective(Invocation given) {
        return given.expect(2, Invocation.ANY).returning(Type.BOOLEAN, given.each(given::condition));
    }

    private static Expression ofCondition(Invocation given) {
        return given.expect(1).returning(Type.BOOLEAN, given.condition(0));
    }

    private static Definition nullTest(String name, String description, boolean forNull) {
        return Definition.of(
                name,
                description,
                given -> given.expect(1).returning(Type.BOOLEAN, given.arguments()),
                (call, arguments) -> input -> {
                    Vector values = arguments.get(0).evaluate(input);
                    return Words.compute(values.size(), null, row -> Words.of(values.isNull(row) == forNull));
                });
    }

    private static Definition truthTest(String name, String description, long wanted, boolean forNull) {
        return Definition.of(name, description, Logic::ofCondition, (call, arguments) -> input -> {
            LongVector truth = arguments.get(0).words(input);
            return Words.compute(
                    truth.size(), null, row -> Words.of(truth.isNull(row) ? forNull : truth.values()[row] == wanted));
        });
    }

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
