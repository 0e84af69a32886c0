package dev.tenon.storage.format.parquet.file;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** The calendar that is Julian before 15 October 1582. A day keeps its name when it is converted, and changes its number. */
public final class HybridCalendar {
    public static final long SECONDS_PER_DAY = 86_400;

    /** The number of 1 January 1970 among the Julian days in which INT96 counts. */
    public static final long JULIAN_EPOCH = 2_440_588;

    public static final long FIRST_COMMON_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    private static final long MILLIS_PER_DAY = 1000 * SECONDS_PER_DAY;

    private HybridCalendar() {}

    /** A 29 February that only the Julian calendar has becomes 1 March. */
    public static long toProleptic(long day) {
        if (day >= FIRST_COMMON_DAY) {
            return day;
        }
        Calendar hybrid = newCalendar();
        hybrid.setTimeInMillis(day * MILLIS_PER_DAY);
        int year = hybrid.get(Calendar.ERA) == GregorianCalendar.AD
                ? hybrid.get(Calendar.YEAR)
                : 1 - hybrid.get(Calendar.YEAR);
        return LocalDate.of(year, hybrid.get(Calendar.MONTH) + 1, 1).toEpochDay()
                + hybrid.get(Calendar.DAY_OF_MONTH)
                - 1;
    }

    static long secondToProleptic(long second) {
        long day = Math.floorDiv(second, SECONDS_PER_DAY);
        return second + (toProleptic(day) - day) * SECONDS_PER_DAY;
    }

    /** The ten days before the first common one have no counterpart, and give later days. */
    public static long fromProleptic(long day) {
        if (day >= FIRST_COMMON_DAY) {
            return day;
        }
        LocalDate date = LocalDate.ofEpochDay(day);
        Calendar hybrid = newCalendar();
        hybrid.clear();
        hybrid.set(date.getYear(), date.getMonthValue() - 1, date.getDayOfMonth());
        return Math.floorDiv(hybrid.getTimeInMillis(), MILLIS_PER_DAY);
    }

    private static Calendar newCalendar() {
        return new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    }
}
