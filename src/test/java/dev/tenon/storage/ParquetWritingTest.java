package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.common.TenonException.Category.USAGE;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.common.Units;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.parquet.ParquetFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apache's reader reads what Tenon has written. */
class ParquetWritingTest {
    private static final List<Type> LEAVES = RandomRows.PRIMITIVES.stream()
            .filter(type -> !type.equals(Type.INSTANT))
            .toList();

    private static final List<String> CODECS = List.of("uncompressed", "SNAPPY", "gzip", "ZSTD", "LZ4_RAW", "LZ4");

    @TempDir
    Path folder;

    private Path write(
            String name, List<Field> fields, Map<String, String> properties, long memory, List<Batch> batches)
            throws IOException {
        Path file = folder.resolve(name);
        try (TableWriter writer = TableWriter.open(
                new OutputFormat(fields, ParquetFileFormat.NAME, properties),
                null,
                qualified(file),
                memory,
                CONFIGURATION)) {
            for (Batch batch : batches) {
                writer.accept(batch);
            }
            writer.finish();
        }
        return file;
    }

    private static Type anyType(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> LEAVES.get(random.nextInt(LEAVES.size()));
            case 1 -> Type.array(anyType(random, depth - 1));
            case 2 -> Type.map(anyType(random, 0), anyType(random, depth - 1));
            default -> Type.struct(fields("a", anyType(random, depth - 1), "b", anyType(random, depth - 1)));
        };
    }

    @Test
    void everyTypeComesBackAndTheSameRowsGiveTheSameBytes() throws IOException {
        for (int seed = 0; seed < Soak.seeds(6, 300); seed++) {
            Random random = new Random(seed);
            List<Field> fields = RandomRows.numbered(Stream.concat(
                            LEAVES.stream(),
                            Stream.generate(() -> anyType(random, 3)).limit(5))
                    .toList());
            List<Batch> batches = new RandomRows(random).batches(fields, true);
            Map<String, String> properties = Map.of(
                    "parquet.compression", CODECS.get(seed % CODECS.size()),
                    "parquet.enable.dictionary", String.valueOf(seed % 5 != 4),
                    "parquet.block.size", "100000");
            Path file = write("f" + seed, fields, properties, Units.MB, batches);
            List<List<Object>> expected = rows(fields, batches);

            List<Group> groups = ApacheParquet.read(ApacheParquet.reader(file));
            assertThat(groups.stream()
                            .map(group -> members(Type.struct(fields), group))
                            .toList())
                    .as("seed " + seed)
                    .isEqualTo(expected);
            assertThat(read(Fixtures.table(file, ParquetFileFormat.NAME, fields, Map.of())))
                    .as("seed " + seed)
                    .isEqualTo(expected);
            assertStatistics(file, groups);
            assertThat(write(
                            "whole" + seed,
                            fields,
                            properties,
                            Units.MB,
                            List.of(Batch.concatenate(batches).compact())))
                    .hasSameBinaryContentAs(file);
        }
    }

    /** They must be those that Apache's classes work out for the same values. */
    private static void assertStatistics(Path file, List<Group> rows) throws IOException {
        int first = 0;
        for (RowGroup group : ApacheParquet.footer(file).getRow_groups()) {
            List<Group> own = rows.subList(first, first + (int) group.getNum_rows());
            first += own.size();
            for (int column = 0; column < LEAVES.size(); column++) {
                Statistics<?> expected =
                        Statistics.createStats(rows.get(0).getType().getType(column));
                for (Group row : own) {
                    update(expected, row, column);
                }
                ColumnMetaData chunk = group.getColumns().get(column).getMeta_data();
                assertThat(chunk.getStatistics().getNull_count()).isEqualTo(expected.getNumNulls());
                Type type = LEAVES.get(column);
                if (chunk.getStatistics().isSetMin_value()
                        || !(type.isFloatingPoint() || type.equals(Type.TIMESTAMP))) {
                    assertThat(chunk.getStatistics().getMin_value())
                            .as("%s", type)
                            .isEqualTo(expected.hasNonNullValue() ? expected.getMinBytes() : null);
                    assertThat(chunk.getStatistics().getMax_value())
                            .as("%s", type)
                            .isEqualTo(expected.hasNonNullValue() ? expected.getMaxBytes() : null);
                }
            }
        }
    }

    private static void update(Statistics<?> statistics, Group row, int column) {
        if (row.getFieldRepetitionCount(column) == 0) {
            statistics.incrementNumNulls();
            return;
        }
        switch (statistics.type().getPrimitiveTypeName()) {
            case BOOLEAN -> statistics.updateStats(row.getBoolean(column, 0));
            case INT32 -> statistics.updateStats(row.getInteger(column, 0));
            case INT64 -> statistics.updateStats(row.getLong(column, 0));
            case FLOAT -> {
                // The format wants a zero to count with both signs.
                statistics.updateStats(row.getFloat(column, 0));
                statistics.updateStats(row.getFloat(column, 0) + 0f);
            }
            case DOUBLE -> statistics.updateStats(row.getDouble(column, 0));
            case INT96 -> statistics.updateStats(row.getInt96(column, 0));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> statistics.updateStats(row.getBinary(column, 0));
        }
    }

    private static List<Object> members(Type struct, Group group) {
        return IntStream.range(0, struct.children().size())
                .mapToObj(index -> value(struct.children().get(index).type(), group, index))
                .toList();
    }

    private static Object value(Type type, Group group, int field) {
        if (group.getFieldRepetitionCount(field) == 0) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> group.getBoolean(field, 0);
            case TINYINT, SMALLINT, INT -> (long) group.getInteger(field, 0);
            case BIGINT -> group.getLong(field, 0);
            case FLOAT -> (double) group.getFloat(field, 0);
            case DOUBLE -> group.getDouble(field, 0);
            case DECIMAL ->
                new BigDecimal(new BigInteger(group.getBinary(field, 0).getBytes()), type.scale());
            case STRING, VARCHAR, CHAR -> group.getString(field, 0);
            case BINARY -> HexFormat.of().formatHex(group.getBinary(field, 0).getBytes());
            case DATE -> LocalDate.ofEpochDay(group.getInteger(field, 0));
            case TIMESTAMP -> {
                NanoTime time = NanoTime.fromBinary(group.getInt96(field, 0));
                // This class counts in the hybrid calendar.
                LocalDate day = new java.sql.Date(Duration.ofDays(time.getJulianDay() - 2_440_588L)
                                .toMillis())
                        .toLocalDate();
                yield day.atStartOfDay().plusNanos(time.getTimeOfDayNanos());
            }
            case STRUCT -> members(type, group.getGroup(field, 0));
            case ARRAY, MAP -> {
                Group list = group.getGroup(field, 0);
                yield IntStream.range(0, list.getFieldRepetitionCount(0))
                        .mapToObj(index -> type.kind() == Type.Kind.MAP
                                ? members(type, list.getGroup(0, index))
                                : value(type.elementType(), list.getGroup(0, index), 0))
                        .toList();
            }
            case VOID, INSTANT, UNION, INTERVAL -> throw new AssertionError(type);
        };
    }

    @Test
    void aDictionaryIsKeptWhileItPaysAndIsReadAsOneArray() throws IOException {
        List<Field> fields = fields("few", Type.STRING, "unique", Type.BIGINT, "later", Type.BIGINT);
        List<List<Object>> rows = LongStream.range(0, 12_000)
                .mapToObj(id -> row("word" + id % 9, id, id < 3000 ? 1 : id))
                .toList();
        Path file = write("f", fields, Map.of(), Units.MB, List.of(batch(fields, rows)));

        assertThat(ApacheParquet.footer(file).getRow_groups().get(0).getColumns())
                .extracting(chunk -> chunk.getMeta_data().getEncodings())
                .containsExactly(
                        List.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE),
                        List.of(Encoding.PLAIN, Encoding.RLE),
                        List.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE));
        assertThat(ApacheParquet.read(ApacheParquet.reader(file)).stream()
                        .map(group -> members(Type.struct(fields), group))
                        .toList())
                .isEqualTo(rows);
        Table table = discover(file);
        assertThat(read(table)).isEqualTo(rows);
        assertThat(Fixtures.batches(table, List.of(0), chunks(table), 1000).stream()
                        .map(batch -> ((BytesVector) batch.column(0)).data())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void filesArePutTogetherWithoutDecodingThem() throws IOException {
        List<Field> fields = fields("word", Type.STRING, "seen", Type.TIMESTAMP);
        List<List<Object>> rows = new ArrayList<>();
        List<WrittenFile> parts = new ArrayList<>();
        for (int year : new int[] {2020, 1200, 1999}) {
            List<List<Object>> own = Collections.nCopies(50, row("in " + year, LocalDateTime.of(year, 1, 2, 3, 4)));
            Path part = write("part" + year, fields, Map.of(), Units.MB, List.of(batch(fields, own)));
            parts.add(new WrittenFile(qualified(part), List.of(), 0, own.size(), Files.size(part)));
            rows.addAll(own);
        }
        Path whole = folder.resolve("whole");
        TableWriter.concatenate(
                new OutputFormat(fields, ParquetFileFormat.NAME, Map.of()), parts, qualified(whole), CONFIGURATION);

        assertThat(ApacheParquet.read(ApacheParquet.reader(whole)).stream()
                        .map(group -> members(Type.struct(fields), group))
                        .toList())
                .isEqualTo(rows);
        assertThat(read(discover(whole))).isEqualTo(rows);
        assertThat(ApacheParquet.footer(whole).getKey_value_metadata())
                .anyMatch(entry -> entry.getKey().endsWith("legacyINT96"));
    }

    @Test
    void whatWouldBeReadAsSomethingElseIsRefused() throws IOException {
        List<Field> time = fields("seen", Type.TIMESTAMP);
        List<List<Object>> lost = List.of(row(LocalDateTime.of(1582, 10, 10, 1, 2)));
        assertRefused(
                () -> write("f", time, Map.of(), Units.MB, List.of(batch(time, lost))),
                DATA,
                "seen holds 1582-10-10",
                "int64.timestamp");
        List<Field> map = fields("tags", Type.map(Type.INT, Type.INT));
        assertRefused(
                () -> write("f", map, Map.of(), Units.MB, List.of(batch(map, List.of(row(row(row(null, 1L))))))),
                DATA,
                "tags",
                "NULL key");
        assertRefused(
                () -> write("f", fields("u", Type.array(Type.union(List.of(Type.INT)))), Map.of(), Units.MB, List.of()),
                USAGE,
                "Column u",
                "unions");
        assertRefused(
                () -> write("f", time, Map.of("parquet.compression", "lzo"), Units.MB, List.of()),
                USAGE,
                "'lzo'",
                "SNAPPY");
        assertThat(folder).isEmptyDirectory();

        assertThat(read(discover(write(
                        "f",
                        time,
                        Map.of("hive.parquet.write.int64.timestamp", "true"),
                        Units.MB,
                        List.of(batch(time, lost))))))
                .isEqualTo(lost);
    }

    @Test
    void aTimestampIsStoredAsAnInstantOfTheLocalZoneAndReadBackInIt() throws IOException {
        List<Field> time = fields("seen", Type.TIMESTAMP);
        List<List<Object>> noon = List.of(row(LocalDateTime.of(2021, 7, 1, 12, 0)));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
        try {
            write("f", time, Map.of(), Units.MB, List.of(batch(time, noon)));
            List<Batch> skipped = List.of(batch(time, List.of(row(LocalDateTime.of(2021, 3, 14, 2, 30)))));
            assertRefused(
                    () -> write("g", time, Map.of(), Units.MB, skipped),
                    DATA,
                    "2021-03-14 02:30:00, which clocks skip in America/Los_Angeles");
        } finally {
            TimeZone.setDefault(before);
        }
        assertThat(members(
                        Type.struct(time),
                        ApacheParquet.read(ApacheParquet.reader(folder.resolve("f")))
                                .get(0)))
                .containsExactly(LocalDateTime.of(2021, 7, 1, 19, 0));
        assertThat(read(discover(folder))).isEqualTo(noon);
    }
}
