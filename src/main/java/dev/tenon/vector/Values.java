package dev.tenon.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Single values as Java objects, for literals, results and messages. Operators never use it.
 *
 * <p>BOOLEAN is a {@code Boolean}, every integer a {@code Long}, FLOAT and DOUBLE a {@code Double}, DECIMAL a {@code
 * BigDecimal} at the type's scale, text a {@code String} (CHAR without padding), BINARY a {@code byte[]}, DATE a {@code
 * LocalDate}, both timestamps a {@code LocalDateTime}, and an interval a {@code Duration}.
 * The nested types are a {@code List} of elements, of two-item
 * entries, of members, or of the tag and the value.
 */
public final class Values {
    private Values() {}

    public static @Nullable Object get(Type type, Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case VOID -> null;
            case BOOLEAN -> word(vector, row) != 0;
            case TINYINT, SMALLINT, INT, BIGINT -> word(vector, row);
            case FLOAT, DOUBLE -> ((LongVector) vector).doubleAt(row);
            case DECIMAL ->
                vector instanceof PairVector wide
                        ? new BigDecimal(Int128.toBigInteger(wide.high()[row], wide.low()[row]), type.scale())
                        : BigDecimal.valueOf(word(vector, row), type.scale());
            case STRING, VARCHAR, CHAR -> ((BytesVector) vector).textAt(row);
            case BINARY -> ((BytesVector) vector).bytesAt(row);
            case DATE -> LocalDate.ofEpochDay(word(vector, row));
            case TIMESTAMP, INSTANT -> {
                PairVector times = (PairVector) vector;
                yield LocalDateTime.ofEpochSecond(times.high()[row], (int) times.low()[row], ZoneOffset.UTC);
            }
            case INTERVAL -> Duration.ofSeconds(((PairVector) vector).high()[row], ((PairVector) vector).low()[row]);
            case ARRAY, MAP -> {
                ListVector lists = (ListVector) vector;
                Type element = type.elementType();
                yield IntStream.range(0, lists.length(row))
                        .mapToObj(index -> get(element, lists.elements(), lists.start(row) + index))
                        .toList();
            }
            case STRUCT ->
                IntStream.range(0, type.children().size())
                        .mapToObj(index -> get(type.children().get(index).type(), member(vector, index), row))
                        .toList();
            case UNION -> {
                int tag = (int) word(member(vector, 0), row);
                yield Arrays.asList((long) tag, get(type.children().get(tag).type(), member(vector, tag + 1), row));
            }
        };
    }

    private static long word(Vector vector, int row) {
        return ((LongVector) vector).values()[row];
    }

    private static Vector member(Vector vector, int index) {
        return ((StructVector) vector).members().get(index);
    }

    public static Vector toVector(Type type, List<? extends @Nullable Object> values) {
        List<Vector> rows = new ArrayList<>();
        for (Object value : values) {
            rows.add(toRow(type, value));
        }
        return rows.isEmpty() ? Vectors.allNull(type, 0) : Vectors.concatenate(rows);
    }

    /** A vector of one row. */
    @SuppressWarnings({"JavaLocalDateTimeGetNano", "JavaDurationGetSecondsGetNano"}) // The seconds are taken too.
    public static Vector toRow(Type type, @Nullable Object value) {
        if (value == null) {
            return Vectors.allNull(type, 1);
        }
        return switch (type.kind()) {
            case VOID -> Vectors.allNull(type, 1);
            case BOOLEAN -> ofWord((Boolean) value ? 1 : 0);
            case TINYINT, SMALLINT, INT, BIGINT -> ofWord((Long) value);
            case FLOAT, DOUBLE -> ofWord(Double.doubleToRawLongBits((Double) value));
            case DECIMAL -> {
                BigInteger unscaled = ((BigDecimal) value)
                        .setScale(type.scale(), RoundingMode.UNNECESSARY)
                        .unscaledValue();
                yield type.layout() == Type.Layout.LONG
                        ? ofWord(unscaled.longValueExact())
                        : ofPair(Int128.high(unscaled), Int128.low(unscaled));
            }
            case STRING, VARCHAR, CHAR -> ofBytes(((String) value).getBytes(UTF_8));
            case BINARY -> ofBytes((byte[]) value);
            case DATE -> ofWord(((LocalDate) value).toEpochDay());
            case TIMESTAMP, INSTANT -> {
                LocalDateTime time = (LocalDateTime) value;
                yield ofPair(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
            }
            case INTERVAL -> ofPair(((Duration) value).toSeconds(), ((Duration) value).getNano());
            case ARRAY, MAP -> {
                Vector elements = toVector(type.elementType(), (List<?>) value);
                yield new ListVector(elements, new long[] {Slices.of(0, elements.size())}, null);
            }
            case STRUCT -> ofMembers(type, (List<?>) value);
            case UNION -> {
                List<?> tagged = (List<?>) value;
                List<@Nullable Object> members =
                        new ArrayList<>(Collections.nCopies(type.memberTypes().size(), null));
                members.set(0, tagged.get(0));
                members.set(1 + ((Long) tagged.get(0)).intValue(), tagged.get(1));
                yield ofMembers(type, members);
            }
        };
    }

    private static Vector ofWord(long word) {
        return new LongVector(new long[] {word}, null);
    }

    private static Vector ofPair(long high, long low) {
        return new PairVector(new long[] {high}, new long[] {low}, null);
    }

    private static Vector ofBytes(byte[] bytes) {
        return new BytesVector(bytes, new long[] {Slices.of(0, bytes.length)}, null);
    }

    private static Vector ofMembers(Type type, List<?> values) {
        List<Type> types = type.memberTypes();
        List<Vector> members = IntStream.range(0, types.size())
                .mapToObj(index -> toRow(types.get(index), values.get(index)))
                .toList();
        return new StructVector(1, members, null);
    }
}
