package dev.tenon.function.operator;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.time.TimeSpans;
import dev.tenon.value.Decimals;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic and bit operators. Integers wrap in their type, as in Hive, and a division by zero is NULL. */
public final class Arithmetic {
    enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        POSITIVE_REMAINDER;

        boolean divides() {
            return this == DIVIDE || this == REMAINDER || this == POSITIVE_REMAINDER;
        }
    }

    public static final List<Definition> DEFINITIONS = List.of(
            operator("+", "a + b: the sum", Operation.ADD),
            operator("-", "a - b: the difference", Operation.SUBTRACT),
            operator("*", "a * b: the product", Operation.MULTIPLY),
            operator("/", "a / b: the quotient, which for integers is a double", Operation.DIVIDE),
            operator("%", "a % b: the remainder, with the sign of a", Operation.REMAINDER)
                    .alsoNamed("mod"),
            operator("pmod", "pmod(a, b): the remainder, with the sign of b", Operation.POSITIVE_REMAINDER),
            Definition.of(
                    "div",
                    "a DIV b: the quotient of two integers, without its fraction",
                    Traits.STRICT,
                    given -> given.expect(2).returning(Type.BIGINT, given.each(given::integer)),
                    (call, arguments) -> compile(Operation.DIVIDE, call, arguments)),
            Definition.of("negative", "-a: the opposite", Traits.STRICT, Arithmetic::sameNumber, Arithmetic::negate),
            Definition.shorthand(
                    "positive",
                    "+a: the number itself",
                    given -> given.expect(1).type(0).equals(Type.VOID) ? Literal.NULL : given.number(0)),
            bitwise("&", "a & b: the bits set in both", (left, right) -> left & right),
            bitwise("|", "a | b: the bits set in either", (left, right) -> left | right),
            bitwise("^", "a ^ b: the bits set in just one", (left, right) -> left ^ right),
            Definition.of(
                    "~",
                    "~a: the bits inverted",
                    Traits.STRICT,
                    given -> given.expect(1).returning(given.integer(0).type(), given.integer(0)),
                    (call, arguments) -> arguments.get(0).mapWords(word -> ~word)));

    private Arithmetic() {}

    private static Definition.Scalar operator(String name, String description, Operation operation) {
        return Definition.of(
                name,
                description,
                Traits.STRICT,
                given -> resolve(operation, given.expect(2)),
                (call, arguments) -> compile(operation, call, arguments));
    }

    private static Expression resolve(Operation operation, Invocation given) {
        if ((operation == Operation.ADD || operation == Operation.SUBTRACT)
                && given.arguments().stream()
                        .anyMatch(
                                side -> Casts.isTime(side.type()) || side.type().equals(Type.INTERVAL))) {
            return TimeSpans.combine(given);
        }
        Expression left = given.number(0);
        Expression right = given.number(1);
        Type known = given.type(given.type(0).equals(Type.VOID) ? 1 : 0);
        boolean divides = operation == Operation.DIVIDE;
        // A bare NULL takes the other side's type. Beside a decimal, Hive takes it for a double.
        if (!divides
                && Expressions.types(given.arguments()).contains(Type.VOID)
                && !known.isText()
                && known.kind() != Type.Kind.DECIMAL) {
            return new Literal(known, null);
        }
        Type wider = Coercions.widerNumber(left.type(), right.type());
        if (wider.kind() == Type.Kind.DECIMAL || (divides && wider.isIntegral() && dividesExactly(given.settings()))) {
            return given.returning(DecimalArithmetic.resultType(operation, left, right), left, right);
        }
        Type type = divides ? Type.DOUBLE : wider;
        return type.isIntegral()
                ? given.returning(type, left, right)
                : given.returning(type, Coercions.cast(left, type), Coercions.cast(right, type));
    }

    private static boolean dividesExactly(Settings settings) {
        return !settings.get(Settings.COMPATIBILITY).equals(Settings.COMPATIBILITY.defaultValue());
    }

    private static Kernel compile(Operation operation, Call call, List<Kernel> arguments) {
        Kernel left = arguments.get(0);
        Kernel right = arguments.get(1);
        Type type = call.type();
        if (type.kind() == Type.Kind.DECIMAL) {
            DecimalArithmetic decimals = new DecimalArithmetic(operation, call);
            return input -> decimals.apply(left.evaluate(input), right.evaluate(input));
        }
        return type.isIntegral()
                ? input -> ofIntegers(operation, left.words(input), right.words(input), Words.spareBits(type))
                : input -> ofFloatingPoint(operation, left.words(input), right.words(input), type.equals(Type.FLOAT));
    }

    private static Vector ofIntegers(Operation operation, LongVector left, LongVector right, int spareBits) {
        boolean[] nulls = Nulls.either(left.nulls(), right.nulls());
        if (operation.divides()) {
            return ofDivision(operation, left.values(), right.values(), spareBits, nulls);
        }
        long[] first = left.values();
        long[] second = right.values();
        long[] result = new long[first.length];
        // A loop with no choice in it works on several rows at once.
        if (operation == Operation.MULTIPLY) {
            for (int row = 0; row < result.length; row++) {
                result[row] = Words.wrap(first[row] * second[row], spareBits);
            }
        } else {
            long sign = operation == Operation.ADD ? 1 : -1;
            for (int row = 0; row < result.length; row++) {
                result[row] = Words.wrap(first[row] + sign * second[row], spareBits);
            }
        }
        return new LongVector(result, nulls);
    }

    private static Vector ofDivision(
            Operation operation, long[] dividends, long[] divisors, int spareBits, boolean @Nullable [] inherited) {
        long[] result = new long[dividends.length];
        NullFlags nulls = new NullFlags(result.length, inherited);
        for (int row = 0; row < result.length; row++) {
            if (divisors[row] == 0) {
                nulls.set(row);
                continue;
            }
            long exact = switch (operation) {
                case DIVIDE -> dividends[row] / divisors[row];
                case REMAINDER -> dividends[row] % divisors[row];
                default -> Math.floorMod(dividends[row], divisors[row]);
            };
            result[row] = Words.wrap(exact, spareBits);
        }
        return new LongVector(result, nulls.toArray());
    }

    private static Vector ofFloatingPoint(Operation operation, LongVector left, LongVector right, boolean single) {
        long[] result = new long[left.size()];
        NullFlags nulls = new NullFlags(result.length, Nulls.either(left.nulls(), right.nulls()));
        boolean divides = operation.divides();
        for (int row = 0; row < result.length; row++) {
            double first = left.doubleAt(row);
            double second = right.doubleAt(row);
            if (divides && second == 0) {
                nulls.set(row);
                continue;
            }
            double value = switch (operation) {
                case ADD -> first + second;
                case SUBTRACT -> first - second;
                case MULTIPLY -> first * second;
                case DIVIDE -> first / second;
                case REMAINDER -> first % second;
                case POSITIVE_REMAINDER -> (first % second + second) % second;
            };
            result[row] = Words.of(single ? (float) value : value);
        }
        return new LongVector(result, nulls.toArray());
    }

    private static Expression sameNumber(Invocation given) {
        if (given.expect(1).type(0).equals(Type.INTERVAL)) {
            return TimeSpans.negated(given);
        }
        Expression number = given.expect(1).number(0);
        return given.type(0).equals(Type.VOID) ? Literal.NULL : given.returning(number.type(), number);
    }

    private static Kernel negate(Call call, List<Kernel> arguments) {
        Kernel number = arguments.get(0);
        Type type = call.type();
        if (type.layout() == Type.Layout.PAIR) {
            return input -> Decimals.map(number.evaluate(input), type, type, BigDecimal::negate);
        }
        int spareBits = Words.spareBits(type);
        return type.isFloatingPoint()
                ? number.mapWords(word -> Words.of(-Words.toDouble(word)))
                : number.mapWords(word -> Words.wrap(-word, spareBits));
    }

    private static Definition.Scalar bitwise(String name, String description, LongBinaryOperator operator) {
        return Definition.of(
                name,
                description,
                Traits.STRICT,
                given -> {
                    List<Expression> sides = given.expect(2).each(given::integer);
                    return given.returning(
                            Coercions.widerNumber(
                                    sides.get(0).type(), sides.get(1).type()),
                            sides);
                },
                (call, arguments) -> input -> {
                    LongVector left = arguments.get(0).words(input);
                    LongVector right = arguments.get(1).words(input);
                    return Words.compute(
                            left.size(),
                            Nulls.either(left.nulls(), right.nulls()),
                            row -> operator.applyAsLong(left.values()[row], right.values()[row]));
                });
    }
}
