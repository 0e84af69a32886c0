package dev.tenon.function.operator;

import dev.tenon.expression.Call;
import dev.tenon.expression.Connectives;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.Words;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;

/** Three-valued logic, and the tests that make two values of it. */
public final class Logic {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(Connectives.AND, "a AND b: FALSE if either is, else NULL if either is", Logic::connective),
            Definition.of(Connectives.OR, "a OR b: TRUE if either is, else NULL if either is", Logic::connective),
            Definition.of(
                    Call.NOT,
                    "NOT a: the opposite; NULL stays NULL",
                    Traits.STRICT,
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

    private static Definition.Scalar nullTest(String name, String description, boolean forNull) {
        return Definition.of(
                name,
                description,
                Traits.LENIENT,
                given -> given.expect(1).returning(Type.BOOLEAN, given.arguments()),
                (call, arguments) -> input -> {
                    Vector values = arguments.get(0).evaluate(input);
                    return Words.compute(values.size(), null, row -> Words.of(values.isNull(row) == forNull));
                });
    }

    private static Definition.Scalar truthTest(String name, String description, long wanted, boolean forNull) {
        return Definition.of(name, description, Traits.LENIENT, Logic::ofCondition, (call, arguments) -> input -> {
            LongVector truth = arguments.get(0).words(input);
            return Words.compute(
                    truth.size(), null, row -> Words.of(truth.isNull(row) ? forNull : truth.values()[row] == wanted));
        });
    }
}
