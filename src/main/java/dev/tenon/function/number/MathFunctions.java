package dev.tenon.function.number;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.Decimals;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/** Functions of numbers. */
public final class MathFunctions {
    /** Beyond the digits of any double, on either side of the point. */
    private static final int MAX_PLACES = 400;

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "abs",
                    "abs(a): the magnitude",
                    Traits.STRICT,
                    MathFunctions::resolveAbs,
                    MathFunctions::compileAbs),
            Definition.of(
                    "round",
                    "round(a[, places]): the nearest number with that many places; halves go away from zero",
                    Traits.STRICT,
                    MathFunctions::resolveRound,
                    (call, arguments) -> compileRound(call, arguments, RoundingMode.HALF_UP)),
            Definition.of(
                    "bround",
                    "bround(a[, places]): the nearest number with that many places; halves go to the even digit",
                    Traits.STRICT,
                    MathFunctions::resolveRound,
                    (call, arguments) -> compileRound(call, arguments, RoundingMode.HALF_EVEN)),
            shift("shiftleft", "left", (value, bits) -> value << bits, (value, bits) -> value << bits),
            shift(
                    "shiftright",
                    "right, keeping the sign",
                    (value, bits) -> value >> bits,
                    (value, bits) -> value >> bits),
            shift(
                    "shiftrightunsigned",
                    "right, with zeros coming in",
                    (value, bits) -> value >>> bits,
                    (value, bits) -> value >>> bits),
            whole("floor", "floor(a): the greatest whole number not above a", RoundingMode.FLOOR, Math::floor),
            whole("ceil", "ceil(a): the least whole number not below a", RoundingMode.CEILING, Math::ceil)
                    .alsoNamed("ceiling"));

    private MathFunctions() {}

    private static Expression resolveAbs(Invocation given) {
        Expression number = given.expect(1).number(0);
        Type type = number.type();
        Type result =
                type.isFloatingPoint() ? Type.DOUBLE : type.isIntegral() ? Coercions.widerNumber(type, Type.INT) : type;
        return given.returning(result, Coercions.cast(number, result));
    }

    private static Kernel compileAbs(Call call, List<Kernel> arguments) {
        Kernel number = arguments.get(0);
        Type type = call.type();
        if (type.layout() == Type.Layout.PAIR) {
            return input -> Decimals.map(number.evaluate(input), type, type, BigDecimal::abs);
        }
        int spareBits = Words.spareBits(type);
        return type.isFloatingPoint()
                ? number.mapWords(word -> Words.of(Math.abs(Words.toDouble(word))))
                : number.mapWords(word -> Words.wrap(Math.abs(word), spareBits));
    }

    public static Expression resolveRound(Invocation given) {
        Expression number = given.expect(1, 2).number(0);
        Expression second = given.size() == 1 ? new Literal(Type.INT, 0L) : given.integer(1);
        if (!(second instanceof Literal literal && literal.value() instanceof Long wanted)) {
            throw given.wrong(1, "a constant number of places");
        }
        int places = (int) Math.max(-MAX_PLACES, Math.min(wanted, MAX_PLACES));
        Type type = number.type();
        if (type.kind() == Type.Kind.DECIMAL) {
            int integerDigits = Coercions.integerDigits(type) + (places < type.scale() ? 1 : 0);
            int scale = Math.max(0, Math.min(places, Type.MAX_PRECISION));
            type = Type.decimal(Math.min(integerDigits + scale, Type.MAX_PRECISION), scale);
        }
        return given.type(0).equals(Type.VOID)
                ? Literal.NULL
                : given.returning(type, number, new Literal(Type.INT, (long) places));
    }

    public static Kernel compileRound(Call call, List<Kernel> arguments, RoundingMode mode) {
        Kernel number = arguments.get(0);
        Type from = call.argument(0).type();
        Type type = call.type();
        int places = ((Long) requireNonNull(((Literal) call.argument(1)).value())).intValue();
        UnaryOperator<BigDecimal> round = value -> value.setScale(places, mode);
        if (type.isFloatingPoint()) {
            boolean single = type.equals(Type.FLOAT);
            return number.mapWords(word -> {
                double value = Words.toDouble(word);
                if (!Double.isFinite(value)) {
                    return word;
                }
                BigDecimal rounded = round.apply(BigDecimal.valueOf(value));
                return Words.of(single ? rounded.floatValue() : rounded.doubleValue());
            });
        }
        // A cast rounds halves away from zero.
        if (places >= from.scale() || (places >= 0 && mode == RoundingMode.HALF_UP)) {
            return input -> Casts.cast(number.evaluate(input), from, type);
        }
        if (places >= 0) {
            return input -> Decimals.map(number.evaluate(input), from, type, round);
        }
        Type wide = Type.decimal(Type.MAX_PRECISION, 0);
        return input -> Casts.cast(Decimals.map(number.evaluate(input), from, wide, round), wide, type);
    }

    private static Definition.Scalar whole(
            String name, String description, RoundingMode mode, DoubleUnaryOperator function) {
        return Definition.of(name, description, Traits.STRICT, MathFunctions::resolveWhole, (call, arguments) -> {
            Kernel number = arguments.get(0);
            Type from = call.argument(0).type();
            return from.isFloatingPoint()
                    ? number.mapWords(word -> (long) function.applyAsDouble(Words.toDouble(word)))
                    : input ->
                            Decimals.map(number.evaluate(input), from, call.type(), value -> value.setScale(0, mode));
        });
    }

    private static Expression resolveWhole(Invocation given) {
        Expression number = given.expect(1).number(0);
        Type type = number.type();
        if (type.isIntegral()) {
            return Coercions.cast(number, Type.BIGINT);
        }
        int digits = Math.min(Coercions.integerDigits(type) + 1, Type.MAX_PRECISION);
        return given.returning(type.isFloatingPoint() ? Type.BIGINT : Type.decimal(digits, 0), number);
    }

    /** As in Java, the distance counts modulo the width, and narrow integers become ints first. */
    private static Definition.Scalar shift(
            String name, String direction, IntBinaryOperator ofInt, LongBinaryOperator ofLong) {
        return Definition.of(
                name,
                name + "(a, n): the bits of an int or a bigint moved n places " + direction,
                Traits.STRICT,
                given -> {
                    Expression value = given.expect(2).integer(0);
                    return given.returning(Coercions.widerNumber(value.type(), Type.INT), value, given.integer(1));
                },
                (call, arguments) -> {
                    boolean wide = call.type().equals(Type.BIGINT);
                    return Rowwise.words((operands, row) -> wide
                                    ? ofLong.applyAsLong(operands.word(0, row), operands.word(1, row))
                                    : ofInt.applyAsInt((int) operands.word(0, row), (int) operands.word(1, row)))
                            .compile(call, arguments);
                });
    }
}
