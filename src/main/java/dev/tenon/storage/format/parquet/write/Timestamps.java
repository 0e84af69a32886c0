package dev.tenon.storage.format.parquet.write;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.parquet.file.Annotation;
import dev.tenon.storage.format.parquet.file.HybridCalendar;
import dev.tenon.storage.format.parquet.file.ParquetSettings;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.value.TimeZones;
import dev.tenon.value.ValueText;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

/** Converts the timestamps of one file as Hive does, refuses those that would be read as others, and says what it did in the footer. */
final class Timestamps {
    private static final Map<String, String> HYBRID_FOR_SPARK = Map.of(
            Timekeeping.SPARK_VERSION, "3.2.0", Timekeeping.SPARK_LEGACY_INT96, "", Timekeeping.SPARK_ZONE, "UTC");

    private final ZoneId zone = ZoneId.systemDefault();
    private final boolean inUtc = zone.normalized().equals(ZoneOffset.UTC);
    private final long unitsPerSecond;
    private boolean hasEarlyDay;

    /** With no units, they are written as INT96. */
    Timestamps(long unitsPerSecond) {
        this.unitsPerSecond = unitsPerSecond;
    }

    long unitsPerSecond() {
        return unitsPerSecond;
    }

    Vector toInt96(PairVector times, String column) {
        int width = Physical.INT96.width(0);
        ByteBuffer bytes = ByteBuffer.allocate(width * times.size()).order(ByteOrder.LITTLE_ENDIAN);
        long[] slices = new long[times.size()];
        for (int row = 0; row < slices.length; row++) {
            long clock = times.high()[row];
            long instant = inUtc ? clock : TimeZones.toInstant(clock, zone);
            if (!inUtc && TimeZones.toClock(instant, zone) != clock) {
                throw refusal(times, row, column, "which clocks skip in " + zone, "Run in UTC");
            }
            long day = Math.floorDiv(instant, HybridCalendar.SECONDS_PER_DAY);
            long stored = HybridCalendar.fromProleptic(day);
            long julian = stored + HybridCalendar.JULIAN_EPOCH;
            if (HybridCalendar.toProleptic(stored) != day || julian != (int) julian) {
                throw refusal(times, row, column, "whose day Hive's calendar for Parquet lacks", "Make it NULL");
            }
            hasEarlyDay |= day < HybridCalendar.FIRST_COMMON_DAY;
            slices[row] = Slices.of(bytes.position(), width);
            bytes.putLong((instant - day * HybridCalendar.SECONDS_PER_DAY) * Annotation.NANOS + times.low()[row])
                    .putInt((int) julian);
        }
        return new BytesVector(bytes.array(), slices, null);
    }

    private static TenonException refusal(PairVector times, int row, String column, String trouble, String remedy) {
        return refusal(
                times, row, column, trouble + ". " + remedy + ", SET " + ParquetSettings.WORD_TIMESTAMPS + "=true");
    }

    private static TenonException refusal(PairVector times, int row, String column, String explanation) {
        return TenonException.data(
                "The Parquet file would not be read back as it was written: column " + column + " holds "
                        + ValueText.format(Type.TIMESTAMP, times, row) + ", " + explanation + ", or write ORC.",
                null);
    }

    /** Digits below the unit that the user chose are dropped. */
    Vector toWords(PairVector times, String column) {
        long nanosEach = Annotation.NANOS / unitsPerSecond;
        return Words.compute(times.size(), null, row -> {
            try {
                return Math.addExact(
                        Math.multiplyExact(times.high()[row], unitsPerSecond), times.low()[row] / nanosEach);
            } catch (ArithmeticException beyond) {
                throw refusal(
                        times,
                        row,
                        column,
                        "which is beyond the range of its unit. Choose a larger " + ParquetSettings.TIME_UNIT);
            }
        });
    }

    /** Hive takes the day of every INT96 to be hybrid. Spark does so only for a file that says what its own files say. */
    Map<String, String> footerProperties() {
        Map<String, String> properties = new HashMap<>(hasEarlyDay ? HYBRID_FOR_SPARK : Map.of());
        properties.put(Timekeeping.HIVE_ZONE, zone.getId());
        properties.put(Timekeeping.HIVE_PROLEPTIC, "true");
        properties.put(Timekeeping.HIVE_LEGACY, "false");
        return properties;
    }
}
