package dev.tenon.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Goes between instants and what clocks show, both as seconds since 1970. */
public final class TimeZones {
    private static final Pattern ONE_DIGIT_HOUR = Pattern.compile("(?<=[+-])(?=\\d:\\d\\d$)");

    private TimeZones() {}

    /** A region or an offset, as in {@code Asia/Tokyo}, {@code +8:00} or {@code UTC+8}. */
    public static @Nullable ZoneId named(String name) {
        try {
            return ZoneId.of(
                    name.indexOf(':') < 0 ? name : ONE_DIGIT_HOUR.matcher(name).replaceFirst("0"));
        } catch (DateTimeException unknown) {
            return null;
        }
    }

    /** A time that clocks skip moves on by the gap, and one that they show twice is the earlier. */
    public static long toInstant(long clock, ZoneId zone) {
        return LocalDateTime.ofEpochSecond(clock, 0, ZoneOffset.UTC)
                .atZone(zone)
                .toEpochSecond();
    }

    public static long toClock(long instant, ZoneId zone) {
        return instant
                + zone.getRules().getOffset(Instant.ofEpochSecond(instant)).getTotalSeconds();
    }
}
