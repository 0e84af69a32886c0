package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.parquet.column.Encoding.PLAIN;
import static org.apache.parquet.column.Encoding.RLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.storage.format.parquet.ParquetFileFormat;
import dev.tenon.storage.format.parquet.encoding.PageInput;
import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.parquet.encoding.ValueDecoder;
import dev.tenon.storage.format.parquet.file.Codec;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vectors;
import io.airlift.compress.lzo.LzoCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tenon reads what Apache's writer has written. */
class ParquetReadingTest {
    private static final List<CompressionCodecName> CODECS = List.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW);

    @TempDir
    Path folder;

    private Table table(List<Field> columns, String... property) {
        return Fixtures.table(
                folder,
                ParquetFileFormat.NAME,
                columns,
                property.length == 0 ? Map.of() : Map.of(property[0], property[1]));
    }

    @Test
    void everyShapeEncodingAndCodecGivesItsRowsFromAnyRowOn() throws IOException {
        Set<Encoding> seen = new HashSet<>();
        for (int seed = 0; seed < Soak.seeds(10, 600); seed++) {
            Random random = new Random(seed);
            Path file = folder.resolve("f" + seed);
            List<RandomParquet.Column> columns = new RandomParquet(random).columns(6);
            List<List<Object>> rows = new ArrayList<>();
            int number = seed;
            ApacheParquet.write(
                    file,
                    columns.stream().map(RandomParquet.Column::text).collect(joining()),
                    1 + random.nextInt(600),
                    options -> options.withWriterVersion(
                                    number % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                            .withCompressionCodec(CODECS.get(number % CODECS.size()))
                            .withDictionaryEncoding(random.nextInt(3) > 0)
                            .withByteStreamSplitEncoding(number % 3 == 0)
                            .withByteStreamSplitEncoding("C2", number % 3 == 0)
                            .withByteStreamSplitEncoding("C14", number % 3 == 0)
                            .withDictionaryPageSize(300)
                            .withMinRowCountForPageSizeCheck(7)
                            .withPageSize(64 << random.nextInt(8))
                            .withRowGroupRowCountLimit(400),
                    (group, index) -> rows.add(RandomParquet.fill(columns, group)));
            if (seed % 4 < 2) {
                ApacheParquet.changeFooter(
                        file,
                        footer -> footer.getRow_groups()
                                .forEach(group ->
                                        group.getColumns().forEach(chunk -> chunk.unsetOffset_index_offset())));
            }
            ApacheParquet.footer(file)
                    .getRow_groups()
                    .forEach(group -> group.getColumns()
                            .forEach(chunk -> seen.addAll(chunk.getMeta_data().getEncodings())));

            Table table = discover(file);
            assertThat(table.columns())
                    .as("seed " + seed)
                    .isEqualTo(columns.stream().map(RandomParquet.Column::field).toList());
            List<Chunk> parts = chunks(table).stream()
                    .flatMap(chunk -> cut(table, chunk, random))
                    .toList();
            List<List<Object>> apart = new ArrayList<>();
            for (Chunk part : parts) {
                apart.addAll(read(table, List.of(part)));
            }
            assertThat(apart).as("seed " + seed).isEqualTo(rows);
            assertThat(read(table, parts)).as("seed " + seed).isEqualTo(rows);
        }
        assertThat(seen).isEqualTo(EnumSet.complementOf(EnumSet.of(Encoding.DELTA_LENGTH_BYTE_ARRAY)));
    }

    /** Apache's writer has this encoding, but never chooses it. */
    @Test
    void stringsMayFollowAllTheirLengths() throws IOException {
        List<String> words = IntStream.range(0, 300)
                .mapToObj(index -> "é".repeat(index * 7 % 40))
                .toList();
        try (ValuesWriter writer = new DeltaLengthByteArrayValuesWriter(64, 1 << 16, new HeapByteBufferAllocator())) {
            words.forEach(word -> writer.writeBytes(Binary.fromString(word)));
            ByteArrayOutputStream page = new ByteArrayOutputStream();
            writer.getBytes().writeAllTo(page);
            ValueDecoder decoder = ValueDecoder.of(
                    Encoding.DELTA_LENGTH_BYTE_ARRAY,
                    Physical.BYTE_ARRAY,
                    0,
                    PageInput.copyOf(page.toByteArray()),
                    words.size());
            BytesVector read = (BytesVector) Vectors.concatenate(List.of(decoder.read(131), decoder.read(169)));
            assertThat(IntStream.range(0, read.size()).mapToObj(read::textAt)).isEqualTo(words);
        }
    }

    /** As a row group is cut that is too large for one task. */
    private static Stream<Chunk> cut(Table table, Chunk whole, Random random) {
        long[] ends = LongStream.concat(LongStream.of(0, whole.length()), random.longs(3, 0, whole.length()))
                .sorted()
                .toArray();
        return IntStream.range(1, ends.length)
                .mapToObj(index -> Fixtures.chunk(
                        table,
                        whole.path(),
                        whole.fileLength(),
                        whole.offset() + ends[index - 1],
                        ends[index] - ends[index - 1],
                        whole.rows() * ends[index] / whole.length() - whole.rows() * ends[index - 1] / whole.length(),
                        List.of(),
                        List.of()))
                .filter(part -> part.rows() > 0);
    }

    @Test
    void aListMayBeLongerThanTheLevelsThatAreDecodedAtOnce() throws IOException {
        int[] lengths = {3, 70_000, 0, 32_765, 1};
        ApacheParquet.write(
                folder.resolve("f"),
                "repeated int64 n;",
                lengths.length,
                options -> options,
                (group, row) -> LongStream.range(0, lengths[row]).forEach(item -> group.add("n", item)));
        assertThat(read(discover(folder)))
                .isEqualTo(IntStream.of(lengths)
                        .mapToObj(length ->
                                List.of(LongStream.range(0, length).boxed().toList()))
                        .toList());
    }

    /** Arrow's writer ends a page wherever it is full, which Apache's Java writer never does. */
    @Test
    void aRowMayGoOnInTheNextPage() throws IOException {
        Path file = folder.resolve("f");
        MessageType schema = MessageTypeParser.parseMessageType("message m { repeated int64 n; }");
        int[] repetitions = {0, 1, 0, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0};
        try (ParquetFileWriter writer = new ParquetFileWriter(
                new LocalOutputFile(file),
                schema,
                ParquetFileWriter.Mode.CREATE,
                1 << 20,
                0,
                null,
                ParquetProperties.builder().build())) {
            writer.start();
            writer.startBlock(6);
            writer.startColumn(schema.getColumns().get(0), repetitions.length, CompressionCodecName.UNCOMPRESSED);
            for (int first = 0; first < repetitions.length; first += 3) {
                PageOutput page = new PageOutput();
                page.putMeasuredRuns(Arrays.copyOfRange(repetitions, first, first + 3), 3, 1);
                page.putMeasuredRuns(new int[] {1, 1, 1}, 3, 1);
                IntStream.range(first, first + 3).forEach(value -> page.put(value, Long.BYTES));
                writer.writeDataPage(
                        3,
                        page.size(),
                        BytesInput.from(page.data(), 0, page.size()),
                        org.apache.parquet.column.statistics.Statistics.createStats(schema.getType(0)),
                        1,
                        RLE,
                        RLE,
                        PLAIN);
            }
            writer.endColumn();
            writer.endBlock();
            writer.end(Map.of());
        }
        ApacheParquet.changeFooter(
                file,
                footer -> footer.getRow_groups().get(0).getColumns().get(0).unsetOffset_index_offset());
        Table table = discover(file);
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            List<List<Object>> rows = new ArrayList<>();
            for (Chunk part : cut(table, chunks(table).get(0), random).toList()) {
                rows.addAll(read(table, List.of(part)));
            }
            assertThat(rows).hasToString("[[[0, 1]], [[2, 3, 4, 5, 6, 7]], [[8]], [[9, 10, 11, 12]], [[13]], [[14]]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LZ4", "LZO"})
    void hadoopsCodecsCutALargePageIntoBlocks(String name) throws IOException {
        byte[] page = new Random(1)
                .ints(200_000, 0, 999)
                .mapToObj(String::valueOf)
                .collect(joining())
                .getBytes(UTF_8);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        Class<? extends org.apache.hadoop.io.compress.CompressionCodec> type =
                name.equals("LZ4") ? Lz4Codec.class : LzoCodec.class;
        try (OutputStream out = ReflectionUtils.newInstance(type, CONFIGURATION).createOutputStream(stored)) {
            out.write(page);
        }
        byte[] read = new byte[page.length];
        new Codec(CompressionCodec.valueOf(name))
                .decompress(stored.toByteArray(), 0, stored.size(), read, 0, read.length);
        assertThat(read).isEqualTo(page);
    }

    private void writePeople() throws IOException {
        ApacheParquet.write(
                folder.resolve("f"),
                "optional int32 ID; optional binary Name; optional group home { optional int32 x; optional int32 y; }",
                2,
                options -> options,
                (group, row) -> {
                    group.append("ID", row).append("Name", "n" + row);
                    if (row == 1) {
                        group.addGroup("home").append("x", 7).append("y", 8);
                    }
                });
    }

    @Test
    void columnsAndMembersAreFoundByNameInAnyCase() throws IOException {
        writePeople();
        Type home = Type.struct(fields("y", Type.BIGINT, "z", Type.STRING));
        assertThat(read(table(fields("home", home, "added", Type.DATE, "name", Type.STRING, "id", Type.INT))))
                .containsExactly(row(null, null, "n0", 0L), row(row(8L, null), null, "n1", 1L));
        assertThat(read(table(fields("home", Type.struct(fields("z", Type.INT))))))
                .containsExactly(row((Object) null), row(row((Object) null)));
    }

    @Test
    void columnsAreFoundByPositionOnlyIfTheTableSaysSo() throws IOException {
        writePeople();
        List<Field> renamed =
                fields("a", Type.INT, "b", Type.STRING, "c", Type.struct(fields("d", Type.INT)), "e", Type.INT);
        String property = "parquet.column.index.access";
        assertThat(read(table(renamed, property, "true")))
                .containsExactly(row(0L, "n0", null, null), row(1L, "n1", row(7L), null));
        assertThat(read(table(renamed, property, "false"))).containsOnly(row(null, null, null, null));
        assertRefused(() -> read(table(renamed)), DATA, "none of the columns", property);
        assertRefused(
                () -> read(table(fields("name", Type.DATE))), DATA, "name is declared as date", "holds it as binary");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNumberThatItsNewTypeCannotHoldIsNull(boolean dictionary) throws IOException {
        long[] integers = {5, 300, -(1L << 40)};
        double[] doubles = {2, 2.5, Double.NaN};
        ApacheParquet.write(
                folder.resolve("f"),
                "optional int64 i; optional double d; optional int32 m (DECIMAL(9,2)); optional int64 t (TIMESTAMP(MILLIS,true));",
                400,
                options -> options.withDictionaryEncoding(dictionary),
                (group, row) -> {
                    if (row % 4 < 3) {
                        group.append("i", integers[row % 4])
                                .append("d", doubles[row % 4])
                                .append("m", 100 + 55 * (row % 4))
                                .append("t", 1500L);
                    }
                });
        assertThat(read(table(fields("i", Type.TINYINT, "d", Type.INT, "m", Type.BIGINT, "t", Type.BIGINT)))
                        .subList(0, 4))
                .containsExactly(
                        row(5L, 2L, 1L, 1500L),
                        row(null, null, null, 1500L),
                        row(null, null, null, 1500L),
                        row(null, null, null, null));
        assertThat(read(table(fields("i", Type.decimal(4, 1), "d", Type.FLOAT, "m", Type.STRING)))
                        .subList(0, 3))
                .containsExactly(
                        row(new BigDecimal("5.0"), 2.0, "1"),
                        row(new BigDecimal("300.0"), 2.5, "1.55"),
                        row(null, Double.NaN, "2.1"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEncryptedFileIsRefusedByName(boolean plainFooter) throws IOException {
        FileEncryptionProperties.Builder encryption =
                FileEncryptionProperties.builder("sixteen bytes ok".getBytes(UTF_8));
        ApacheParquet.write(
                folder.resolve("f"),
                "required int32 n;",
                1,
                options ->
                        options.withEncryption((plainFooter ? encryption.withPlaintextFooter() : encryption).build()),
                (group, row) -> group.add("n", row));
        assertRefused(() -> read(table(fields("n", Type.INT))), DATA, folder + "/f is an encrypted Parquet file");
        assertRefused(() -> discover(folder), DATA, folder + "/f is an encrypted Parquet file");
    }

    @Test
    void bothKindsOfLz4GoByOneNameAndBrotliIsRefused() throws IOException {
        Path file = folder.resolve("f");
        ApacheParquet.write(
                file,
                "required int32 n;",
                99,
                options -> options.withCompressionCodec(CompressionCodecName.LZ4_RAW),
                (group, row) -> group.add("n", row));
        changeChunks(chunk -> chunk.setCodec(CompressionCodec.LZ4));
        assertThat(read(discover(file)))
                .isEqualTo(LongStream.range(0, 99).mapToObj(List::of).toList());
        changeChunks(chunk -> chunk.setCodec(CompressionCodec.BROTLI));
        assertRefused(() -> read(discover(file)), DATA, file + " is compressed with Brotli");
    }

    private void changeChunks(Consumer<ColumnMetaData> change) throws IOException {
        ApacheParquet.changeFooter(
                folder.resolve("f"),
                footer -> footer.getRow_groups()
                        .forEach(group -> group.getColumns().forEach(chunk -> change.accept(chunk.getMeta_data()))));
    }

    /** The rows that a scan gives, before anything else filters them. */
    private static List<Batch> scan(Table table, Expression filter) throws IOException {
        List<Batch> batches = new ArrayList<>();
        List<Integer> all = IntStream.range(0, table.columns().size()).boxed().toList();
        Fixtures.read(new TableScan(table, all, filter), chunks(table), 100, CONFIGURATION, batches::add);
        return batches;
    }

    private static Expression test(String function, Table table, int position, Object... values) {
        Stream<Expression> literals = Stream.of(values)
                .map(value -> new Literal(table.columns().get(position).type(), value));
        return Functions.test(
                function,
                Stream.concat(Stream.of(table.filterColumn(position)), literals).toList());
    }

    private static int rowsScanned(Table table, Expression filter) throws IOException {
        return scan(table, filter).stream().mapToInt(Batch::size).sum();
    }

    @Test
    void skippingRowGroupsLosesNoRowThatMeetsTheFilter() throws IOException {
        int skipping = 0;
        int filters = 0;
        for (int seed = 0; seed < Soak.seeds(1, 30); seed++) {
            Random random = new Random(seed);
            Path file = folder.resolve("f" + seed);
            List<RandomParquet.Column> columns = new RandomParquet(random)
                    .columns(0).stream()
                            .filter(column -> !column.field().type().isNested())
                            .toList();
            ApacheParquet.write(
                    file,
                    columns.stream().map(RandomParquet.Column::text).collect(joining()),
                    12,
                    options -> options.withRowGroupRowCountLimit(2),
                    (group, index) -> RandomParquet.fill(columns, group));
            Table table = discover(file);
            Batch all = Batch.concatenate(scan(table, Literal.TRUE));
            for (int position = 0; position < columns.size(); position++) {
                Type type = table.columns().get(position).type();
                for (String function : List.of("<", "<=", ">", ">=", "=", "in", "isnull", "isnotnull")) {
                    Object value = Values.get(type, all.column(position), random.nextInt(all.size()));
                    Expression filter = function.startsWith("is")
                            ? test(function, table, position)
                            : test(function, table, position, value);
                    Evaluator exact = Evaluator.compile(
                            filter,
                            IntStream.range(0, columns.size())
                                    .mapToObj(table::filterColumn)
                                    .toList());
                    List<Batch> kept = scan(table, filter);
                    assertThat(kept.stream()
                                    .mapToInt(batch -> exact.matching(batch).length)
                                    .sum())
                            .as("seed " + seed + ": " + filter)
                            .isEqualTo(exact.matching(all).length);
                    skipping += kept.size() < 6 ? 1 : 0;
                    filters++;
                }
            }
        }
        assertThat(skipping).isGreaterThan(filters / 3);
    }

    @Test
    void theStatisticsOfOldWritersCountOnlyForSignedNumbers() throws IOException {
        ApacheParquet.write(
                folder.resolve("f"),
                "required binary s (UTF8); required int32 u (UINT_32); required int32 n; required double d;",
                2,
                options -> options,
                (group, row) -> group.append("s", row == 0 ? "a" : "é")
                        .append("u", row == 0 ? 1 : -1)
                        .append("n", row)
                        .append("d", row == 0 ? 1 : Double.NaN));
        Table table = discover(folder);
        assertThat(rowsScanned(table, test("=", table, 0, "A"))).isZero();
        assertThat(rowsScanned(table, test("=", table, 1, 0L))).isZero();

        // Each is said to hold nothing but its first value.
        byte[] one = ByteBuffer.allocate(Double.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(1)
                .array();
        changeChunks(chunk -> {
            Statistics known = chunk.getStatistics();
            boolean floating = chunk.getPath_in_schema().contains("d");
            byte[] least = floating ? one : known.getMin_value();
            chunk.setStatistics(new Statistics()
                    .setMin(least)
                    .setMax(chunk.getPath_in_schema().contains("n") ? known.getMax_value() : least));
        });
        assertThat(rowsScanned(table, test("=", table, 0, "é"))).isEqualTo(2);
        assertThat(rowsScanned(table, test(">", table, 1, 5L))).isEqualTo(2);
        assertThat(rowsScanned(table, test(">", table, 2, 5L))).isZero();
        assertThat(rowsScanned(table, test(">", table, 3, 5.0))).isEqualTo(2);
        assertThat(rowsScanned(table, test("=", table, 3, Double.NaN))).isEqualTo(2);
        assertThat(rowsScanned(table, test("isnull", table, 2))).isEqualTo(2);
    }
}
