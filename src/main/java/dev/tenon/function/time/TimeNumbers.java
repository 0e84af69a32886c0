package dev.tenon.function.time;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.FunctionCatalog;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.DecimalBuilder;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** Casts between timestamps and numbers, which count from the start of 1970 as if the timestamp were in UTC. */
public final class TimeNumbers {
    /** From a timestamp or an interval to its seconds as a decimal, or back. */
    public static final Routine CONVERT = new Routine("epoch", Traits.STRICT, TimeNumbers::compile);

    private static final int NANOSECOND_DIGITS = 9;
    private static final Type SECONDS = Type.decimal(28, NANOSECOND_DIGITS);

    /** Holds all the digits that a double has below a nanosecond, so that they are dropped and not rounded. */
    private static final Type FINE_SECONDS = Type.decimal(38, 23);

    private TimeNumbers() {}

    /** Whether a cast is one of these. */
    public static boolean isCast(Type from, Type to) {
        return (Casts.isQuantity(from) && to.equals(Type.TIMESTAMP))
                || (from.equals(Type.TIMESTAMP) && Casts.isQuantity(to));
    }

    public static Expression cast(Expression value, Type to, FunctionCatalog catalog, Settings settings) {
        Type from = value.type();
        boolean toTime = to.equals(Type.TIMESTAMP);
        // Hive's check passes over these two.
        boolean unchecked = from.equals(Type.BOOLEAN) || to.kind() == Type.Kind.DECIMAL;
        if (!unchecked && settings.get(Settings.STRICT_TIMESTAMPS)) {
            throw TenonException.usage("There is no cast from " + from + " to " + to + ". Use "
                    + (toTime ? "from_unixtime" : "unix_timestamp") + ", or SET " + Settings.STRICT_TIMESTAMPS.name()
                    + "=false.");
        }
        if (toTime) {
            return toTimestamp(value, settings.get(Settings.INTEGERS_AS_SECONDS), catalog);
        }
        Expression seconds = convert(value, SECONDS);
        return Coercions.cast(to.isIntegral() ? catalog.call("floor", List.of(seconds), settings) : seconds, to);
    }

    /** A number with a fraction is always in seconds, and an integer otherwise in milliseconds. */
    static Expression toTimestamp(Expression number, boolean integersAsSeconds, FunctionCatalog catalog) {
        Type type = number.type();
        if (type.isFloatingPoint() || type.kind() == Type.Kind.DECIMAL) {
            return convert(
                    Coercions.cast(type.isFloatingPoint() ? Coercions.cast(number, Type.DOUBLE) : number, FINE_SECONDS),
                    Type.TIMESTAMP);
        }
        Literal unit = new Literal(Type.decimal(4, 3), new BigDecimal(integersAsSeconds ? "1.000" : "0.001"));
        return convert(
                catalog.call("*", List.of(Coercions.cast(number, Type.BIGINT), unit), Settings.DEFAULTS),
                Type.TIMESTAMP);
    }

    /** Of a date, a timestamp or an interval. */
    static Expression seconds(Expression value) {
        return convert(value.type().equals(Type.DATE) ? Coercions.cast(value, Type.TIMESTAMP) : value, SECONDS);
    }

    static Expression convert(Expression value, Type to) {
        return Evaluator.computeIfConstant(new Call(CONVERT, to, List.of(value)));
    }

    private static Kernel compile(Call call, List<Kernel> arguments) {
        int scale = call.argument(0).type().scale();
        if (!call.type().isNumeric()) {
            return Rowwise.times((operands, row) -> timestamp(operands.decimal(0, row, scale)))
                    .compile(call, arguments);
        }
        return input -> {
            PairVector times = (PairVector) arguments.get(0).evaluate(input);
            DecimalBuilder result = new DecimalBuilder(SECONDS, times.size(), times.nulls());
            for (int row = 0; row < times.size(); row++) {
                if (!times.isNull(row)) {
                    result.set(
                            row,
                            BigDecimal.valueOf(times.low()[row], NANOSECOND_DIGITS)
                                    .add(BigDecimal.valueOf(times.high()[row])));
                }
            }
            return result.build();
        };
    }

    private static LocalDateTime timestamp(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.DOWN);
        return LocalDateTime.ofEpochSecond(whole.longValueExact(), 0, ZoneOffset.UTC)
                .plusNanos(seconds.subtract(whole)
                        .movePointRight(NANOSECOND_DIGITS)
                        .longValue());
    }
}
