package dev.tenon.function.time;

import static dev.tenon.function.define.Parameter.DATE;
import static dev.tenon.function.define.Parameter.INTEGER;
import static dev.tenon.function.define.Parameter.TEXT;
import static dev.tenon.function.define.Parameter.TIMESTAMP;
import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.function.number.MathFunctions;
import dev.tenon.value.TimeParser;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves and subtracts dates and times. A result whose days since 1970 do not fit an INT is NULL. */
public final class DateArithmetic {
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "year", ChronoUnit.YEARS,
            "month", ChronoUnit.MONTHS,
            "day", ChronoUnit.DAYS,
            "hour", ChronoUnit.HOURS,
            "minute", ChronoUnit.MINUTES,
            "second", ChronoUnit.SECONDS);

    public static final List<Definition> DEFINITIONS = List.of(
            days("date_add", "later", 1),
            days("date_sub", "earlier", -1),
            Definition.of(
                    "datediff",
                    "datediff(a, b): the days from the date of b to that of a",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, DATE, DATE),
                    Rowwise.words((operands, row) -> Math.toIntExact(operands.word(0, row) - operands.word(1, row)))),
            Definition.of(
                    "add_interval",
                    "add_interval(t, n, unit): t plus n of 'year', 'month', 'day', 'hour', 'minute' or 'second'; a date"
                            + " for a date plus years or months, else a timestamp",
                    Traits.STRICT,
                    DateArithmetic::resolveInterval,
                    DateArithmetic::compileInterval),
            Definition.of(
                    "add_months",
                    "add_months(d, n[, format]): the date n months later, as text; the last day of a month stays last",
                    Traits.STRICT,
                    given -> given.expect(2, 3).size() == 3
                            ? TimeConversions.formatAsAddMonths(given, monthsLater(given))
                            // Unlike the other functions, this one gives a year after 9999 no sign.
                            : given.call(
                                    "replace",
                                    asText(Coercions.cast(monthsLater(given), Type.DATE)),
                                    new Literal(Type.STRING, "+"),
                                    new Literal(Type.STRING, "")),
                    Rowwise.times(DateArithmetic::addMonths)),
            Definition.of(
                    "months_between",
                    "months_between(a, b): the months from b to a, to 8 places, a part of one being out of 31 days",
                    Traits.STRICT,
                    Parameter.signature(Type.DOUBLE, TIMESTAMP, TIMESTAMP),
                    Rowwise.words(
                            (operands, row) -> Words.of(monthsBetween(operands.time(0, row), operands.time(1, row))))),
            Definition.of(
                    "last_day",
                    "last_day(d): the last date of the month, as text",
                    Traits.STRICT,
                    given -> asText(Parameter.signature(Type.DATE, DATE).resolve(given)),
                    dates((operands, row) -> operands.date(0, row).with(TemporalAdjusters.lastDayOfMonth()))),
            Definition.of(
                    "next_day",
                    "next_day(d, weekday): the first later date on a day such as 'MO', 'MON' or 'MONDAY', as text",
                    Traits.STRICT,
                    given -> asText(Parameter.signature(Type.DATE, DATE, TEXT).resolve(given)),
                    Prepared.using(
                            DateArithmetic::weekday,
                            weekdays -> dates((operands, row) -> {
                                DayOfWeek day = weekdays.get(operands.bytes(1), row);
                                return day == null
                                        ? null
                                        : operands.date(0, row).with(TemporalAdjusters.next(day));
                            }))),
            Definition.of(
                    "trunc",
                    "trunc(d, unit), trunc(a[, places]): the first date of the 'YEAR' ('YYYY', 'YY'), 'QUARTER' ('Q') or"
                            + " 'MONTH' ('MON', 'MM'), as text; or a number cut to that many places",
                    Traits.STRICT,
                    given -> given.expect(1, 2).type(0).isNumeric()
                            ? MathFunctions.resolveRound(given)
                            : asText(Parameter.signature(Type.DATE, DATE, TEXT).resolve(given)),
                    (call, arguments) -> call.type().isNumeric()
                            ? MathFunctions.compileRound(call, arguments, RoundingMode.DOWN)
                            : startOfPeriod().compile(call, arguments)));

    private DateArithmetic() {}

    /** Hive's older date functions return strings. */
    private static Expression asText(Expression date) {
        return Coercions.cast(date, Type.STRING);
    }

    private static Implementation dates(Rowwise.ValueRule<LocalDate> rule) {
        return Rowwise.words((operands, row) -> {
            LocalDate date = rule.apply(operands, row);
            return date != null && TimeParser.isInCalendar(date.toEpochDay())
                    ? date.toEpochDay()
                    : operands.noAnswer(row);
        });
    }

    private static Definition.Scalar days(String name, String direction, long sign) {
        return Definition.of(
                name,
                name + "(d, n): the date n days " + direction,
                Traits.STRICT,
                Parameter.signature(Type.DATE, DATE, INTEGER),
                Rowwise.words((operands, row) -> {
                    // A sum that overflows lands far outside the calendar.
                    long day = operands.word(0, row) + sign * operands.word(1, row);
                    return TimeParser.isInCalendar(day) ? day : operands.noAnswer(row);
                }));
    }

    private static @Nullable ChronoUnit unit(Expression name) {
        return name instanceof Literal literal && literal.value() instanceof String text
                ? UNITS.get(text.toLowerCase(Locale.ROOT))
                : null;
    }

    private static Expression resolveInterval(Invocation given) {
        ChronoUnit unit = unit(given.expect(3).get(2));
        if (unit == null) {
            throw given.wrong(2, "'year', 'month', 'day', 'hour', 'minute' or 'second'");
        }
        boolean staysDate = given.type(0).equals(Type.DATE) && (unit == ChronoUnit.YEARS || unit == ChronoUnit.MONTHS);
        Expression time = staysDate ? given.get(0) : TIMESTAMP.convert(given, 0);
        return given.returning(time.type(), time, given.integer(1), given.get(2));
    }

    private static Kernel compileInterval(Call call, List<Kernel> arguments) {
        ChronoUnit unit = requireNonNull(unit(call.argument(2)));
        Implementation sum = call.type().equals(Type.DATE)
                ? dates((operands, row) -> operands.date(0, row).plus(operands.word(1, row), unit))
                : Rowwise.times((operands, row) -> operands.time(0, row).plus(operands.word(1, row), unit));
        return sum.compile(call, arguments.subList(0, 2));
    }

    private static Expression monthsLater(Invocation given) {
        return given.returning(Type.TIMESTAMP, TIMESTAMP.convert(given, 0), given.integer(1));
    }

    private static LocalDateTime addMonths(Operands operands, int row) {
        LocalDateTime time = operands.time(0, row);
        LocalDateTime later = time.plusMonths(operands.word(1, row));
        return isLastDay(time) ? later.with(TemporalAdjusters.lastDayOfMonth()) : later;
    }

    private static boolean isLastDay(LocalDateTime time) {
        return time.getDayOfMonth() == time.toLocalDate().lengthOfMonth();
    }

    private static double monthsBetween(LocalDateTime end, LocalDateTime start) {
        double months = 12.0 * (end.getYear() - start.getYear()) + end.getMonthValue() - start.getMonthValue();
        int days = end.getDayOfMonth() - start.getDayOfMonth();
        if (days == 0 || (isLastDay(end) && isLastDay(start))) {
            return months;
        }
        long seconds = days * TimeParser.SECONDS_PER_DAY
                + end.toLocalTime().toSecondOfDay()
                - start.toLocalTime().toSecondOfDay();
        return BigDecimal.valueOf(months + seconds / (31.0 * TimeParser.SECONDS_PER_DAY))
                .setScale(8, RoundingMode.HALF_UP)
                .doubleValue();
    }

    private static @Nullable DayOfWeek weekday(String text) {
        String name = text.toUpperCase(Locale.ROOT);
        boolean abbreviated = name.length() == 2 || name.length() == 3;
        return Stream.of(DayOfWeek.values())
                .filter(day ->
                        abbreviated ? day.name().startsWith(name) : day.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Integer monthsIn(String period) {
        return switch (period) {
            case "YEAR", "YYYY", "YY" -> 12;
            case "QUARTER", "Q" -> 3;
            case "MONTH", "MON", "MM" -> 1;
            default -> null;
        };
    }

    private static Implementation startOfPeriod() {
        return Prepared.using(
                DateArithmetic::monthsIn,
                periods -> dates((operands, row) -> {
                    Integer months = periods.get(operands.bytes(1), row);
                    LocalDate date = operands.date(0, row);
                    return months == null
                            ? null
                            : LocalDate.of(date.getYear(), (date.getMonthValue() - 1) / months * months + 1, 1);
                }));
    }
}
