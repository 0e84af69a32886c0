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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Turns limits on a difference, such as {@code abs(a.t - b.t) <= 60} or {@code datediff(a.d, b.d) BETWEEN 0 AND 7}, into
 * comparisons of one side with the other. These hold wherever the limits do, though not only there.
 */
final class Bands {
    /** Beyond this, a sum of decimals may be rounded. */
    private static final int MOST_DIGITS = 30;

    private final Map<Expression, BigDecimal> least = new LinkedHashMap<>();
    private final Map<Expression, BigDecimal> greatest = new HashMap<>();

    private Bands() {}

    static List<Expression> impliedBy(TermSides sides, List<Expression> terms) {
        Bands bands = new Bands();
        terms.forEach(bands::note);
        List<Expression> implied = new ArrayList<>();
        bands.least.forEach((value, low) -> {
            BigDecimal high = bands.greatest.get(value);
            if (high != null
                    && value instanceof Call difference
                    && (sides.across("-", value).isPresent()
                            || sides.across("datediff", value).isPresent())) {
                implied.addAll(around(difference, low, high));
            }
        });
        return implied;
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
            least.merge(absolute.argument(0), limit.negate(), BigDecimal::max);
            greatest.merge(absolute.argument(0), limit, BigDecimal::min);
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
        return keepsDigits || (from.isIntegral() && (to.equals(Type.BIGINT) || to.equals(Type.DOUBLE)))
                ? cast.argument(0)
                : value;
    }

    /** The minuend lies between the subtrahend plus the two limits. */
    private static List<Expression> around(Call difference, BigDecimal low, BigDecimal high) {
        Expression value = difference.argument(0);
        Expression centre = difference.argument(1);
        Type type = difference.type();
        if (low.abs().max(high.abs()).compareTo(BigDecimal.valueOf(1L << (type.equals(Type.INT) ? 20 : 50))) > 0) {
            return List.of();
        }
        long from = low.setScale(0, RoundingMode.FLOOR).longValue();
        long to = high.setScale(0, RoundingMode.CEILING).longValue();
        if (difference.function().equals("datediff")) {
            Expression epoch = Coercions.cast(new Literal(Type.STRING, "1970-01-01"), Type.DATE);
            return amongIntegers(
                    call("datediff", value, epoch), call("datediff", centre, epoch), from, to, Integer.SIZE);
        }
        if (type.equals(Type.INT) || type.equals(Type.BIGINT)) {
            return amongIntegers(value, centre, from, to, Long.SIZE - Words.spareBits(type));
        }
        if (type.equals(Type.DOUBLE)) {
            // The difference is rounded, so the true one may be a little further out.
            return between(
                    value,
                    call("+", centre, new Literal(type, Math.nextDown(low.doubleValue()))),
                    call("+", centre, new Literal(type, Math.nextUp(high.doubleValue()))));
        }
        if (type.kind() == Type.Kind.DECIMAL
                && type.precision() <= MOST_DIGITS
                && low.abs()
                                .max(high.abs())
                                .compareTo(BigDecimal.TEN
                                        .pow(type.precision() - type.scale())
                                        .subtract(BigDecimal.ONE))
                        < 0) {
            return between(
                    value,
                    call("+", centre, new Literal(type, low.setScale(type.scale(), RoundingMode.FLOOR))),
                    call("+", centre, new Literal(type, high.setScale(type.scale(), RoundingMode.CEILING))));
        }
        return List.of();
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
