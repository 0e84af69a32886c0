package dev.tenon.function.time;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.FunctionCatalog;
import dev.tenon.function.define.Invocation;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** Intervals of days and seconds as values. They are reckoned with as decimal seconds. */
public final class TimeSpans {
    private static final Map<String, Long> SECONDS =
            Map.of("day", 86_400L, "hour", 3_600L, "minute", 60L, "second", 1L);

    private TimeSpans() {}

    /** So many of each unit. */
    public static Expression of(Map<String, Expression> amounts, FunctionCatalog catalog, Settings settings) {
        Expression total = new Literal(Type.decimal(1, 0), BigDecimal.ZERO);
        for (Map.Entry<String, Expression> part : amounts.entrySet()) {
            Long unit = SECONDS.get(part.getKey());
            if (unit == null) {
                throw TenonException.usage(
                        "An interval of years or months is not supported here. It can be added to a date or a timestamp, or taken from one.");
            }
            Invocation sum = new Invocation(catalog, "INTERVAL", List.of(part.getValue()), settings);
            total = sum.call(
                    "+",
                    total,
                    sum.call("*", sum.integer(0), new Literal(Type.decimal(5, 0), BigDecimal.valueOf(unit))));
        }
        return TimeNumbers.convert(total, Type.INTERVAL);
    }

    /** For {@code +} and {@code -} with a time or an interval on either side. */
    public static Expression combine(Invocation given) {
        boolean subtracts = given.name().equals("-");
        Expression left = given.get(0);
        Expression right = given.get(1);
        Type result;
        if (isSpan(right) && !left.type().isText()) {
            result = isSpan(left) ? Type.INTERVAL : timeOf(given, 0);
        } else if (isSpan(left) && !subtracts) {
            result = timeOf(given, 1);
        } else if (subtracts && Casts.isTime(left.type()) && Casts.isTime(right.type())) {
            Type common = Coercions.common(left.type(), right.type()).orElseThrow();
            left = Coercions.cast(left, common);
            right = Coercions.cast(right, common);
            result = Type.INTERVAL;
        } else {
            throw TenonException.usage(
                    "Cannot compute " + Coercions.describe(left) + " " + given.name() + " " + Coercions.describe(right)
                            + ". A time can be taken from another, or moved by an INTERVAL or with date_add.");
        }
        return TimeNumbers.convert(
                given.call(given.name(), TimeNumbers.seconds(left), TimeNumbers.seconds(right)), result);
    }

    private static boolean isSpan(Expression value) {
        return value.type().equals(Type.INTERVAL);
    }

    private static Type timeOf(Invocation given, int index) {
        if (!Casts.isTime(given.type(index))) {
            throw given.wrong(index, "a date, a timestamp or an interval");
        }
        return given.type(index).equals(Type.DATE) ? Type.TIMESTAMP : given.type(index);
    }

    public static Expression negated(Invocation given) {
        return TimeNumbers.convert(given.call("negative", TimeNumbers.seconds(given.get(0))), Type.INTERVAL);
    }

    /** The whole days of an interval, or the hours, minutes or seconds beyond those. Each has the interval's sign. */
    static Expression part(Invocation given, long count) {
        Expression units = given.call(
                "div",
                Coercions.cast(TimeNumbers.seconds(given.get(0)), Type.BIGINT),
                new Literal(Type.BIGINT, SECONDS.get(given.name())));
        return Coercions.cast(given.call("%", units, new Literal(Type.BIGINT, count)), Type.INT);
    }
}
