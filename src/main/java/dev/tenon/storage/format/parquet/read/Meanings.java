package dev.tenon.storage.format.parquet.read;

import dev.tenon.expression.Casts;
import dev.tenon.storage.format.parquet.encoding.PageInput;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.parquet.file.Annotation;
import dev.tenon.storage.format.parquet.file.HybridCalendar;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.DecimalBuilder;
import dev.tenon.value.Decimals;
import dev.tenon.value.NullFlags;
import dev.tenon.value.TimeZones;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/** Turns the words and byte strings of a leaf into the values of the type that a table declares for it. None of them is NULL. */
final class Meanings {
    private Meanings() {}

    /** Nothing if the leaf cannot be read as that type. */
    static Optional<UnaryOperator<Vector>> of(Node.Leaf leaf, Type declared, Timekeeping time) {
        Type stored = leaf.type();
        boolean counted = stored.kind() == Type.Kind.DATE || leaf.annotation().perSecond() > 0;
        // Before Hive could read such timestamps, tables declared them as the numbers that they are.
        if (counted && declared.isIntegral()) {
            return Optional.of(words -> within((LongVector) words, declared));
        }
        if (stored.kind() == Type.Kind.TIMESTAMP
                && declared.kind() == Type.Kind.INSTANT
                && clockOf(leaf, time).zone() != null) {
            return Optional.of(values -> moments(leaf, values, clockOf(leaf, time)));
        }
        UnaryOperator<Vector> own = asStored(leaf, time);
        return change(stored, declared).map(change -> values -> change.apply(own.apply(values)));
    }

    private static Optional<UnaryOperator<Vector>> change(Type stored, Type declared) {
        if (stored.equals(declared)) {
            return Optional.of(values -> values);
        }
        if (stored.isNumeric() && declared.isIntegral()) {
            return Optional.of(values ->
                    stored.isIntegral() ? within((LongVector) values, declared) : whole(values, stored, declared));
        }
        // Many writers do not say that their bytes are text.
        if (stored.layout() == Type.Layout.BYTES && declared.layout() == Type.Layout.BYTES) {
            return Optional.of(values -> Casts.cast(values, Type.STRING, declared));
        }
        if (stored.kind() == Type.Kind.DECIMAL && declared.isText()) {
            return Optional.of(values -> Casts.cast(
                    BytesBuilder.ofText(
                            values,
                            row -> Decimals.get(values, row, stored.scale())
                                    .stripTrailingZeros()
                                    .toPlainString()),
                    Type.STRING,
                    declared));
        }
        return declared.isText()
                        || (stored.isNumeric() && declared.isNumeric())
                        || (Casts.isTime(stored) && Casts.isTime(declared))
                ? Optional.of(values -> Casts.cast(values, stored, declared))
                : Optional.empty();
    }

    private static UnaryOperator<Vector> asStored(Node.Leaf leaf, Timekeeping time) {
        Type type = leaf.type();
        boolean unsigned = leaf.annotation().unsigned();
        return switch (type.kind()) {
            case FLOAT -> values -> Words.map((LongVector) values, bits -> Words.of(Float.intBitsToFloat((int) bits)));
            case TINYINT, SMALLINT, INT, BIGINT ->
                unsigned
                        ? values -> within(Words.map((LongVector) values, word -> word & 0xFFFF_FFFFL), type)
                        : values -> type.equals(Type.INT) ? values : within((LongVector) values, type);
            case DATE -> values -> time.hybridDates() ? prolepticDays((LongVector) values) : values;
            case TIMESTAMP -> values -> timestamps(leaf, values, clockOf(leaf, time));
            case DECIMAL ->
                values -> values instanceof LongVector words
                        ? decimals(words, unsigned, type)
                        : decimals((BytesVector) values, type);
            default -> values -> values;
        };
    }

    /** As in Hive, a number that the type cannot hold is NULL. */
    private static Vector within(LongVector integers, Type type) {
        int spareBits = Words.spareBits(type);
        if (spareBits == 0) {
            return integers;
        }
        long[] values = integers.values();
        NullFlags nulls = new NullFlags(integers);
        for (int row = 0; row < values.length; row++) {
            if (Words.wrap(values[row], spareBits) != values[row]) {
                nulls.set(row);
            }
        }
        return integers.withNulls(nulls.toArray());
    }

    /** So is one with a fraction. */
    private static Vector whole(Vector numbers, Type stored, Type declared) {
        long[] values = new long[numbers.size()];
        NullFlags nulls = new NullFlags(numbers);
        for (int row = 0; row < values.length; row++) {
            Object value = Values.get(stored, numbers, row);
            BigDecimal exact = value instanceof Double number
                    ? (Double.isFinite(number) ? new BigDecimal(number) : null)
                    : (BigDecimal) value;
            values[row] = exact == null ? 0 : exact.longValue();
            if (exact == null || exact.compareTo(BigDecimal.valueOf(values[row])) != 0) {
                nulls.set(row);
            }
        }
        return within(new LongVector(values, nulls.toArray()), declared);
    }

    private static Vector prolepticDays(LongVector days) {
        for (long day : days.values()) {
            if (day < HybridCalendar.FIRST_COMMON_DAY) {
                return Words.map(days, HybridCalendar::toProleptic);
            }
        }
        return days;
    }

    private static Vector decimals(LongVector unscaled, boolean unsigned, Type type) {
        long[] words = unscaled.values();
        DecimalBuilder result = new DecimalBuilder(type, words.length, null);
        for (int row = 0; row < words.length; row++) {
            result.setUnscaled(row, unsigned ? 0 : words[row] >> (Long.SIZE - 1), words[row]);
        }
        return result.build();
    }

    /** Two's complement, with the highest byte first. */
    private static Vector decimals(BytesVector unscaled, Type type) {
        byte[] data = unscaled.data();
        DecimalBuilder result = new DecimalBuilder(type, unscaled.size(), null);
        for (int row = 0; row < unscaled.size(); row++) {
            int start = unscaled.start(row);
            int end = start + unscaled.length(row);
            long high = start < end && data[start] < 0 ? -1 : 0;
            long low = high;
            boolean fits = true;
            for (int index = start; index < end; index++) {
                fits &= high == high << Byte.SIZE >> Byte.SIZE;
                high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
                low = (low << Byte.SIZE) | Byte.toUnsignedLong(data[index]);
            }
            if (fits) {
                result.setUnscaled(row, high, low);
            } else {
                result.setNull(row);
            }
        }
        return result.build();
    }

    static Timekeeping.Clock clockOf(Node.Leaf leaf, Timekeeping time) {
        return leaf.physical() == Physical.INT96
                ? time.int96()
                : leaf.annotation().inUtc() ? time.instants() : Timekeeping.Clock.WALL;
    }

    private static Vector timestamps(Node.Leaf leaf, Vector values, Timekeeping.Clock clock) {
        PairVector times = moments(leaf, values, clock);
        ZoneId zone = clock.zone();
        if (zone != null && !zone.normalized().equals(ZoneOffset.UTC)) {
            long[] seconds = times.high();
            Arrays.setAll(seconds, row -> TimeZones.toClock(seconds[row], zone));
        }
        return times;
    }

    /** An INT96 is the nanoseconds of a day, and then its Julian number. */
    private static PairVector moments(Node.Leaf leaf, Vector values, Timekeeping.Clock clock) {
        long[] seconds = new long[values.size()];
        long[] nanos = new long[values.size()];
        if (values instanceof BytesVector bytes) {
            for (int row = 0; row < seconds.length; row++) {
                long ofDay = PageInput.longAt(bytes.data(), bytes.start(row));
                long day = PageInput.intAt(bytes.data(), bytes.start(row) + Long.BYTES) - HybridCalendar.JULIAN_EPOCH;
                seconds[row] = day * HybridCalendar.SECONDS_PER_DAY + Math.floorDiv(ofDay, Annotation.NANOS);
                nanos[row] = Math.floorMod(ofDay, Annotation.NANOS);
            }
        } else {
            long[] counts = ((LongVector) values).values();
            long perSecond = leaf.annotation().perSecond();
            long nanosEach = Annotation.NANOS / perSecond;
            for (int row = 0; row < seconds.length; row++) {
                seconds[row] = Math.floorDiv(counts[row], perSecond);
                nanos[row] = (counts[row] - seconds[row] * perSecond) * nanosEach;
            }
        }
        LongUnaryOperator correction = clock.correction();
        if (correction != null) {
            Arrays.setAll(seconds, row -> correction.applyAsLong(seconds[row]));
        }
        return new PairVector(seconds, nanos, null);
    }
}
