package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.rows;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.write;
import static dev.tenon.storage.Fixtures.writeOrc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    private static final List<Type> PRIMITIVES = List.of(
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

    private final Random random = new Random(7);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "zlib", "SNAPPY", "LZO", "LZ4", "ZSTD"})
    void orcKeepsEveryType(String codec) throws IOException {
        List<Type> types = new ArrayList<>(PRIMITIVES);
        types.add(Type.array(Type.struct(numbered(PRIMITIVES))));
        types.add(Type.map(Type.STRING, Type.array(Type.STRING)));
        types.add(Type.union(List.of(Type.INT, Type.STRING, Type.array(Type.DOUBLE))));
        types.add(Type.struct(fields("a", Type.STRING, "b", Type.struct(fields("c", Type.TIMESTAMP)))));
        OutputFormat format = new OutputFormat(
                numbered(types), OrcFileFormat.NAME, Map.of("orc.compress", codec, "orc.stripe.row.count", "300"));
        List<Batch> batches = randomBatches(format.fields(), true);
        write(qualified(directory.resolve("f")), format, batches);

        Table table = discover(directory);
        assertThat(table.columns()).isEqualTo(format.fields());
        assertThat(chunks(table)).hasSizeGreaterThan(1);
        assertThat(read(table)).containsExactlyElementsOf(rows(format.fields(), batches));
    }

    @Test
    void escapedTextKeepsEveryType() throws IOException {
        List<Type> types = new ArrayList<>(PRIMITIVES);
        types.add(Type.array(Type.struct(fields("a", Type.INT, "b", Type.STRING))));
        types.add(Type.map(Type.INT, Type.struct(fields("a", Type.STRING, "b", Type.DATE))));
        types.add(Type.union(List.of(Type.INT, Type.STRING)));
        Map<String, String> properties = Map.of("field.delim", ",", "collection.delim", ";", "escape.delim", "\\");
        OutputFormat format = new OutputFormat(numbered(types), TextFileFormat.NAME, properties);
        // Text spells a list of one NULL as it spells a NULL list.
        List<Batch> batches = randomBatches(format.fields(), false);
        write(qualified(directory.resolve("f")), format, batches);

        assertThat(read(table(directory, TextFileFormat.NAME, format.fields(), properties)))
                .containsExactlyElementsOf(rows(format.fields(), batches));
    }

    @Test
    void negativeZeroIsNoRepetitionOfZero() throws IOException {
        List<List<Object>> rows = List.of(row(0.0, -0.0), row(-0.0, 0.0));
        writeOrc(directory.resolve("f"), fields("f", Type.FLOAT, "d", Type.DOUBLE), rows);
        assertThat(read(discover(directory))).isEqualTo(rows);
    }

    @Test
    void daysThatTheHybridCalendarLacksSurvive() throws IOException {
        List<List<Object>> rows = List.of(row(LocalDate.of(1582, 10, 10), LocalDateTime.of(1582, 10, 10, 1, 2, 3)));
        writeOrc(directory.resolve("f"), fields("d", Type.DATE, "t", Type.TIMESTAMP), rows);
        assertThat(read(discover(directory))).isEqualTo(rows);
    }

    @Test
    void aTimeThatOrcWouldShiftIsRefused() {
        List<List<Object>> rows = List.of(row(LocalDateTime.of(1969, 12, 31, 23, 59, 59, 500_000_000)));
        assertRefused(
                () -> writeOrc(directory.resolve("f"), fields("seen", Type.TIMESTAMP), rows), DATA, "seen", "1969");
        assertThat(directory).isEmptyDirectory();
    }

    private static List<Field> numbered(List<Type> types) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> new Field("c" + index, types.get(index)))
                .toList();
    }

    /** Of many sizes, as a join gives them: rows picked from a shared pool, some padded, some all alike. */
    private List<Batch> randomBatches(List<Field> fields, boolean nullElements) {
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

    private Object value(Type type, boolean nullElements) {
        return switch (type.kind()) {
            case VOID -> null;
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
            case TIMESTAMP, INSTANT ->
                LocalDateTime.of(1, 1, 1, 0, 0)
                        .plusSeconds(random.nextLong(3_652_000L * 86_400))
                        .withNano(pick(0, 999_999, 1_000_000, random.nextInt(1_000_000_000)));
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
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
