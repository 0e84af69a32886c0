package dev.tenon.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values as text: as Hive prints them, or as JSON. */
public final class ValueText {
    private static final DateTimeFormatter TIMESTAMP = withFraction(0).toFormatter(Locale.ROOT);
    private static final DateTimeFormatter INSTANT =
            withFraction(1).appendLiteral(' ').appendZoneOrOffsetId().toFormatter(Locale.ROOT);

    /** Hive prints nested values almost as JSON, but leaves some keys, binaries and NaN without quotes. */
    private enum Dialect {
        HIVE,
        JSON
    }

    private ValueText() {}

    private static DateTimeFormatterBuilder withFraction(int leastDigits) {
        return new DateTimeFormatterBuilder()
                .appendPattern("uuuu-MM-dd HH:mm:ss")
                .appendFraction(ChronoField.NANO_OF_SECOND, leastDigits, 9, true);
    }

    /** A row that is not NULL, for a result or a CAST. Unlike in a file, an instant always has the name of its zone. */
    public static String show(Type type, Vector vector, int row) {
        return show(type, requireNonNull(Values.get(type, vector, row)));
    }

    private static String show(Type type, Object value) {
        return type.kind() == Type.Kind.INSTANT ? INSTANT.format(inZone(type, value)) : format(type, value);
    }

    private static ZonedDateTime inZone(Type instant, Object value) {
        return ((LocalDateTime) value).atOffset(ZoneOffset.UTC).atZoneSameInstant(instant.zoneId());
    }

    /** The text of a row that is not NULL. */
    public static String format(Type type, Vector vector, int row) {
        return format(type, requireNonNull(Values.get(type, vector, row)));
    }

    /** The text of a value as {@link Values} represents it. */
    public static String format(Type type, Object value) {
        return switch (type.kind()) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DOUBLE, STRING, VARCHAR, DATE -> value.toString();
            case FLOAT -> Float.toString(((Double) value).floatValue());
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case CHAR -> {
                String text = (String) value;
                yield text + " ".repeat(Math.max(0, type.precision() - text.codePointCount(0, text.length())));
            }
            case BINARY -> new String((byte[]) value, UTF_8);
            case TIMESTAMP -> TIMESTAMP.format((LocalDateTime) value);
            case INSTANT -> {
                ZonedDateTime time = inZone(type, value);
                // With the zone's name, the second pass of an hour that clocks repeat would read back as the first.
                yield INSTANT.format(
                        time.equals(time.withEarlierOffsetAtOverlap()) ? time : time.withFixedOffsetZone());
            }
            case INTERVAL -> {
                Duration length = ((Duration) value).abs();
                yield String.format(
                        Locale.ROOT,
                        "%s%d %02d:%02d:%02d.%09d",
                        length.equals(value) ? "" : "-",
                        length.toDays(),
                        length.toHoursPart(),
                        length.toMinutesPart(),
                        length.toSecondsPart(),
                        length.toNanosPart());
            }
            case ARRAY, MAP, STRUCT, UNION -> json(type, value, Dialect.HIVE);
        };
    }

    /** Valid JSON for any row. Binaries are in Base64; NaN, the infinities and the keys of maps are strings. */
    public static String json(Type type, Vector vector, int row) {
        return json(type, Values.get(type, vector, row), Dialect.JSON);
    }

    private static String json(Type type, @Nullable Object value, Dialect dialect) {
        if (value == null) {
            return "null";
        }
        return switch (type.kind()) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> format(type, value);
            case DECIMAL -> format(type, dialect == Dialect.HIVE ? ((BigDecimal) value).stripTrailingZeros() : value);
            case INTERVAL -> dialect == Dialect.HIVE ? format(type, value) : quote(format(type, value));
            case FLOAT, DOUBLE ->
                dialect == Dialect.HIVE || Double.isFinite((Double) value)
                        ? format(type, value)
                        : quote(format(type, value));
            case STRING, VARCHAR, CHAR, DATE, TIMESTAMP, INSTANT -> quote(show(type, value));
            case BINARY ->
                dialect == Dialect.HIVE
                        ? format(type, value)
                        : quote(Base64.getEncoder().encodeToString((byte[]) value));
            case ARRAY ->
                ((List<?>) value)
                        .stream()
                                .map(element -> json(type.elementType(), element, dialect))
                                .collect(joining(",", "[", "]"));
            case MAP ->
                ((List<?>) value)
                        .stream()
                                .map(entry -> entry(type, (List<?>) entry, dialect))
                                .collect(joining(",", "{", "}"));
            case STRUCT ->
                IntStream.range(0, type.children().size())
                        .mapToObj(index -> quote(type.children().get(index).name()) + ":"
                                + json(child(type, index), ((List<?>) value).get(index), dialect))
                        .collect(joining(",", "{", "}"));
            case UNION -> {
                List<?> tagged = (List<?>) value;
                int tag = ((Long) tagged.get(0)).intValue();
                yield "{" + key(Integer.toString(tag), dialect) + ":" + json(child(type, tag), tagged.get(1), dialect)
                        + "}";
            }
        };
    }

    private static String entry(Type map, List<?> entry, Dialect dialect) {
        return key(json(child(map, 0), entry.get(0), dialect), dialect) + ":"
                + json(child(map, 1), entry.get(1), dialect);
    }

    private static String key(String json, Dialect dialect) {
        return dialect == Dialect.HIVE || json.startsWith("\"") ? json : quote(json);
    }

    private static Type child(Type type, int index) {
        return type.children().get(index).type();
    }

    private static String quote(String text) {
        return new JsonPrimitive(text).toString();
    }

    /** The text of each column's first row, or null for a NULL. */
    public static List<@Nullable String> ofRow(List<Type> types, List<Vector> columns) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            texts.add(columns.get(index).isNull(0) ? null : format(types.get(index), columns.get(index), 0));
        }
        return texts;
    }
}
