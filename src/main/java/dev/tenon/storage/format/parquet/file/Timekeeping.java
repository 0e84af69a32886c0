package dev.tenon.storage.format.parquet.file;

import dev.tenon.value.TimeZones;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How the writer of a file counted days and seconds, by what it left in the footer.
 *
 * @param int96 for the timestamps that Hive, Impala and, unless told otherwise, Spark write
 * @param instants for those in a word that are said to be in UTC
 */
public record Timekeeping(boolean hybridDates, Timekeeping.Clock int96, Timekeeping.Clock instants) {
    public static final String HIVE_ZONE = "writer.time.zone";
    public static final String HIVE_PROLEPTIC = "writer.date.proleptic";
    public static final String HIVE_LEGACY = "writer.zone.conversion.legacy";
    public static final String SPARK_VERSION = "org.apache.spark.version";
    public static final String SPARK_LEGACY_INT96 = "org.apache.spark.legacyINT96";
    public static final String SPARK_ZONE = "org.apache.spark.timeZone";

    /** Hive takes the timestamps of any other writer to be what a clock showed. */
    public static final String JAVA_WRITER = "parquet-mr";

    private static final String SPARK_LEGACY = "org.apache.spark.legacyDateTime";

    /** From then on, Java's old classes and its new ones agree on calendar and zones. */
    private static final long FIRST_MODERN_SECOND =
            LocalDate.of(1900, 1, 1).toEpochDay() * HybridCalendar.SECONDS_PER_DAY;

    /**
     * How stored seconds become a timestamp.
     *
     * @param zone that in which an instant becomes a TIMESTAMP. None if what is stored is no instant, but that TIMESTAMP already
     * @param correction from stored seconds to true ones. None if they are the same
     */
    public record Clock(@Nullable ZoneId zone, @Nullable LongUnaryOperator correction) {
        public static final Clock WALL = new Clock(null, null);

        /** Whether a TIMESTAMP is just what is stored. */
        public boolean changesNothing() {
            return correction == null && (zone == null || zone.normalized().equals(ZoneOffset.UTC));
        }
    }

    public static Timekeeping of(Tail tail, ParquetSettings settings) {
        // As in Hive. Every process of a run has the client's zone.
        ZoneId local = ZoneId.systemDefault();
        Optional<ZoneId> hiveZone = tail.property(HIVE_ZONE).map(ZoneId::of);
        Optional<String> spark = tail.property(SPARK_VERSION);
        if (hiveZone.isEmpty() && spark.isPresent()) {
            Clock plain = new Clock(local, null);
            Clock old = new Clock(
                    local,
                    legacy(tail.property(SPARK_ZONE)
                            .map(name -> ZoneId.of(name, ZoneId.SHORT_IDS))
                            .orElse(local)));
            boolean oldDays = spark.get().matches("[012]\\..*")
                    || tail.property(SPARK_LEGACY).isPresent();
            boolean oldInt96 = spark.get().matches("([012]|3\\.0)\\..*")
                    || tail.property(SPARK_LEGACY_INT96).isPresent();
            return new Timekeeping(oldDays, oldInt96 ? old : plain, oldDays ? old : plain);
        }
        boolean java = tail.writer().startsWith(JAVA_WRITER);
        boolean proleptic = tail.property(HIVE_PROLEPTIC)
                .map(Boolean::parseBoolean)
                .orElseGet(() -> settings.flag(ParquetSettings.PROLEPTIC_DEFAULT, !java));
        Clock int96;
        if (java) {
            ZoneId zone = hiveZone.orElse(local);
            boolean legacy = tail.property(HIVE_LEGACY)
                    .map(Boolean::parseBoolean)
                    .orElseGet(() -> hiveZone.isEmpty() && settings.flag(ParquetSettings.LEGACY_CONVERSION, true));
            int96 = new Clock(zone, legacy ? legacy(zone) : HybridCalendar::secondToProleptic);
        } else {
            int96 = settings.flag(ParquetSettings.SKIP_CONVERSION, true) ? Clock.WALL : new Clock(local, null);
        }
        return new Timekeeping(!proleptic, int96, new Clock(local, null));
    }

    /** Java's old classes count in the hybrid calendar, and know nothing of the offsets that a zone had before 1900. */
    private static LongUnaryOperator legacy(ZoneId zone) {
        TimeZone old = TimeZone.getTimeZone(zone.normalized());
        return second -> second >= FIRST_MODERN_SECOND
                ? second
                : TimeZones.toInstant(
                        HybridCalendar.secondToProleptic(second + old.getOffset(second * 1000) / 1000), zone);
    }
}
