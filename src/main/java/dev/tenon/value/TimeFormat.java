package dev.tenon.value;

import dev.tenon.common.Settings;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** A date pattern in one time zone, for one thread. */
public sealed interface TimeFormat {
    /** Whose patterns these are, and how they take a field that is out of range. */
    enum Style {
        STRICT,
        SMART,
        LENIENT,
        /** {@link SimpleDateFormat}, whose calendar is Julian before October 1582. */
        SIMPLE,
        /** The same, with the Gregorian calendar throughout. */
        SIMPLE_PROLEPTIC;

        public static Style of(Settings settings) {
            return settings.get(Settings.FORMATTER) == Settings.Formatter.SIMPLE
                    ? SIMPLE
                    : valueOf(settings.get(Settings.RESOLVER_STYLE).name());
        }
    }

    String format(Instant instant);

    /**
     * The seconds since 1970.
     *
     * @throws DateTimeException if the text does not fit
     */
    long parse(String text);

    /** Null if the pattern is invalid. */
    @SuppressWarnings("JavaUtilDate") // The old classes have no other way to say it.
    static @Nullable TimeFormat of(String pattern, ZoneId zone, Style style) {
        try {
            if (style != Style.SIMPLE && style != Style.SIMPLE_PROLEPTIC) {
                return new Modern(
                        new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(pattern)
                                .toFormatter(Locale.US)
                                .withResolverStyle(ResolverStyle.valueOf(style.name()))
                                .withZone(zone),
                        zone);
            }
            // TimeZone takes an offset that is spelled UTC+8 for GMT.
            TimeZone legacy = TimeZone.getTimeZone(zone.getId().matches("UTC?[+-].*") ? zone.normalized() : zone);
            GregorianCalendar calendar = new GregorianCalendar(legacy, Locale.US);
            if (style == Style.SIMPLE_PROLEPTIC) {
                calendar.setGregorianChange(new Date(Long.MIN_VALUE));
            }
            SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
            format.setCalendar(calendar);
            return new Simple(format, legacy);
        } catch (IllegalArgumentException | IllegalStateException invalid) {
            return null;
        }
    }

    record Modern(DateTimeFormatter formatter, ZoneId zone) implements TimeFormat {
        @Override
        public String format(Instant instant) {
            return formatter.format(instant.atZone(zone));
        }

        /** As in Hive, the result goes by way of the local clock, and a zone in the text counts only beside a time. */
        @Override
        public long parse(String text) {
            TemporalAccessor parsed = formatter.parse(text);
            LocalDateTime clock = parsed.query(TemporalQueries.localTime()) == null
                    ? LocalDate.from(parsed).atStartOfDay()
                    : ZonedDateTime.from(parsed).withZoneSameInstant(zone).toLocalDateTime();
            return clock.atZone(zone).toEpochSecond();
        }
    }

    @SuppressWarnings("JavaUtilDate")
    record Simple(SimpleDateFormat formatter, TimeZone zone) implements TimeFormat {
        @Override
        public String format(Instant instant) {
            return formatter.format(new Date(instant.toEpochMilli()));
        }

        @Override
        public long parse(String text) {
            Date parsed = formatter.parse(text, new ParsePosition(0));
            // A zone's name in one text would otherwise stay for the next.
            formatter.setTimeZone(zone);
            if (parsed == null) {
                throw new DateTimeException(text);
            }
            return parsed.toInstant().getEpochSecond();
        }
    }
}
