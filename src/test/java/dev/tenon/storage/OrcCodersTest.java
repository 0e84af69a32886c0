package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.function.Functions;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.orc.OrcReader;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.value.Decimals;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.RecordReaderImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The same seeded rows go through Tenon's encoders and through Apache ORC's. Apache's reader must find the same values in both, from
 * the start and from every row group, and the same statistics and Bloom filters. Tenon's decoders must find the
 * rows in both, from any row on.
 */
class OrcCodersTest {
    private static final int STRIDE = 1000;
    private static final List<String> CODECS = List.of("NONE", "ZSTD", "ZLIB", "LZ4", "SNAPPY");

    @TempDir
    Path directory;

    static IntStream seeds() {
        return IntStream.range(0, Soak.seeds(5, 100));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreeWithApacheOrcOnEveryType(int seed) throws IOException {
        List<Type> types = new ArrayList<>(RandomRows.PRIMITIVES);
        types.add(Type.array(Type.struct(RandomRows.numbered(RandomRows.PRIMITIVES))));
        types.add(Type.map(Type.STRING, Type.array(Type.BOOLEAN)));
        List<Field> fields = RandomRows.numbered(types);
        RandomRows rows = new RandomRows(new Random(seed));
        List<Batch> batches = new ArrayList<>();
        while (batches.stream().mapToInt(Batch::size).sum() < 3 * STRIDE) {
            batches.addAll(rows.batches(fields, true));
        }

        compare(
                seed,
                fields,
                batches,
                fields.stream()
                        .filter(field -> field.type().isText() || field.type().isIntegral())
                        .map(Field::name)
                        .collect(joining(",")));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreeOnRunsStepsAndExtremes(int seed) throws IOException {
        Random random = new Random(Hashing.mix(seed));
        List<Field> fields = RandomRows.numbered(List.of(
                Type.BIGINT,
                Type.BIGINT,
                Type.STRING,
                Type.STRING,
                Type.decimal(38, 3),
                Type.BOOLEAN,
                Type.decimal(18, 2)));
        List<Batch> batches = new ArrayList<>();
        for (int count = 0; count < 30; count++) {
            int size = 1 + random.nextInt(random.nextBoolean() ? 20 : 2500);
            long[] words = numbers(random, size);
            int distinct = count < 15 ? 40 : Integer.MAX_VALUE;
            boolean[] nulls = new boolean[size];
            int nullsOneIn = List.of(1, 2, 50, 1 << 30).get(random.nextInt(4));
            IntStream.range(0, size).forEach(row -> nulls[row] = random.nextInt(nullsOneIn) == 0);
            Vector texts = Values.toVector(
                    Type.STRING,
                    Arrays.stream(words).mapToObj(word -> "é" + word % distinct).toList());
            batches.add(new Batch(
                    size,
                    List.of(
                            new LongVector(words, null),
                            new LongVector(numbers(random, size), nulls),
                            texts,
                            texts.withNulls(nulls),
                            new PairVector(
                                    Arrays.stream(words)
                                            .map(word -> word >> (size % 2 == 0 ? 63 : 20))
                                            .toArray(),
                                    words,
                                    null),
                            new LongVector(
                                    Arrays.stream(words).map(word -> word & 1).toArray(), nulls),
                            new LongVector(
                                    Arrays.stream(numbers(random, size))
                                            .map(word -> word % Decimals.powerOfTen(18))
                                            .toArray(),
                                    nulls))));
        }

        compare(seed, fields, batches, fields.get(0).name());
    }

    /** Of one width: random, in runs, in steps that may wrap, or small with a few outliers, which Apache ORC stores as patches. */
    private static long[] numbers(Random random, int size) {
        int shift = random.nextInt(Long.SIZE);
        int kind = random.nextInt(7);
        long step = random.nextLong() >> shift;
        long[] words = new long[size];
        words[0] = List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong() >> shift)
                .get(random.nextInt(4));
        for (int row = 1; row < size; row++) {
            long any = random.nextLong() >> shift;
            words[row] = switch (kind) {
                case 0 -> any;
                case 1 -> random.nextInt(1 + shift) == 0 ? any : words[row - 1];
                case 2 -> words[row - 1] + step;
                case 3 -> words[row - 1] + (any < 0 ? ~any : any);
                case 4 -> words[row - 1] - (any < 0 ? ~any : any);
                case 5 -> random.nextInt(40) == 0 ? any >> 2 : random.nextInt(100) - 20;
                default -> words[row - 1];
            };
        }
        return words;
    }

    private void compare(int seed, List<Field> fields, List<Batch> batches, String bloomed) throws IOException {
        Map<String, String> properties = new HashMap<>(Map.of(
                "orc.compress",
                CODECS.get(seed % CODECS.size()),
                "orc.compress.size",
                seed % 2 == 0 ? "4096" : "262144",
                "orc.row.index.stride",
                String.valueOf(STRIDE),
                "orc.stripe.row.count",
                "2500",
                "orc.bloom.filter.columns",
                bloomed));
        Fixtures.write(
                Fixtures.qualified(directory.resolve("own")),
                new OutputFormat(fields, OrcFileFormat.NAME, Map.copyOf(properties)),
                batches);
        // Tenon has no encoders of its own for this.
        properties.put("orc.encoding.strategy", "COMPRESSION");
        Fixtures.write(
                Fixtures.qualified(directory.resolve("stock")),
                new OutputFormat(fields, OrcFileFormat.NAME, properties),
                batches);
        assertThat(Files.mismatch(directory.resolve("own"), directory.resolve("stock")))
                .isPositive();
        decode("own", fields, batches, new Random(seed));
        decode("stock", fields, batches, new Random(seed));

        try (Reader own = open("own");
                Reader stock = open("stock");
                RecordReader ownRows = own.rows(allRowsOf(own));
                RecordReader stockRows = stock.rows(allRowsOf(stock))) {
            List<String> expected = read(stock, stockRows, Long.MAX_VALUE);
            assertThat(expected).hasSize(batches.stream().mapToInt(Batch::size).sum());
            assertThat(read(own, ownRows, Long.MAX_VALUE)).isEqualTo(expected);
            assertThat(own.getStripes()).hasSameSizeAs(stock.getStripes());
            int first = 0;
            for (int stripe = 0; stripe < own.getStripes().size(); stripe++) {
                int rows = (int) own.getStripes().get(stripe).getNumberOfRows();
                for (int row = first + (rows - 1) / STRIDE * STRIDE; row >= first; row -= STRIDE) {
                    ownRows.seekToRow(row);
                    List<String> some = read(own, ownRows, 1);
                    assertThat(some)
                            .as("from row %d", row)
                            .isNotEmpty()
                            .isEqualTo(expected.subList(row, row + some.size()));
                }
                first += rows;
                assertThat(index(ownRows, stripe, own.getTypes().size()))
                        .isEqualTo(index(stockRows, stripe, own.getTypes().size()));
                assertThat(texts(own.getStripeStatistics().get(stripe).getColumnStatistics()))
                        .isEqualTo(texts(stock.getStripeStatistics().get(stripe).getColumnStatistics()));
            }
            assertThat(texts(own.getStatistics())).isEqualTo(texts(stock.getStatistics()));
        }
    }

    private void decode(String name, List<Field> fields, List<Batch> batches, Random random) throws IOException {
        Table table = Fixtures.orcTable(directory.resolve(name), fields);
        List<List<Object>> expected = Fixtures.rows(fields, batches);
        assertThat(Fixtures.read(table)).isEqualTo(expected);
        List<Integer> all = IntStream.range(0, fields.size()).boxed().toList();
        for (int count = 0; count < 5; count++) {
            int first = random.nextInt(expected.size());
            try (OrcReader reader = OrcReader.open(
                    table, all, Literal.TRUE, Fixtures.chunks(table), 1 + random.nextInt(1500), CONFIGURATION)) {
                reader.seek(first);
                List<List<Object>> some = Fixtures.rows(fields, List.of(reader.next()));
                assertThat(some)
                        .as("%s from row %d", name, first)
                        .isEqualTo(expected.subList(first, first + some.size()));
            }
        }
        decodeFewRows(table, expected, random);
        decodeScatteredRows(table, expected, random);
    }

    /** Two terms each leave some rows of most batches, so the other columns are made for those alone. */
    private static void decodeScatteredRows(Table table, List<List<Object>> expected, Random random)
            throws IOException {
        List<Type> types = table.columns().stream().map(Field::type).toList();
        int number = types.indexOf(Type.BIGINT);
        int flag = types.indexOf(Type.BOOLEAN);
        long bits = 6L << random.nextInt(4);
        Expression masked = Functions.call(
                "&", List.of(table.filterColumn(number), new Literal(Type.BIGINT, bits)), Settings.DEFAULTS);
        Expression filter = Expressions.and(List.of(
                Functions.test("=", List.of(masked, new Literal(Type.BIGINT, 0L))), table.filterColumn(flag)));
        Predicate<List<Object>> wanted =
                row -> row.get(number) instanceof Long word && (word & bits) == 0 && Boolean.TRUE.equals(row.get(flag));

        List<List<Object>> found = scan(table, filter, 1 + random.nextInt(1500));

        assertThat(found).hasSizeLessThan(expected.size());
        assertThat(found.stream().filter(wanted))
                .isNotEmpty()
                .isEqualTo(expected.stream().filter(wanted).toList());
    }

    private static List<List<Object>> scan(Table table, Expression filter, int batchRows) throws IOException {
        List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
        List<Batch> batches = new ArrayList<>();
        Fixtures.read(
                new TableScan(table, all, filter), Fixtures.chunks(table), batchRows, CONFIGURATION, batches::add);
        return Fixtures.rows(table.columns(), batches);
    }

    /** Most batches have no row with the value, so the other columns fall behind, and catch up by skipping or by the index. */
    private static void decodeFewRows(Table table, List<List<Object>> expected, Random random) throws IOException {
        int position = table.columns().stream().map(Field::type).toList().indexOf(Type.BIGINT);
        List<Object> values = expected.stream()
                .map(row -> row.get(position))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        Object value = values.get(random.nextInt(values.size()));
        Column column = table.filterColumn(position);
        // No statistics can tell what this leaves.
        Expression filter = Functions.test(
                "=", List.of(Functions.call("~", List.of(column), Settings.DEFAULTS), new Literal(Type.BIGINT, ~(Long)
                        value)));
        List<List<Object>> found = scan(table, filter, 1 + random.nextInt(200));

        assertThat(found).hasSizeLessThan(expected.size());
        assertThat(found.stream().filter(row -> value.equals(row.get(position))))
                .isEqualTo(expected.stream()
                        .filter(row -> value.equals(row.get(position)))
                        .toList());
    }

    private Reader open(String name) throws IOException {
        return OrcFile.createReader(
                FileSystems.path(Fixtures.qualified(directory.resolve(name))),
                OrcFile.readerOptions(CONFIGURATION).useUTCTimestamp(true).convertToProlepticGregorian(true));
    }

    /** Without a search, Apache's reader cannot seek in a file that has Bloom filters. */
    private static Reader.Options allRowsOf(Reader file) {
        String first = file.getSchema().getFieldNames().get(0);
        return file.options()
                .searchArgument(
                        SearchArgumentFactory.newBuilder()
                                .startOr()
                                .isNull(first, PredicateLeaf.Type.BOOLEAN)
                                .startNot()
                                .isNull(first, PredicateLeaf.Type.BOOLEAN)
                                .end()
                                .end()
                                .build(),
                        new String[0]);
    }

    private static List<String> read(Reader file, RecordReader rows, long batches) throws IOException {
        VectorizedRowBatch batch = file.getSchema().createRowBatch(700);
        List<String> texts = new ArrayList<>();
        for (long count = 0; count < batches && rows.nextBatch(batch); count++) {
            for (int row = 0; row < batch.size; row++) {
                StringBuilder text = new StringBuilder();
                for (ColumnVector column : batch.cols) {
                    column.stringifyValue(text.append(' '), row);
                }
                texts.add(text.toString());
            }
        }
        return texts;
    }

    private static List<Object> index(RecordReader rows, int stripe, int columns) throws IOException {
        boolean[] all = new boolean[columns];
        Arrays.fill(all, true);
        OrcIndex index = ((RecordReaderImpl) rows).readRowIndex(stripe, all, all);
        List<Object> entries = new ArrayList<>();
        for (OrcProto.RowIndex column : index.getRowGroupIndex()) {
            column.getEntryList()
                    .forEach(entry ->
                            entries.addAll(texts(ColumnStatisticsImpl.deserialize(null, entry.getStatistics()))));
        }
        List<OrcProto.BloomFilterIndex> blooms =
                Stream.of(index.getBloomFilterIndex()).filter(Objects::nonNull).toList();
        assertThat(blooms).isNotEmpty();
        entries.addAll(blooms);
        return entries;
    }

    /**
     * Sizes on disk differ. So do sums near an overflow, which Apache ORC gives up on even if later values undo it, and the
     * lengths of lists, for which it records those of its batches.
     */
    private static List<String> texts(ColumnStatistics... statistics) {
        return Stream.of(statistics)
                .map(column -> column.toString()
                        .replaceAll(" (bytesOnDisk|\\w+Children): \\d+", "")
                        .replaceAll(
                                column instanceof IntegerColumnStatistics || column instanceof DecimalColumnStatistics
                                        ? " sum: .*"
                                        : "^$",
                                ""))
                .toList();
    }

    @Test
    void theLengthsOfListsAreRecorded() throws IOException {
        Fixtures.writeOrc(
                directory.resolve("own"),
                RandomRows.numbered(List.of(Type.array(Type.INT))),
                List.of(List.of(List.of(1L)), List.of(List.of(1L, 2L, 3L))));

        try (Reader own = open("own")) {
            assertThat(own.getStatistics()[1].toString()).endsWith("minChildren: 1 maxChildren: 3 totalChildren: 4");
        }
    }

    @Test
    void sumsAreExactOrAbsent() throws IOException {
        List<Field> fields = RandomRows.numbered(
                List.of(Type.BIGINT, Type.BIGINT, Type.decimal(18, 2), Type.decimal(18, 0), Type.decimal(38, 1)));
        BigDecimal most = new BigDecimal("999999999999999999");
        Fixtures.writeOrc(
                directory.resolve("own"),
                fields,
                List.of(
                        List.of(Long.MAX_VALUE, Long.MAX_VALUE, new BigDecimal("1.25"), most, new BigDecimal("1e30")),
                        List.of(5L, 5L, new BigDecimal("-0.75"), most, new BigDecimal("0.5")),
                        List.of(-7L, 0L, new BigDecimal("10.00"), most, new BigDecimal("-2"))));

        try (Reader own = open("own")) {
            List<OrcProto.ColumnStatistics> columns =
                    own.getFileTail().getFooter().getStatisticsList();
            assertThat(columns.get(1).getIntStatistics().getSum()).isEqualTo(Long.MAX_VALUE - 2);
            assertThat(columns.get(2).getIntStatistics().hasSum()).isFalse();
            assertThat(columns.get(3).getDecimalStatistics().getSum()).isEqualTo("10.5");
            assertThat(columns.get(4).getDecimalStatistics().hasSum()).isFalse();
            assertThat(columns.get(5).getDecimalStatistics().getSum()).isEqualTo("999999999999999999999999999998.5");
        }
    }
}
