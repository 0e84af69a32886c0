package dev.tenon.storage.format.text.line;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.value.Decimals;
import dev.tenon.value.TimeParser;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spellings of timestamps that a table's {@code timestamp.formats} adds to the usual one, and that are tried before it. */
public record TimeFormats(boolean millis, List<DateTimeFormatter> formats) {
    public static final String PROPERTY = "timestamp.formats";

    private static final String MILLIS = "millis";

    /** What a pattern leaves out of these is that of the start of 1970. */
    private static final List<ChronoField> FIELDS = List.of(
            ChronoField.YEAR,
            ChronoField.MONTH_OF_YEAR,
            ChronoField.DAY_OF_MONTH,
            ChronoField.HOUR_OF_DAY,
            ChronoField.MINUTE_OF_HOUR,
            ChronoField.SECOND_OF_MINUTE,
            ChronoField.NANO_OF_SECOND);

    public static TimeFormats of(Map<String, String> properties) {
        String given = properties.getOrDefault(PROPERTY, "");
        if (given.isEmpty()) {
            return new TimeFormats(false, List.of());
        }
        // Where several fit a text, Hive takes the first in the order of such a set.
        Set<String> patterns = new HashSet<>(Stream.of(given.split("(?<!\\\\),"))
                .map(pattern -> pattern.replace("\\,", ","))
                .toList());
        return new TimeFormats(
                patterns.remove(MILLIS),
                patterns.stream().map(TimeFormats::formatOf).toList());
    }

    private static DateTimeFormatter formatOf(String pattern) {
        try {
            return switch (pattern) {
                case "iso8601" -> DateTimeFormatter.ISO_INSTANT;
                case "rfc1123" -> DateTimeFormatter.RFC_1123_DATE_TIME;
                default -> DateTimeFormatter.ofPattern(pattern, Locale.US);
            };
        } catch (IllegalArgumentException malformed) {
            throw TenonException.usage(PROPERTY + " cannot hold " + Spelling.quoted(pattern) + " ("
                    + malformed.getMessage() + "). Give patterns such as dd/MM/yyyy HH:mm:ss, or " + MILLIS
                    + ", with commas between them.");
        }
    }

    public boolean applyTo(Type type) {
        return (millis || !formats.isEmpty())
                && (type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.INSTANT);
    }

    /** As a cast from stored text, for any type. */
    public Vector cast(BytesVector text, Type type) {
        return before(Casts.cast(text, Type.STRING, type), text, type);
    }

    /** Has what the formats make of a text, or else the usual value. */
    public Vector before(Vector usual, BytesVector text, Type type) {
        return applyTo(type) ? overriding(text, (PairVector) usual, spelt -> parse(spelt, type)) : usual;
    }

    /** Has what a parser makes of a text, or else the usual value. */
    public static PairVector overriding(
            BytesVector text, PairVector usual, Function<String, @Nullable Instant> parser) {
        long[] seconds = usual.high().clone();
        long[] nanos = usual.low().clone();
        boolean[] nulls = new boolean[seconds.length];
        for (int row = 0; row < nulls.length; row++) {
            Instant time = text.isNull(row) ? null : parser.apply(text.textAt(row));
            if (time != null
                    && TimeParser.isInCalendar(Math.floorDiv(time.getEpochSecond(), TimeParser.SECONDS_PER_DAY))) {
                seconds[row] = time.getEpochSecond();
                nanos[row] = time.getNano();
            } else {
                nulls[row] = usual.isNull(row);
            }
        }
        return new PairVector(seconds, nanos, nulls);
    }

    /** Null if no format fits. As in Hive, a TIMESTAMP keeps only milliseconds, and one with a zone becomes UTC. */
    public @Nullable Instant parse(String text, Type type) {
        boolean instant = type.kind() == Type.Kind.INSTANT;
        Instant counted = millis && !instant ? ofMillis(text, 0) : null;
        if (counted != null) {
            return counted;
        }
        for (DateTimeFormatter format : formats) {
            // An exception for each text that does not fit would take most of the time.
            ParsePosition position = new ParsePosition(0);
            try {
                if (format.parseUnresolved(text, position) != null && position.getIndex() == text.length()) {
                    Instant time = instantOf(format.parse(text), type.zoneId());
                    return instant ? time : time.truncatedTo(ChronoUnit.MILLIS);
                }
            } catch (DateTimeException noSuchTime) {
                // The next format may fit.
            }
        }
        return null;
    }

    /** For a number of milliseconds since 1970, once its point has moved right by some places. Null for any other text. */
    public static @Nullable Instant ofMillis(String text, int places) {
        Vector number = Casts.cast(Values.toRow(Type.STRING, text), Type.STRING, Type.decimal(24, 9));
        return number.isNull(0)
                ? null
                : Instant.ofEpochMilli(
                        Decimals.get(number, 0, 9).movePointRight(places).longValue());
    }

    private static Instant instantOf(TemporalAccessor parsed, ZoneId zone) {
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(parsed);
        }
        LocalDateTime time = LocalDate.EPOCH.atStartOfDay();
        for (ChronoField field : FIELDS) {
            time = parsed.isSupported(field) ? time.with(field, parsed.getLong(field)) : time;
        }
        return time.atZone(zone).toInstant();
    }
}
