package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.time.Duration;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;

/** How a file counts the days before 15 October 1582. From that day on the calendars agree. */
enum Calendar {
    /** Julian until then. */
    HYBRID,
    /** Gregorian throughout. */
    PROLEPTIC,
    /** Hive 3.1 is proleptic, but writes with the same library as programs that are not, and it records no calendar. */
    UNKNOWN;

    private static final long FIRST_COMMON_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long FIRST_COMMON_SECOND =
            Duration.ofDays(FIRST_COMMON_DAY).toSeconds();
    private static final String SPARK_VERSION = "org.apache.spark.version";

    static Calendar of(Reader reader, ReadSettings settings) {
        OrcProto.Footer footer = reader.getFileTail().getFooter();
        if (footer.hasCalendar()) {
            return footer.getCalendar() == OrcProto.CalendarKind.PROLEPTIC_GREGORIAN ? PROLEPTIC : HYBRID;
        }
        return settings.flag(OrcConf.PROLEPTIC_GREGORIAN_DEFAULT)
                .map(proleptic -> proleptic ? PROLEPTIC : HYBRID)
                .orElseGet(() -> ofWriter(reader));
    }

    private static Calendar ofWriter(Reader reader) {
        OrcProto.Footer footer = reader.getFileTail().getFooter();
        // The hybrid calendar is that of java.sql.Date, which only ORC's Java library uses.
        if (footer.getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId()) {
            return PROLEPTIC;
        }
        // The library has named itself in the footer since 1.5, which every Hive 3.1 has.
        boolean beforeHive3 = !footer.hasWriter();
        return beforeHive3 || reader.hasMetadataValue(SPARK_VERSION) ? HYBRID : UNKNOWN;
    }

    /** Fails if the values, as stored, would be others in the other calendar. */
    void requireCertain(Type type, Vector values, String column, String file) {
        if (this == UNKNOWN && hasEarlyDay(type, values)) {
            throw TenonException.data(
                    "Column " + column + " of " + file + " has a day before 1582-10-15, and the file does not say in"
                            + " which calendar. Give " + OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.getAttribute()
                            + ", with SET or in TBLPROPERTIES: true if Hive 3.1 wrote the file, and false if an"
                            + " earlier Hive or Spark 2 did.",
                    null);
        }
    }

    private static boolean hasEarlyDay(Type type, Vector values) {
        if (values instanceof ListVector lists) {
            return hasEarlyDay(type.elementType(), lists.elements());
        }
        if (values instanceof StructVector struct) {
            return IntStream.range(0, struct.members().size())
                    .anyMatch(member -> hasEarlyDay(
                            type.memberTypes().get(member), struct.members().get(member)));
        }
        return switch (type.kind()) {
            case DATE -> anyBelow(((LongVector) values).values(), values, FIRST_COMMON_DAY);
            case TIMESTAMP, INSTANT -> anyBelow(((PairVector) values).high(), values, FIRST_COMMON_SECOND);
            default -> false;
        };
    }

    private static boolean anyBelow(long[] words, Vector values, long bound) {
        for (int row = 0; row < words.length; row++) {
            if (words[row] < bound && !values.isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
