package dev.tenon.expression;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hive's rules for bringing values of different types together. */
public final class Coercions {
    /** Two numbers meet in the later of their kinds. */
    private static final List<Type.Kind> NUMBERS = List.of(
            Type.Kind.TINYINT,
            Type.Kind.SMALLINT,
            Type.Kind.INT,
            Type.Kind.BIGINT,
            Type.Kind.DECIMAL,
            Type.Kind.FLOAT,
            Type.Kind.DOUBLE);

    private static final List<Type.Kind> TIMES = List.of(Type.Kind.DATE, Type.Kind.TIMESTAMP, Type.Kind.INSTANT);

    private Coercions() {}

    /** Converts by {@link Casts}. A literal is converted at once. */
    public static Expression cast(Expression value, Type to) {
        if (value.type().equals(to)) {
            return value;
        }
        if (!Casts.isPossible(value.type(), to)) {
            throw TenonException.usage("There is no cast from " + value.type() + " to " + to + ".");
        }
        return Evaluator.computeIfConstant(new Call(Casts.CAST, to, List.of(value)));
    }

    /** The type that holds values of both types, as the branches of a CASE need. */
    public static Optional<Type> common(Type first, Type second) {
        return withinFamily(first, second)
                .or(() -> otherThanText(first, second)
                        .filter(other -> other.isNumeric() || Casts.isTime(other))
                        .map(other -> Type.STRING));
    }

    public static Optional<Type> forComparison(Type first, Type second) {
        return withinFamily(first, second)
                .or(() -> otherThanText(first, second)
                        .filter(other -> other.isNumeric() || Casts.isTime(other))
                        .map(other -> other.isNumeric() ? Type.DOUBLE : other));
    }

    private static Optional<Type> otherThanText(Type first, Type second) {
        return first.isText() ? Optional.of(second) : second.isText() ? Optional.of(first) : Optional.empty();
    }

    private static Optional<Type> withinFamily(Type first, Type second) {
        if (first.equals(second) || second.kind() == Type.Kind.VOID) {
            return Optional.of(first);
        }
        if (first.kind() == Type.Kind.VOID) {
            return Optional.of(second);
        }
        if (first.isNested()) {
            return NestedTypes.common(first, second, Coercions::withinFamily);
        }
        if (first.isNumeric() && second.isNumeric()) {
            return Optional.of(widerNumber(first, second));
        }
        if (first.isText() && second.isText()) {
            Type longer = first.precision() >= second.precision() ? first : second;
            return Optional.of(first.kind() == second.kind() ? longer : Type.STRING);
        }
        return Casts.isTime(first) && Casts.isTime(second)
                ? Optional.of(later(TIMES, first, second))
                : Optional.empty();
    }

    public static Type widerNumber(Type first, Type second) {
        Type wider = later(NUMBERS, first, second);
        if (wider.kind() != Type.Kind.DECIMAL) {
            return wider;
        }
        int integerDigits = Math.max(integerDigits(first), integerDigits(second));
        int scale = Math.min(Math.max(first.scale(), second.scale()), Type.MAX_PRECISION - integerDigits);
        return Type.decimal(integerDigits + scale, scale);
    }

    private static Type later(List<Type.Kind> order, Type first, Type second) {
        return order.indexOf(first.kind()) >= order.indexOf(second.kind()) ? first : second;
    }

    /** The digits before the point of an integer or a decimal. */
    public static int integerDigits(Type type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }

    /** Whether a value that both types can hold has the same words or bytes in each. */
    public static boolean isHeldAlike(Type first, Type second) {
        if (first.isNested()) {
            return NestedTypes.allParts(first, second, Coercions::isHeldAlike);
        }
        return (first.isIntegral() && second.isIntegral())
                || (first.isText() && second.isText())
                || (first.kind() == second.kind()
                        && first.layout() == second.layout()
                        && first.scale() == second.scale());
    }

    /** The two sides of a comparison, converted so that their words or bytes can be compared. */
    public static List<Expression> comparable(Expression first, Expression second, Settings settings) {
        // Beside a number, FALSE is 0 and TRUE is 1.
        if (first.type().equals(Type.BOOLEAN) && second.type().isNumeric()) {
            return comparable(cast(first, Type.TINYINT), second, settings);
        }
        if (second.type().equals(Type.BOOLEAN) && first.type().isNumeric()) {
            return comparable(first, cast(second, Type.TINYINT), settings);
        }
        Expression right = inTypeOfOther(respelled(second, first), first.type());
        Expression left = inTypeOfOther(respelled(first, second), right.type());

        Type type = forComparison(left.type(), right.type())
                .orElseThrow(() -> cannotCompare(left, right, ". CAST one of them, or both, to a common type."));
        if ((isLossy(left.type(), right.type()) || isLossy(right.type(), left.type()))
                && settings.enforces(Settings.TYPE_SAFETY)) {
            throw cannotCompare(
                    left,
                    right,
                    " safely: both would become double, which can make different values equal. CAST one to the"
                            + " other's type, or " + settings.waiverOf(Settings.TYPE_SAFETY) + ".");
        }
        if (type.isNested() && (losesPlaces(left.type(), type) || losesPlaces(right.type(), type))) {
            throw cannotCompare(left, right, " exactly: their decimals have no common type. CAST those of one.");
        }
        int scale = Math.max(left.type().scale(), right.type().scale());
        return type.kind() == Type.Kind.DECIMAL && type.scale() < scale
                ? List.of(WideDecimals.atScale(left, scale), WideDecimals.atScale(right, scale))
                : List.of(heldAs(left, type), heldAs(right, type));
    }

    /** The operands of BETWEEN, which all take one type. Integers and decimals compare by value as they are. */
    public static List<Expression> ranged(Expression value, Expression low, Expression high, Settings settings) {
        // Each pair must be one that could be compared alone.
        comparable(value, low, settings);
        comparable(value, high, settings);
        boolean padded = value.type().kind() == Type.Kind.CHAR;
        List<Expression> operands = padded
                ? List.of(value, low, high)
                : List.of(value, inTypeOfOther(low, value.type()), inTypeOfOther(high, value.type()));
        return forComparison(value.type(), operands.get(1).type())
                .flatMap(type -> forComparison(type, operands.get(2).type()))
                .filter(type -> type.isFloatingPoint() || Casts.isTime(type) || (padded && type.equals(Type.STRING)))
                .map(type ->
                        operands.stream().map(operand -> cast(operand, type)).toList())
                .orElse(operands);
    }

    /** Hive fits a constant to a column, to a field of one or to a CAST of either, and to no other expression. */
    public static boolean isReference(Expression value) {
        return value instanceof Column
                || (value instanceof Call call
                        && (call.function().equals(Call.FIELD)
                                || (call.function().equals(Call.CAST) && isReference(call.argument(0)))));
    }

    /** Beside a FLOAT column a text or a double, and beside a DECIMAL column a double, means the value that is spelled alike. */
    private static Expression respelled(Expression value, Expression other) {
        if (!(value instanceof Literal literal) || !isReference(other)) {
            return value;
        }
        boolean isDouble = literal.type().equals(Type.DOUBLE);
        if (other.type().equals(Type.FLOAT)
                && (isDouble || (literal.value() instanceof String text && text.equals(text.strip())))) {
            return cast(cast(value, Type.STRING), Type.FLOAT);
        }
        if (other.type().kind() == Type.Kind.DECIMAL
                && isDouble
                && literal.value() instanceof Double number
                && Double.isFinite(number)) {
            BigDecimal digits = BigDecimal.valueOf(number);
            int scale = Math.max(0, digits.scale());
            int precision = Math.max(1, digits.precision() - digits.scale()) + scale;
            return precision <= Type.MAX_PRECISION ? cast(value, Type.decimal(precision, scale)) : value;
        }
        return value;
    }

    private static Expression heldAs(Expression value, Type type) {
        return isHeldAlike(value.type(), type) ? value : cast(value, type);
    }

    private static boolean losesPlaces(Type from, Type to) {
        return from.isNested()
                ? !NestedTypes.allParts(from, to, (one, other) -> !losesPlaces(one, other))
                : to.kind() == Type.Kind.DECIMAL && to.scale() < from.scale();
    }

    private static boolean isLossy(Type exact, Type other) {
        if (exact.isNested() && other.isNested()) {
            return !NestedTypes.allParts(exact, other, (one, another) -> !isLossy(one, another));
        }

        return (exact.kind() == Type.Kind.BIGINT && (other.isText() || other.kind() == Type.Kind.DOUBLE))
                || (exact.kind() == Type.Kind.DECIMAL && other.isText());
    }

    private static TenonException cannotCompare(Expression left, Expression right, String rest) {
        return TenonException.usage("Cannot compare " + describe(left) + " with " + describe(right) + rest);
    }

    public static String describe(Expression value) {
        return Expressions.toSql(value) + " (" + value.type() + ")";
    }

    /** Gives a literal the other side's type if that keeps its value, which spares a cast of every row. */
    public static Expression inTypeOfOther(Expression value, Type other) {
        if (!(value instanceof Literal literal) || literal.value() == null) {
            return value;
        }
        Type type = literal.type();
        if (type.kind() == Type.Kind.STRING && other.kind() == Type.Kind.CHAR) {
            return cast(literal, Type.character(Integer.MAX_VALUE)) instanceof Literal unpadded
                    ? new Literal(Type.STRING, unpadded.value())
                    : value;
        }
        if (other.equals(Type.DATE)
                && literal.value() instanceof LocalDateTime time
                && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return new Literal(Type.DATE, time.toLocalDate());
        }
        if (isExact(other) && (isExact(type) || type.isText()) && cast(literal, other) instanceof Literal converted) {
            return isSameNumber(literal.value(), converted.value()) ? converted : value;
        }
        return value;
    }

    private static boolean isExact(Type type) {
        return type.isNumeric() && !type.isFloatingPoint();
    }

    private static boolean isSameNumber(Object original, @Nullable Object converted) {
        return converted != null
                && new BigDecimal(original.toString().strip()).compareTo(new BigDecimal(converted.toString())) == 0;
    }
}
