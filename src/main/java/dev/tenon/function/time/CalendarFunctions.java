package dev.tenon.function.time;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.jspecify.annotations.Nullable;

/** Rounds times down, and converts them by SQL's formats and to other counts. */
public final class CalendarFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            floor("year", time -> startOfDay(time.withDayOfYear(1))),
            floor("quarter", time -> startOfDay(time.with(IsoFields.DAY_OF_QUARTER, 1))),
            floor("month", time -> startOfDay(time.withDayOfMonth(1))),
            floor("week", time -> startOfDay(time.with(DayOfWeek.MONDAY))),
            floor("day", CalendarFunctions::startOfDay),
            floor("hour", time -> time.truncatedTo(ChronoUnit.HOURS)),
            floor("minute", time -> time.truncatedTo(ChronoUnit.MINUTES)),
            floor("second", time -> time.truncatedTo(ChronoUnit.SECONDS)),
            Definition.of(
                    "cast_format",
                    "CAST(a AS type FORMAT 'format'): a date or a timestamp as text, or the reverse, by a format such as 'YYYY-MM-DD HH24:MI:SS'",
                    Traits.STRICT,
                    CalendarFunctions::resolveCast,
                    Rowwise.perCall(CalendarFunctions::cast)),
            Definition.of(
                    "to_epoch_milli",
                    "to_epoch_milli(t): the milliseconds since 1970 began in UTC, for a timestamp as if it were in UTC",
                    Traits.STRICT,
                    given -> given.expect(1)
                            .returning(
                                    Type.BIGINT,
                                    given.type(0).kind() == Type.Kind.INSTANT
                                            ? given.get(0)
                                            : Parameter.TIMESTAMP.convert(given, 0)),
                    Rowwise.words((operands, row) ->
                            operands.time(0, row).toInstant(ZoneOffset.UTC).toEpochMilli())),
            Definition.of(
                    "datetime_legacy_hybrid_calendar",
                    "datetime_legacy_hybrid_calendar(t): the date or timestamp as the Julian calendar names it, if it is before 15 October 1582",
                    Traits.STRICT,
                    given -> Coercions.cast(
                            Parameter.signature(Type.TIMESTAMP, Parameter.TIMESTAMP)
                                    .resolve(given),
                            given.type(0).equals(Type.DATE) ? Type.DATE : Type.TIMESTAMP),
                    Rowwise.times((operands, row) -> inHybridCalendar(operands.time(0, row)))));

    private CalendarFunctions() {}

    private static LocalDateTime startOfDay(LocalDateTime time) {
        return time.truncatedTo(ChronoUnit.DAYS);
    }

    private static Definition floor(String unit, UnaryOperator<LocalDateTime> start) {
        return Definition.of(
                "floor_" + unit,
                "floor_" + unit + "(t), floor(t TO " + unit.toUpperCase(Locale.ROOT) + "): the timestamp at which the "
                        + unit + " of t began" + (unit.equals("week") ? ", on Monday" : ""),
                Traits.STRICT,
                given -> Coercions.cast(
                        Parameter.signature(Type.TIMESTAMP, Parameter.TIMESTAMP).resolve(given),
                        given.type(0).kind() == Type.Kind.INSTANT ? given.type(0) : Type.TIMESTAMP),
                Rowwise.times((operands, row) -> start.apply(operands.time(0, row))));
    }

    /** The arguments are the value, the format, and a NULL of the wanted type. */
    private static Expression resolveCast(Invocation given) {
        SqlTimeFormat format = new SqlTimeFormat(given.expect(3).constant(1, String.class, "a constant format"));
        Type to = given.type(2);
        if (to.isText()) {
            return Coercions.cast(
                    given.returning(
                            Type.STRING,
                            given.as(0, Type.TIMESTAMP, Casts::isTime, "a date or a timestamp"),
                            given.get(1)),
                    to);
        }
        if (!to.equals(Type.DATE) && !to.equals(Type.TIMESTAMP)) {
            throw TenonException.usage("A CAST with a FORMAT gives text, a date or a timestamp, and no " + to + ".");
        }
        int thisYear = Year.now(given.settings().localZone()).getValue();
        // A format that cannot be read is refused here, and not in a task.
        requireNonNull(format.reader(thisYear));
        return Coercions.cast(
                given.returning(
                        Type.TIMESTAMP,
                        given.as(0, Type.STRING, Type::isText, "a string"),
                        given.get(1),
                        new Literal(Type.INT, (long) thisYear)),
                to);
    }

    private static Implementation cast(Call call) {
        SqlTimeFormat format = new SqlTimeFormat(String.valueOf(((Literal) call.argument(1)).value()));
        if (call.type().isText()) {
            Function<LocalDateTime, String> writer = format.writer();
            return Rowwise.text((operands, row) -> writer.apply(operands.time(0, row)));
        }
        Function<String, @Nullable LocalDateTime> reader =
                format.reader(((Long) requireNonNull(((Literal) call.argument(2)).value())).intValue());
        return Rowwise.times((operands, row) -> reader.apply(operands.text(0, row)));
    }

    private static LocalDateTime inHybridCalendar(LocalDateTime time) {
        return LocalDate.ofEpochDay(CalendarUtils.convertDateToProleptic(
                        Math.toIntExact(time.toLocalDate().toEpochDay())))
                .atTime(time.toLocalTime());
    }
}
