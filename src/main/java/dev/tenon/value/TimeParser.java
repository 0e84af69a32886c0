package dev.tenon.value;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps from text, straight from the bytes but for the names of time zones. */
public final class TimeParser extends TextCursor {
    public static final long SECONDS_PER_DAY = 86_400;
    private static final int NANOSECOND_DIGITS = 9;
    private static final int USUAL_YEAR_DIGITS = 4;
    private static final int MAX_YEAR_DIGITS = 7;

    /** Hive takes no shorter field of a file for a date. */
    public static final int LEAST_STORED_LENGTH = 8;

    /** Where a text comes from, which decides how much it may leave out or add. */
    public enum Source {
        /** A field of a file, or a partition's name. A timestamp may lack its seconds or its time, and have a zone. */
        STORED,
        /** An operand in SQL. Beyond that, a timestamp whose time cannot be read counts as its date. */
        OPERAND,
        /** The text of {@code unix_timestamp}: a date and a time, and nothing else. */
        UNIX_TIMESTAMP
    }

    private final Source source;

    /** The zone of a text that names none. Absent for the types that have no zone. */
    private final @Nullable ZoneId local;

    private long nanoseconds;
    private int yearDigits;

    private TimeParser(BytesVector text, Type to, Source source) {
        super(text);
        this.source = source;
        local = to.kind() == Type.Kind.INSTANT ? to.zoneId() : null;
    }

    public static Vector parse(BytesVector text, Type to, Source source) {
        TimeParser parser = new TimeParser(text, to, source);
        long[] words = new long[text.size()];
        long[] fractions = to.kind() == Type.Kind.DATE ? null : new long[words.length];
        NullFlags nulls = new NullFlags(text);
        for (int row = 0; row < words.length; row++) {
            if (nulls.isSet(row)) {
                continue;
            }
            parser.moveTo(row);
            if (fractions == null ? parser.readDate() : parser.readTimestamp()) {
                words[row] = parser.value;
                if (fractions != null) {
                    fractions[row] = parser.nanoseconds;
                }
            } else {
                nulls.set(row);
            }
        }
        return fractions == null
                ? new LongVector(words, nulls.toArray())
                : new PairVector(words, fractions, nulls.toArray());
    }

    /** Anything but a digit may follow. */
    private boolean readDate() {
        if (!readDay()) {
            return false;
        }
        long day = value;
        boolean read = hasUsualYear() || readTime();
        value = day;
        return read;
    }

    /** Before a time, a year may be longer without saying so by a sign. */
    private boolean hasUsualYear() {
        return yearDigits <= USUAL_YEAR_DIGITS || !Character.isDigit(data[start]);
    }

    private boolean readDay() {
        boolean negative = accept('-');
        // This is how a year after 9999 is written.
        boolean signed = !negative && (source == Source.STORED || local != null) && accept('+');
        value = 0;
        yearDigits = appendDigits(MAX_YEAR_DIGITS);
        int year = (int) (negative ? -value : value);
        int month = yearDigits > (signed ? USUAL_YEAR_DIGITS : 0) && accept('-') ? readField() : -1;
        int day = accept('-') ? readField() : -1;
        if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year)) || atDigit()) {
            return false;
        }
        value = LocalDate.of(year, month, day).toEpochDay();
        return isInCalendar(value) && (source != Source.STORED || end - start >= LEAST_STORED_LENGTH);
    }

    private boolean readTimestamp() {
        if (!readDay()) {
            return false;
        }
        long midnight = value * SECONDS_PER_DAY;
        boolean dateAlone = position == end;
        if (readTime()) {
            value += midnight;
            if (position == end ? placeIn(local) : source != Source.UNIX_TIMESTAMP && readZone()) {
                return true;
            }
        }
        value = midnight;
        nanoseconds = 0;
        boolean countsAsDate = dateAlone ? source != Source.UNIX_TIMESTAMP : source == Source.OPERAND && local == null;
        return countsAsDate && hasUsualYear() && placeIn(local);
    }

    /** The seconds since midnight, and the nanoseconds. */
    private boolean readTime() {
        boolean iso = accept('T');
        int hour = iso || accept(' ') ? readField() : -1;
        int minute = accept(':') ? readField() : -1;
        int second = accept(':') ? readField() : iso || source != Source.UNIX_TIMESTAMP ? 0 : -1;
        if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
            return false;
        }
        nanoseconds = 0;
        if (accept('.')) {
            value = 0;
            int digits = appendDigits(NANOSECOND_DIGITS);
            if (digits == 0 && !iso) {
                return false;
            }
            nanoseconds = value * Decimals.powerOfTen(NANOSECOND_DIGITS - digits);
            while (source == Source.OPERAND && atDigit()) {
                position++;
            }
        }
        value = hour * 3600L + minute * 60L + second;
        return true;
    }

    /** A timestamp without a zone keeps the time as it is written. */
    private boolean readZone() {
        ZoneId zone = TimeZones.named(from(position).strip());
        return zone != null && (local == null || placeIn(zone));
    }

    private boolean placeIn(@Nullable ZoneId zone) {
        if (zone != null) {
            value = TimeZones.toInstant(value, zone);
        }
        return true;
    }

    /** The number in the next one or two digits, or -1 if there is none. */
    private int readField() {
        value = 0;
        return appendDigits(2) == 0 ? -1 : (int) value;
    }

    /** Whether a day, counted from 1970, can be a DATE. */
    public static boolean isInCalendar(long day) {
        return day == (int) day;
    }
}
