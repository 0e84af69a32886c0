package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.row;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values of every type, with the awkward ones among them. */
record RandomRows(Random random) {
    static final List<Type> PRIMITIVES = List.of(
            Type.BOOLEAN,
            Type.TINYINT,
            Type.SMALLINT,
            Type.INT,
            Type.BIGINT,
            Type.FLOAT,
            Type.DOUBLE,
            Type.decimal(5, 0),
            Type.decimal(18, 18),
            Type.decimal(19, 2),
            Type.decimal(38, 0),
            Type.decimal(38, 10),
            Type.decimal(38, 38),
            Type.STRING,
            Type.varchar(12),
            Type.character(12),
            Type.BINARY,
            Type.DATE,
            Type.TIMESTAMP,
            Type.INSTANT);
    private static final List<String> TEXTS =
            List.of("", "a", " b", "é😀", "\\N", "x\ny\r", "1,2;3", "\1\2\3", "back\\", "n");

    static List<Field> numbered(List<Type> types) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> new Field("c" + index, types.get(index)))
                .toList();
    }

    /** Of many sizes, as a join gives them: rows picked from a shared pool, some padded, some all alike. */
    List<Batch> batches(List<Field> fields, boolean nullElements) {
        Batch pool = batch(
                fields,
                Stream.generate(() -> fields.stream()
                                .map(field -> valueOrNull(field.type(), nullElements))
                                .toList())
                        .limit(300)
                        .toList());
        List<Batch> batches = new ArrayList<>();
        for (int size : new int[] {1, 2, 400, 3, 150, 1}) {
            batches.add(pool.gather(random.ints(size, 0, pool.size()).toArray(), 0, size));
        }
        batches.add(pool.gather(new int[250], 0, 250));
        batches.add(new Batch(
                pool.size(),
                pool.columns().stream()
                        .map(column -> column.withNulls(Nulls.all(pool.size())))
                        .toList()));
        batches.add(pool);
        return batches;
    }

    private Object valueOrNull(Type type, boolean nullElements) {
        return random.nextInt(6) == 0 ? null : value(type, nullElements);
    }

    Object value(Type type, boolean nullElements) {
        return switch (type.kind()) {
            case VOID, INTERVAL -> null;
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> random.nextLong() >> 56;
            case SMALLINT -> random.nextLong() >> 48;
            case INT -> random.nextLong() >> 32;
            case BIGINT -> pick(Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong());
            case FLOAT -> pick(Double.NaN, -0.0, (double) random.nextFloat());
            case DOUBLE -> pick(Double.NEGATIVE_INFINITY, Double.MIN_VALUE, random.nextGaussian());
            case DECIMAL -> {
                BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(type.precision()));
                BigInteger digits = pick(
                        BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE),
                        limit.divide(BigInteger.TEN),
                        BigInteger.ONE.shiftLeft(random.nextInt(127)).mod(limit),
                        new BigInteger(130, random).mod(limit));
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
            }
            case STRING, VARCHAR, CHAR -> TEXTS.get(random.nextInt(TEXTS.size()));
            case BINARY -> new BigInteger(random.nextInt(60), random).toByteArray();
            case DATE -> LocalDate.of(1, 1, 1).plusDays(random.nextInt(3_652_000));
            case TIMESTAMP, INSTANT -> {
                LocalDateTime time = LocalDateTime.of(1, 1, 1, 0, 0)
                        .plusSeconds(random.nextLong(3_652_000L * 86_400))
                        .withNano(pick(0, 999_999, 1_000_000, random.nextInt(1_000_000_000)));
                // The days that the change of calendars left out have tests of their own.
                yield time.getYear() == 1582 ? time.withMonth(9) : time;
            }
            case MAP ->
                Stream.generate(() -> value(type.children().get(0).type(), nullElements))
                        .limit(random.nextInt(4))
                        .distinct()
                        .map(key -> row(key, valueOrNull(type.children().get(1).type(), nullElements)))
                        .toList();
            case ARRAY ->
                Stream.generate(() -> nullElements
                                ? valueOrNull(type.elementType(), true)
                                : value(type.elementType(), nullElements))
                        .limit(random.nextInt(4))
                        .toList();
            case STRUCT ->
                type.memberTypes().stream()
                        .map(member -> valueOrNull(member, nullElements))
                        .toList();
            case UNION -> {
                int tag = random.nextInt(type.children().size());
                yield row((long) tag, valueOrNull(type.children().get(tag).type(), nullElements));
            }
        };
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
