package dev.tenon.function.time;

import static dev.tenon.function.define.Parameter.INTEGER;
import static dev.tenon.function.define.Parameter.TEXT;
import static dev.tenon.function.define.Parameter.TIMESTAMP;
import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.TimeFormat;
import dev.tenon.value.TimeParser;
import dev.tenon.value.TimeZones;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts times to and from formatted text, Unix time and other zones. The local zone and the style of formats are put
 * among a call's arguments when it is resolved, so every worker uses the client's.
 */
public final class TimeConversions {
    private static final String DATE_FORMAT = "date_format";
    private static final ZoneId UTC = ZoneId.of("UTC");

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    DATE_FORMAT,
                    "date_format(t, format): t as text, by a pattern of Java's DateTimeFormatter",
                    Traits.STRICT,
                    given -> withFormat(given.expect(2), Type.STRING, TIMESTAMP.convert(given, 0)),
                    (call, arguments) -> {
                        ZoneId zone = ZoneId.of(constant(call, 2));
                        return formatting((operands, row) ->
                                        operands.time(0, row).atZone(zone).toInstant())
                                .compile(call, arguments);
                    }),
            Definition.of(
                    "from_unixtime",
                    "from_unixtime(n[, format]): the local time n seconds after 1970 began in UTC, as text",
                    Traits.STRICT,
                    given -> withFormat(given.expect(1, 2), Type.STRING, INTEGER.convert(given, 0)),
                    formatting((operands, row) -> Instant.ofEpochSecond(operands.word(0, row)))),
            Definition.of(
                            "unix_timestamp",
                            "unix_timestamp(t[, format]): the seconds from the start of 1970 in UTC to the local time t; a text must fit the format, or else have a date and a time",
                            Traits.STRICT,
                            TimeConversions::resolveUnixTime,
                            TimeConversions::compileUnixTime)
                    .alsoNamed("to_unix_timestamp"),
            zoneChange("from_utc_timestamp", "what clocks in the zone show when those in UTC show t", true),
            zoneChange("to_utc_timestamp", "what clocks in UTC show when those in the zone show t", false));

    private interface FormatRule {
        Implementation using(Prepared<TimeFormat> formats);
    }

    private TimeConversions() {}

    /** The format of add_months is a SimpleDateFormat's in UTC, whatever the settings say. */
    static Expression formatAsAddMonths(Invocation given, Expression time) {
        return Evaluator.computeIfConstant(given.catalog()
                .exactly(
                        DATE_FORMAT,
                        Type.STRING,
                        formatArguments(given, time, 2, UTC, TimeFormat.Style.SIMPLE_PROLEPTIC)));
    }

    private static Expression withFormat(Invocation given, Type result, Expression value) {
        return given.returning(
                result,
                formatArguments(given, value, 1, given.settings().localZone(), TimeFormat.Style.of(given.settings())));
    }

    /** A constant format that is invalid is a mistake in the query. One from a column gives NULL. */
    private static List<Expression> formatArguments(
            Invocation given, Expression value, int index, ZoneId zone, TimeFormat.Style style) {
        Expression format = index < given.size()
                ? TEXT.convert(given, index)
                : text((style == TimeFormat.Style.SIMPLE ? "yyyy" : "uuuu") + "-MM-dd HH:mm:ss");
        if (format instanceof Literal literal
                && literal.value() instanceof String pattern
                && TimeFormat.of(pattern, zone, style) == null) {
            throw given.wrong(index, "a date format such as 'yyyy-MM-dd'");
        }
        return List.of(value, format, text(zone.getId()), text(style.name()));
    }

    private static Literal text(String value) {
        return new Literal(Type.STRING, value);
    }

    private static String constant(Call call, int index) {
        return (String) requireNonNull(((Literal) call.argument(index)).value());
    }

    private static Implementation withFormats(FormatRule rule) {
        return (call, arguments) -> {
            ZoneId zone = ZoneId.of(constant(call, 2));
            TimeFormat.Style style = TimeFormat.Style.valueOf(constant(call, 3));
            return rule.using(new Prepared<>(pattern -> TimeFormat.of(pattern, zone, style)))
                    .compile(call, arguments.subList(0, 2));
        };
    }

    private static Implementation formatting(Rowwise.ValueRule<Instant> instants) {
        return withFormats(formats -> Rowwise.text((operands, row) -> {
            TimeFormat format = formats.get(operands.bytes(1), row);
            Instant instant = instants.apply(operands, row);
            return format == null || instant == null ? null : format.format(instant);
        }));
    }

    /** The call has an instant alone, a text and its zone, or a text and all that a format needs. */
    private static Expression resolveUnixTime(Invocation given) {
        ZoneId zone = given.settings().localZone();
        if (!given.expect(1, 2).type(0).isText()) {
            return given.returning(
                    Type.BIGINT, given.as(0, Type.INSTANT.inZone(zone), Casts::isTime, "a date or a timestamp"));
        }
        return given.size() == 2 || TimeFormat.Style.of(given.settings()) == TimeFormat.Style.SIMPLE
                ? withFormat(given, Type.BIGINT, given.get(0))
                : given.returning(Type.BIGINT, given.get(0), text(zone.getId()));
    }

    private static Kernel compileUnixTime(Call call, List<Kernel> arguments) {
        Kernel value = arguments.get(0);
        if (arguments.size() == 1) {
            return input -> seconds(value.evaluate(input));
        }
        if (arguments.size() == 2) {
            Type instant = Type.INSTANT.inZone(ZoneId.of(constant(call, 1)));
            return input -> seconds(TimeParser.parse(value.bytes(input), instant, TimeParser.Source.UNIX_TIMESTAMP));
        }
        return withFormats(formats -> Rowwise.words((operands, row) -> {
                    TimeFormat format = formats.get(operands.bytes(1), row);
                    return format == null ? operands.noAnswer(row) : format.parse(operands.text(0, row));
                }))
                .compile(call, arguments);
    }

    private static LongVector seconds(Vector instants) {
        return new LongVector(((PairVector) instants).high(), instants.nulls());
    }

    private static Definition.Scalar zoneChange(String name, String result, boolean fromUtc) {
        return Definition.of(
                name,
                name + "(t, zone): " + result + "; t may be milliseconds as an integer, or seconds with a fraction",
                Traits.STRICT,
                TimeConversions::resolveZoneChange,
                Prepared.using(
                        TimeConversions::zone,
                        zones -> Rowwise.times((operands, row) -> {
                            ZoneId zone = zones.get(operands.bytes(1), row);
                            return zone == null
                                    ? null
                                    : operands.time(0, row)
                                            .atZone(fromUtc ? UTC : zone)
                                            .withZoneSameInstant(fromUtc ? zone : UTC)
                                            .toLocalDateTime();
                        })));
    }

    private static Expression resolveZoneChange(Invocation given) {
        Expression zone = TEXT.convert(given.expect(2), 1);
        if (zone instanceof Literal literal && literal.value() instanceof String name && zone(name) == null) {
            throw given.wrong(1, "a time zone such as 'Asia/Shanghai', 'UTC' or '+08:00'");
        }
        return given.returning(
                Type.TIMESTAMP,
                given.type(0).isNumeric()
                        ? TimeNumbers.toTimestamp(given.get(0), false, given.catalog())
                        : TIMESTAMP.convert(given, 0),
                zone);
    }

    /** Here a zone may also be one of Java's abbreviations, such as PST. */
    private static @Nullable ZoneId zone(String name) {
        return TimeZones.named(ZoneId.SHORT_IDS.getOrDefault(name, name));
    }
}
