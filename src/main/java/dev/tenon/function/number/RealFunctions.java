package dev.tenon.function.number;

import static dev.tenon.function.define.Parameter.NUMBER;

import dev.tenon.expression.Coercions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/** Roots, logarithms and trigonometry, all on doubles. An argument outside a function's domain gives NULL. */
public final class RealFunctions {
    private static final double LN_2 = Math.log(2);

    public static final List<Definition> DEFINITIONS = List.of(
            partial("sqrt", "the square root; NULL below 0", Math::sqrt, value -> value < 0),
            total("cbrt", "the cube root", Math::cbrt),
            total("exp", "e to the power a", Math::exp),
            logarithm("ln", "the natural logarithm", Math::log),
            logarithm("log2", "the logarithm to base 2", value -> Math.log(value) / LN_2),
            logarithm("log10", "the logarithm to base 10", Math::log10),
            Definition.of(
                    "log",
                    "log([base, ]a): the logarithm, by default natural; NULL unless base is above 1 and a above 0",
                    Traits.STRICT,
                    given -> given.expect(1, 2).size() == 1
                            ? given.call("ln", given.get(0))
                            : Parameter.signature(Type.DOUBLE, NUMBER, NUMBER).resolve(given),
                    Rowwise.words((operands, row) -> {
                        double base = operands.number(0, row);
                        double value = operands.number(1, row);
                        return base <= 1 || value <= 0
                                ? operands.noAnswer(row)
                                : Words.of(Math.log(value) / Math.log(base));
                    })),
            Definition.of(
                            "power",
                            "power(a, b): a to the power b",
                            Traits.STRICT,
                            Parameter.signature(Type.DOUBLE, NUMBER, NUMBER),
                            Rowwise.words((operands, row) ->
                                    Words.of(Math.pow(operands.number(0, row), operands.number(1, row)))))
                    .alsoNamed("pow"),
            Definition.of(
                    "sign",
                    "sign(a): -1, 0 or 1; an int for a decimal, else a double",
                    Traits.STRICT,
                    given -> Coercions.cast(
                            Parameter.signature(Type.DOUBLE, NUMBER).resolve(given),
                            given.type(0).kind() == Type.Kind.DECIMAL
                                            || given.type(0).equals(Type.VOID)
                                    ? Type.INT
                                    : Type.DOUBLE),
                    Rowwise.words((operands, row) -> {
                        double value = operands.number(0, row);
                        return Words.of(value > 0 ? 1.0 : value < 0 ? -1.0 : 0.0);
                    })),
            total("sin", "the sine of a radians", Math::sin),
            total("cos", "the cosine of a radians", Math::cos),
            total("tan", "the tangent of a radians", Math::tan),
            partial("asin", "the arc sine; NULL outside -1 to 1", Math::asin, value -> Math.abs(value) > 1),
            partial("acos", "the arc cosine; NULL outside -1 to 1", Math::acos, value -> Math.abs(value) > 1),
            total("atan", "the arc tangent", Math::atan),
            total("sinh", "the hyperbolic sine", Math::sinh),
            total("cosh", "the hyperbolic cosine", Math::cosh),
            total("tanh", "the hyperbolic tangent", Math::tanh),
            total("degrees", "a radians in degrees", Math::toDegrees),
            total("radians", "a degrees in radians", Math::toRadians),
            constant("pi", "the ratio of a circle to its diameter", Math.PI),
            constant("e", "the base of natural logarithms", Math.E));

    private RealFunctions() {}

    private static Definition.Scalar total(String name, String result, DoubleUnaryOperator function) {
        return partial(name, result, function, value -> false);
    }

    private static Definition.Scalar logarithm(String name, String result, DoubleUnaryOperator function) {
        return partial(name, result + "; NULL unless a is above 0", function, value -> value <= 0);
    }

    private static Definition.Scalar partial(
            String name, String result, DoubleUnaryOperator function, DoublePredicate undefined) {
        return Definition.of(
                name,
                name + "(a): " + result,
                Traits.STRICT,
                Parameter.signature(Type.DOUBLE, NUMBER),
                Rowwise.words((operands, row) -> {
                    double value = operands.number(0, row);
                    return undefined.test(value) ? operands.noAnswer(row) : Words.of(function.applyAsDouble(value));
                }));
    }

    private static Definition.Scalar constant(String name, String result, double value) {
        return Definition.shorthand(name, name + "(): " + result, given -> {
            given.expect(0);
            return new Literal(Type.DOUBLE, value);
        });
    }
}
