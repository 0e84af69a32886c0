package dev.tenon.function.time;

import static dev.tenon.function.define.Parameter.DATE;
import static dev.tenon.function.define.Parameter.TIMESTAMP;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.function.ToIntFunction;

/** The parts of dates and times. Each function takes a date, a timestamp, or the text of either. */
public final class DateFunctions {
    private static final Literal TIME_OF_DAY = new Literal(Type.STRING, "^ *([01]\\d|2[0-3])(:[0-5]\\d){1,2} *$");

    public static final List<Definition> DEFINITIONS = List.of(
            part("year", "year(d): the year", LocalDate::getYear),
            part("quarter", "quarter(d): the quarter, from 1 to 4", date -> (date.getMonthValue() + 2) / 3),
            part("month", "month(d): the month, from 1 to 12", LocalDate::getMonthValue),
            part(
                    "weekofyear",
                    "weekofyear(d): the ISO week, from 1 to 53",
                    date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
            part("day", "day(d): the day of the month", LocalDate::getDayOfMonth)
                    .alsoNamed("dayofmonth"),
            part(
                    "dayofweek",
                    "dayofweek(d): from 1 for Sunday to 7 for Saturday",
                    date -> date.getDayOfWeek().getValue() % 7 + 1),
            clock("hour", 3600, 24),
            clock("minute", 60, 60),
            clock("second", 1, 60),
            Definition.shorthand(
                    "to_date", "to_date(t): the date, without the time", given -> DATE.convert(given.expect(1), 0)));

    private DateFunctions() {}

    private static Definition.Scalar part(String name, String description, ToIntFunction<LocalDate> part) {
        return Definition.of(
                name,
                description,
                Traits.STRICT,
                given -> name.equals("day") && given.expect(1).type(0).equals(Type.INTERVAL)
                        ? TimeSpans.part(given, Long.MAX_VALUE)
                        : Parameter.signature(Type.INT, DATE).resolve(given),
                (call, arguments) -> arguments.get(0).mapWords(day -> part.applyAsInt(LocalDate.ofEpochDay(day))));
    }

    /** A text may also be a time of day alone. */
    private static Expression clockOf(Invocation given) {
        Expression time = TIMESTAMP.convert(given, 0);
        if (!given.type(0).isText()) {
            return time;
        }
        Expression dated =
                given.call("concat", new Literal(Type.STRING, "1970-01-01 "), given.call("trim", given.get(0)));
        return given.call(
                "coalesce",
                time,
                given.call(
                        Call.IF,
                        given.call("rlike", given.get(0), TIME_OF_DAY),
                        Coercions.cast(dated, Type.TIMESTAMP),
                        Literal.NULL));
    }

    private static Definition.Scalar clock(String name, long seconds, long count) {
        return Definition.of(
                name,
                name + "(t): the " + name + ", from 0 to " + (count - 1),
                Traits.STRICT,
                given -> given.expect(1).type(0).equals(Type.INTERVAL)
                        ? TimeSpans.part(given, count)
                        : given.returning(Type.INT, clockOf(given)),
                Rowwise.words((operands, row) -> Math.floorMod(operands.seconds(0, row), seconds * count) / seconds));
    }
}
