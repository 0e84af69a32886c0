package dev.tenon.planner.condition;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns limits on a difference, such as {@code abs(a.t - b.t) <= 60} or {@code datediff(a.d, b.d) BETWEEN 0 AND 7}, into
 * comparisons of one side with the other. These hold wherever the limits do, though not only there.
 */
final class Bands {
    /** Beyond this, a sum of decimals may be rounded. */
    private static final int MOST_DIGITS = 30;

    /** A limit up to this many bits is the same as an integer and as a double. */
    private static final int EXACT_BITS = 50;

    private final Map<Expression, BigDecimal> least = new LinkedHashMap<>();
    private final Map<Expression, BigDecimal> greatest = new LinkedHashMap<>();

    private Bands() {}

    static List<Expression> impliedBy(TermSides sides, List<Expression> terms) {
        Bands bands = new Bands();
        terms.forEach(bands::note);
        return Stream.concat(bands.least.keySet().stream(), bands.greatest.keySet().stream())
                .distinct()
                .filter(value -> sides.across("-", value).isPresent()
                        || sides.across("datediff", value).isPresent())
                .flatMap(value -> around((Call) value, bands.least.get(value), bands.greatest.get(value)).stream())
                .toList();
    }

    private void note(Expression term) {
        if (!(term instanceof Call call) || !Set.of("<", "<=", ">", ">=").contains(call.function())) {
            return;
        }
        int constant = call.argument(0) instanceof Literal ? 0 : 1;
        if (!(call.argument(constant) instanceof Literal literal && literal.value() instanceof Number number)
                || !Double.isFinite(number.doubleValue())) {
            return;
        }
        BigDecimal limit = number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
        Expression value = beforeWidening(call.argument(1 - constant));
        boolean isUpper = call.function().startsWith("<") == (constant == 1);
        if (isUpper && value instanceof Call absolute && absolute.function().equals("abs")) {
            Expression signed = beforeWidening(absolute.argument(0));
            least.merge(signed, limit.negate(), BigDecimal::max);
            greatest.merge(signed, limit, BigDecimal::min);
        } else if (isUpper) {
            greatest.merge(value, limit, BigDecimal::min);
        } else {
            least.merge(value, limit, BigDecimal::max);
        }
    }

    /** A cast that changes no small number. */
    private static Expression beforeWidening(Expression value) {
        if (!(value instanceof Call cast && cast.function().equals(Call.CAST))) {
            return value;
        }
        Type from = cast.argument(0).type();
        Type to = cast.type();
        boolean keepsDigits = to.kind() == Type.Kind.DECIMAL
                && (from.isIntegral() || (from.kind() == Type.Kind.DECIMAL && to.scale() >= from.scale()));
        return keepsDigits
                        || (from.isIntegral() && to.isIntegral() && Words.spareBits(to) < Words.spareBits(from))
                        || ((from.isIntegral() || from.equals(Type.FLOAT)) && to.equals(Type.DOUBLE))
                ? cast.argument(0)
                : value;
    }

    /** The minuend lies between the subtrahend plus the two limits, of which one may be absent. */
    private static List<Expression> around(Call difference, @Nullable BigDecimal low, @Nullable BigDecimal high) {
        Expression value = difference.argument(0);
        Expression centre = difference.argument(1);
        Type type = difference.type();
        if (difference.function().equals("datediff")) {
            Expression epoch = Coercions.cast(new Literal(Type.STRING, "1970-01-01"), Type.DATE);
            value = call("datediff", value, epoch);
            centre = call("datediff", centre, epoch);
        }
        BigDecimal widest = Stream.of(low, high)
                .filter(Objects::nonNull)
                .map(BigDecimal::abs)
                .reduce(BigDecimal.ZERO, BigDecimal::max);
        int bits = Long.SIZE - (type.isIntegral() ? Words.spareBits(type) : 0);
        if (!type.isNumeric() || widest.compareTo(BigDecimal.valueOf(1L << Math.min(bits - 4, EXACT_BITS))) > 0) {
            return List.of();
        }
        if (type.isIntegral() && low != null && high != null) {
            return amongIntegers(value, centre, whole(low, false), whole(high, true), bits);
        }
        List<Expression> implied = new ArrayList<>();
        // NaN is greater than any lower limit, whatever it came of.
        if (low != null && (high != null || !type.isFloatingPoint())) {
            implied.add(end(value, centre, type, low, false));
        }
        if (high != null) {
            implied.add(end(value, centre, type, high, true));
        }
        return implied;
    }

    private static long whole(BigDecimal limit, boolean isUpper) {
        return limit.setScale(0, isUpper ? RoundingMode.CEILING : RoundingMode.FLOOR)
                .longValue();
    }

    private static Expression end(Expression value, Expression centre, Type type, BigDecimal limit, boolean isUpper) {
        String comparison = isUpper ? "<=" : ">=";
        if (type.isIntegral()) {
            Expression start = Coercions.cast(centre, Type.BIGINT);
            Expression number = Coercions.cast(value, Type.BIGINT);
            return call(
                    comparison,
                    unlessItCanWrap(type, number, number, isUpper ? Long.MIN_VALUE : Long.MAX_VALUE),
                    unlessItCanWrap(
                            type,
                            start,
                            call("+", start, word(whole(limit, isUpper))),
                            isUpper ? Long.MAX_VALUE : Long.MIN_VALUE));
        }
        if (type.kind() == Type.Kind.DECIMAL
                && type.precision() <= MOST_DIGITS
                && limit.abs()
                                .compareTo(BigDecimal.TEN
                                        .pow(type.precision() - type.scale())
                                        .subtract(BigDecimal.ONE))
                        < 0) {
            BigDecimal distance = limit.setScale(type.scale(), isUpper ? RoundingMode.CEILING : RoundingMode.FLOOR);
            return call(comparison, value, call("+", centre, new Literal(type, distance)));
        }
        // The difference is rounded, so the true one may be a little further out. Decimals are rounded again as
        // doubles.
        double outwards = isUpper ? 1 : -1;
        double rounding = type.isFloatingPoint() ? Float.MIN_NORMAL : Math.pow(10, -type.scale());
        Expression start = Coercions.cast(centre, Type.DOUBLE);
        if (!type.isFloatingPoint()) {
            start = call("+", start, call("*", call("abs", start), new Literal(Type.DOUBLE, outwards * 1e-14)));
        }
        double distance = limit.doubleValue() + outwards * (rounding + 1e-6 * Math.abs(limit.doubleValue()));
        return call(
                comparison, Coercions.cast(value, Type.DOUBLE), call("+", start, new Literal(Type.DOUBLE, distance)));
    }

    /** No difference wraps unless one of its numbers is far below zero or near the greatest. Such a number meets every other. */
    private static Expression unlessItCanWrap(Type type, Expression number, Expression result, long otherwise) {
        long greatest = Long.MAX_VALUE >> Words.spareBits(type);
        long margin = greatest >> 7;
        return call(
                "if",
                call(Call.OR, call("<", number, word(-margin)), call(">", number, word(greatest - margin))),
                word(otherwise),
                result);
    }

    /**
     * Integers wrap, and the least is its own absolute value, so far values can pass for near ones. They are near on a circle of half
     * the type's values. That is cut open far from zero, and a band that crosses the cut takes in everything.
     */
    private static List<Expression> amongIntegers(Expression value, Expression centre, long from, long to, int bits) {
        long last = (1L << (bits - 1)) - 1;
        UnaryOperator<Expression> place =
                number -> call("&", call("+", Coercions.cast(number, Type.BIGINT), word(last / 2)), word(last));
        Expression middle = place.apply(centre);
        Expression isInside = Expressions.and(between(middle, word(Math.max(0, -from)), word(last - Math.max(0, to))));
        return between(
                place.apply(value),
                call("if", isInside, call("+", middle, word(from)), word(0)),
                call("if", isInside, call("+", middle, word(to)), word(last)));
    }

    private static List<Expression> between(Expression value, Expression low, Expression high) {
        return Expressions.conjuncts(call("between", value, low, high));
    }

    private static Literal word(long value) {
        return new Literal(Type.BIGINT, value);
    }

    private static Expression call(String function, Expression... arguments) {
        return Functions.call(function, List.of(arguments), Settings.DEFAULTS);
    }
}
