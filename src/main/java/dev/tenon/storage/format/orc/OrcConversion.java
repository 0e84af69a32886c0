package dev.tenon.storage.format.orc;

import dev.tenon.expression.Casts;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.storage.format.schema.JavaText;
import dev.tenon.value.DecimalBuilder;
import dev.tenon.value.Decimals;
import dev.tenon.value.NullFlags;
import dev.tenon.value.TimeParser;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that Hive reads from an ORC column whose type has changed. They are not always those of a CAST. */
final class OrcConversion implements Evolution.Conversion {
    private static final HexFormat SPACED_HEX = HexFormat.ofDelimiter(" ");

    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP = Pattern.compile(DATE + " \\d\\d:\\d\\d:\\d\\d(\\.\\d*)?");

    /** Holds the seconds since 1970 of any timestamp. */
    private static final Type SECONDS = Type.decimal(27, 9);

    @Override
    public boolean allows(Type stored, Type declared) {
        return Casts.isPossible(stored, declared)
                || (Casts.isQuantity(stored) && declared.equals(Type.TIMESTAMP))
                || (stored.equals(Type.TIMESTAMP) && Casts.isQuantity(declared));
    }

    @Override
    public Vector apply(Vector vector, Type stored, Type declared) {
        if (declared.layout() == Type.Layout.BYTES) {
            return toText(vector, stored, declared);
        }
        if (stored.isText()) {
            return fromText((BytesVector) vector, declared);
        }
        if (Casts.isTime(stored)) {
            return Casts.isTime(declared)
                    ? Casts.cast(vector, stored, declared)
                    : fromTimestamps((PairVector) vector, declared);
        }
        if (Casts.isTime(declared)) {
            return toTimestamps(vector, stored);
        }
        if (stored.kind() != Type.Kind.DECIMAL && (declared.isIntegral() || declared.equals(Type.BOOLEAN))) {
            return toIntegers((LongVector) vector, stored, declared);
        }
        // ORC goes by way of a DOUBLE, and so rounds twice on the way to a FLOAT.
        return declared.equals(Type.FLOAT) || stored.equals(Type.FLOAT)
                ? Casts.cast(Casts.cast(vector, stored, Type.DOUBLE), Type.DOUBLE, declared)
                : Casts.cast(vector, stored, declared);
    }

    /** A fraction is dropped, even for a BOOLEAN, and a number that is out of range is NULL. */
    private static Vector toIntegers(LongVector numbers, Type stored, Type declared) {
        long[] values = stored.isFloatingPoint()
                ? ((LongVector) Casts.cast(numbers, stored, Type.BIGINT)).values()
                : numbers.values();
        int spareBits = declared.isIntegral() ? Words.spareBits(declared) : 0;
        NullFlags nulls = new NullFlags(numbers);
        for (int row = 0; row < values.length; row++) {
            boolean fitsWord =
                    !stored.isFloatingPoint() || (numbers.doubleAt(row) >= -0x1p63 && numbers.doubleAt(row) < 0x1p63);
            if (!fitsWord || Words.wrap(values[row], spareBits) != values[row]) {
                nulls.set(row);
            }
        }
        LongVector integers = new LongVector(values, nulls.toArray());
        return declared.isIntegral() ? integers : Casts.cast(integers, Type.BIGINT, declared);
    }

    private static Vector fromText(BytesVector text, Type declared) {
        return switch (declared.kind()) {
            case BOOLEAN -> Casts.cast(JavaText.parse(text, Type.BIGINT), Type.BIGINT, declared);
            case DATE -> JavaText.parse(text, declared, DATE);
            case TIMESTAMP -> JavaText.parse(text, declared, TIMESTAMP);
            default -> JavaText.parse(text, declared);
        };
    }

    private Vector fromTimestamps(PairVector times, Type declared) {
        if (declared.isIntegral() || declared.equals(Type.BOOLEAN)) {
            return toIntegers(new LongVector(times.high(), times.nulls()), Type.BIGINT, declared);
        }
        DecimalBuilder seconds = new DecimalBuilder(SECONDS, times.size(), times.nulls());
        for (int row = 0; row < times.size(); row++) {
            seconds.set(
                    row,
                    BigDecimal.valueOf(times.high()[row]).add(BigDecimal.valueOf(times.low()[row], SECONDS.scale())));
        }
        return apply(seconds.build(), SECONDS, declared);
    }

    /** Of a floating-point number of seconds only the milliseconds count. */
    private static Vector toTimestamps(Vector numbers, Type stored) {
        Type counted = stored.isFloatingPoint() ? Type.decimal(21, 3) : SECONDS;
        Vector exact = Casts.cast(numbers, stored.isFloatingPoint() ? Type.DOUBLE : stored, counted);
        long[] seconds = new long[exact.size()];
        long[] nanos = new long[exact.size()];
        NullFlags nulls = new NullFlags(exact);
        for (int row = 0; row < seconds.length; row++) {
            BigDecimal time = nulls.isSet(row) ? BigDecimal.ZERO : Decimals.get(exact, row, counted.scale());
            seconds[row] = time.setScale(0, RoundingMode.FLOOR).longValue();
            nanos[row] = time.subtract(BigDecimal.valueOf(seconds[row]))
                    .movePointRight(SECONDS.scale())
                    .longValue();
            if (!TimeParser.isInCalendar(Math.floorDiv(seconds[row], TimeParser.SECONDS_PER_DAY))) {
                nulls.set(row);
            }
        }
        return new PairVector(seconds, nanos, nulls.toArray());
    }

    private static Vector toText(Vector vector, Type stored, Type declared) {
        Vector text = switch (stored.kind()) {
            case DECIMAL ->
                spell(
                        vector,
                        stored,
                        value -> ((BigDecimal) value).stripTrailingZeros().toPlainString());
            // A FLOAT shows all the digits that it has as a DOUBLE.
            case FLOAT, DOUBLE ->
                spell(vector, Type.DOUBLE, value -> ((Double) value).isNaN() ? null : value.toString());
            case BINARY -> spell(vector, stored, value -> SPACED_HEX.formatHex((byte[]) value));
            case CHAR -> declared.equals(Type.BINARY) ? padded((BytesVector) vector, stored) : vector;
            default -> Casts.cast(vector, stored, Type.STRING);
        };
        return Casts.cast(text, Type.STRING, declared);
    }

    /** Hive's writer fills a CHAR with blanks, and as BINARY that shows. */
    private static Vector padded(BytesVector vector, Type stored) {
        return spell(vector, Type.STRING, value -> {
            String text = (String) value;
            return text + " ".repeat(Math.max(0, stored.precision() - text.codePointCount(0, text.length())));
        });
    }

    private static Vector spell(Vector vector, Type type, Function<Object, @Nullable String> spelling) {
        return Values.toVector(
                Type.STRING,
                IntStream.range(0, vector.size())
                        .mapToObj(row -> Values.get(type, vector, row))
                        .<@Nullable Object>map(value -> value == null ? null : spelling.apply(value))
                        .toList());
    }
}
