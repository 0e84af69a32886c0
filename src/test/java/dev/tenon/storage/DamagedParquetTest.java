package dev.tenon.storage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages the footer and the pages of files, in a JVM with a small heap. Whatever is seen must be an error in the data that names the
 * file. Only pages have checksums, and only if their writer wished, so some damage goes unseen.
 */
class DamagedParquetTest {
    private static final Duration MOST_PROCESSOR_TIME_PER_FILE = Duration.ofSeconds(1);

    @Test
    void damageEndsInAnErrorThatNamesTheFile(@TempDir Path folder) throws Exception {
        CappedJvm.run(
                DamagedParquetTest.class,
                folder,
                "-Xmx96m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dtenon.soak=" + Soak.ON);
    }

    @Test
    void aChangedValueIsCaughtByItsChecksum(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("f");
        ApacheParquet.write(
                file,
                "required binary word (UTF8);",
                1,
                options -> options,
                (group, row) -> group.add("word", "needle"));
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("needle")]++;
        Files.write(file, bytes);
        Fixtures.assertRefused(
                () -> Fixtures.read(Fixtures.discover(file)),
                TenonException.Category.DATA,
                file.toString(),
                "checksum");
    }

    public static void main(String[] arguments) throws IOException {
        List<CompressionCodecName> codecs = List.of(
                CompressionCodecName.UNCOMPRESSED,
                CompressionCodecName.UNCOMPRESSED,
                CompressionCodecName.SNAPPY,
                CompressionCodecName.ZSTD,
                CompressionCodecName.GZIP,
                CompressionCodecName.LZ4_RAW);
        for (int seed = 0; seed < Soak.seeds(codecs.size(), 24); seed++) {
            Random random = new Random(seed);
            Path file = Path.of(arguments[0], "f" + seed);
            List<RandomParquet.Column> columns = new RandomParquet(random).columns(4);
            int number = seed;
            // Without a checksum or a codec to object first, damage reaches the lengths themselves.
            ApacheParquet.write(
                    file,
                    columns.stream().map(RandomParquet.Column::text).collect(joining()),
                    200,
                    options -> options.withWriterVersion(
                                    number % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                            .withCompressionCodec(codecs.get(number % codecs.size()))
                            .withPageWriteChecksumEnabled(false)
                            .withDictionaryEncoding(number % 4 != 1)
                            .withPageRowCountLimit(100),
                    (group, index) -> RandomParquet.fill(columns, group));
            damageOften(file, random);
        }
    }

    private static void damageOften(Path file, Random random) throws IOException {
        Table table = Fixtures.discover(file);
        byte[] whole = Files.readAllBytes(file);
        int footer = ApacheParquet.footerStart(whole);
        List<ColumnMetaData> chunks = ApacheParquet.footer(file).getRow_groups().get(0).getColumns().stream()
                .map(ColumnChunk::getMeta_data)
                .toList();
        assertThat(isRefused(table, 0)).isFalse();
        int rounds = Soak.seeds(90, 600);
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            ColumnMetaData chunk = chunks.get(random.nextInt(chunks.size()));
            long size = chunk.getTotal_compressed_size();
            // Headers and levels are at the start.
            int start = round % 3 == 0
                    ? random.nextInt(footer, whole.length)
                    : (int) (Tail.startOf(chunk) + random.nextLong(round % 3 == 1 ? size : Math.min(size, 48)));
            Files.write(file, damage(whole, start, random));
            long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            String column = chunk.getPath_in_schema().get(0);
            refused += isRefused(table, round % 3 == 0 ? -1 : Integer.parseInt(column.substring(1))) ? 1 : 0;
            assertThat(Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before))
                    .as(file + ", round " + round)
                    .isLessThan(MOST_PROCESSOR_TIME_PER_FILE);
        }
        assertThat(refused).isGreaterThan(rounds / 4);
    }

    private static byte[] damage(byte[] whole, int start, Random random) {
        byte[] bytes = whole.clone();
        int end = Math.min(start + 1 + random.nextInt(8), whole.length);
        switch (random.nextInt(12)) {
            case 0 -> {
                return Arrays.copyOf(whole, start);
            }
            case 1, 2, 3, 4 -> bytes[start] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 5, 6, 7 -> Arrays.fill(bytes, start, end, (byte) (random.nextBoolean() ? 0xFF : 0x7E));
            default -> IntStream.range(start, end).forEach(place -> bytes[place] = (byte) random.nextInt());
        }
        return bytes;
    }

    /** Reads one column, or with -1 all. */
    private static boolean isRefused(Table table, int column) throws IOException {
        List<Integer> positions =
                column < 0 ? IntStream.range(0, table.columns().size()).boxed().toList() : List.of(column);
        List<Field> fields = positions.stream().map(table.columns()::get).toList();
        try {
            Fixtures.rows(fields, Fixtures.batches(table, positions, Fixtures.chunks(table), 4096));
            return false;
        } catch (TenonException refusal) {
            assertThat(refusal.category()).as(refusal.getMessage()).isEqualTo(TenonException.Category.DATA);
            assertThat(refusal).hasMessageContaining(table.location());
            return true;
        }
    }
}
