package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.function.Functions;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.RecordReaderImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages every part of a file, under each codec, in a JVM with a small heap. ORC has no checksums, so some damage goes unseen.
 * All that is seen must be an error in the data that names the file.
 */
class DamagedOrcTest {
    private static final Duration MOST_PROCESSOR_TIME_PER_FILE = Duration.ofSeconds(1);
    private static final long SEED = Long.getLong("tenon.orc.seed", 1);
    private static final int DAMAGES_PER_PART = Integer.getInteger("tenon.orc.damages", 1);
    private static final int STRIPE_ROWS = 1200;
    private static final List<Field> FIELDS = fields(
            "id", Type.BIGINT,
            "noise", Type.BIGINT,
            "word", Type.STRING,
            "bytes", Type.BINARY,
            "price", Type.decimal(9, 2),
            "wide", Type.decimal(30, 5),
            "day", Type.DATE,
            "time", Type.TIMESTAMP,
            "flag", Type.BOOLEAN,
            "numbers", Type.array(Type.DOUBLE),
            "entries", Type.map(Type.STRING, Type.array(Type.INT)));

    private static final List<Integer> ALL =
            IntStream.range(0, FIELDS.size()).boxed().toList();

    /** {@code columns} are those worth reading when it is damaged. */
    private record Part(String name, long offset, long length, List<Integer> columns) {
        Part(String name, long offset, long length) {
            this(name, offset, length, ALL);
        }
    }

    @Test
    void damageEndsInAnErrorThatNamesTheFile(@TempDir Path folder) throws Exception {
        CappedJvm.run(
                DamagedOrcTest.class,
                folder,
                "-Xmx96m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dtenon.orc.seed=" + SEED,
                "-Dtenon.orc.damages=" + DAMAGES_PER_PART);
    }

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(SEED);
        for (String codec : List.of("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD")) {
            Path file = Path.of(arguments[0], codec);
            write(file, codec);
            assertThat(isRefused(file, ALL)).isFalse();
            byte[] whole = Files.readAllBytes(file);
            // Without a codec to object first, damage reaches the lengths themselves.
            int rounds = DAMAGES_PER_PART * (codec.equals("NONE") ? 8 : 1);
            int refused = 0;
            List<Part> parts = partsOf(file);
            for (Part part : parts) {
                for (int round = 0; round < rounds; round++) {
                    Files.write(file, damage(whole, part, random));
                    long start = processorNanos();
                    try {
                        refused += isRefused(file, part.columns()) ? 1 : 0;
                        assertThat(Duration.ofNanos(processorNanos() - start)).isLessThan(MOST_PROCESSOR_TIME_PER_FILE);
                    } catch (RuntimeException | AssertionError failure) {
                        throw new AssertionError(codec + ", " + part, failure);
                    }
                }
            }
            assertThat(refused).as(codec).isGreaterThan(rounds * parts.size() / 5);
        }
    }

    private static long processorNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static void write(Path file, String codec) throws IOException {
        Random random = new Random(0);
        List<List<Object>> rows = IntStream.range(0, STRIPE_ROWS)
                .mapToObj(id -> row(
                        (long) id,
                        id % 50 == 0 ? null : random.nextLong(),
                        "word" + random.nextInt(40),
                        new byte[random.nextInt(9)],
                        BigDecimal.valueOf(random.nextInt(100_000), 2),
                        BigDecimal.valueOf(random.nextLong(), 5),
                        LocalDate.ofEpochDay(random.nextInt(20_000)),
                        LocalDateTime.of(2020, 1, 1, 0, 0).plusNanos(random.nextLong(1L << 50)),
                        random.nextBoolean(),
                        id % 7 == 0 ? null : Collections.nCopies(random.nextInt(4), 0.5),
                        row(row("key" + id % 3, Collections.nCopies(random.nextInt(3), (long) id)))))
                .toList();
        Map<String, String> properties = Map.of(
                "orc.compress", codec,
                "orc.compress.size", "4096",
                "orc.row.index.stride", "1000",
                "orc.bloom.filter.columns", "id",
                "orc.stripe.row.count", String.valueOf(STRIPE_ROWS));
        Fixtures.write(
                Fixtures.qualified(file),
                new OutputFormat(FIELDS, OrcFileFormat.NAME, properties),
                Collections.nCopies(2, Fixtures.batch(FIELDS, rows)));
    }

    /** The file's tail, and the footer and each stream of its first stripe. Those that hold the structure count several times. */
    private static List<Part> partsOf(Path file) throws IOException {
        try (Reader reader = OrcFile.createReader(
                        FileSystems.path(Fixtures.qualified(file)), OrcFile.readerOptions(CONFIGURATION));
                RecordReaderImpl rows = (RecordReaderImpl) reader.rows()) {
            OrcProto.FileTail tail = reader.getFileTail();
            long postscript = tail.getFileLength() - 1 - tail.getPostscriptLength();
            long footerLength = tail.getPostscript().getFooterLength();
            StripeInformation stripe = reader.getStripes().get(0);
            List<Part> parts = new ArrayList<>();
            for (int times = 0; times < 5; times++) {
                parts.add(new Part("postscript", postscript, tail.getPostscriptLength() + 1));
                parts.add(new Part("footer", postscript - footerLength, footerLength));
                parts.add(new Part(
                        "stripe footer",
                        stripe.getOffset() + stripe.getLength() - stripe.getFooterLength(),
                        stripe.getFooterLength()));
            }
            long offset = stripe.getOffset();
            for (OrcProto.Stream stream : rows.readStripeFooter(stripe).getStreamsList()) {
                if (stream.getLength() > 0) {
                    int column = (int) reader.getSchema().getChildren().stream()
                            .filter(child -> child.getMaximumId() < stream.getColumn())
                            .count();
                    parts.add(new Part(
                            stream.getKind() + " of " + stream.getColumn(),
                            offset,
                            stream.getLength(),
                            column == 0 ? List.of(0) : List.of(0, column)));
                }
                offset += stream.getLength();
            }
            return parts;
        }
    }

    private static byte[] damage(byte[] whole, Part part, Random random) {
        byte[] bytes = whole.clone();
        // Headers are at the start.
        int start = (int) (part.offset() + (random.nextInt(4) == 0 ? 0 : random.nextLong(part.length())));
        int end = (int) Math.min(start + 1 + random.nextInt(12), part.offset() + part.length());
        switch (random.nextInt(4)) {
            case 0 -> bytes[start] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 1 -> bytes[start] = (byte) random.nextInt();
            case 2 -> Arrays.fill(bytes, start, end, (byte) (random.nextBoolean() ? 0xFF : 0x1F));
            default -> IntStream.range(start, end).forEach(place -> bytes[place] = (byte) random.nextInt());
        }
        return bytes;
    }

    /** Reads the whole file, and then the row groups that its index points to. */
    private static boolean isRefused(Path file, List<Integer> columns) throws IOException {
        Table table = Fixtures.orcTable(file, FIELDS);
        Expression lastGroup = Functions.call(
                "=", List.of(table.filterColumn(0), new Literal(Type.BIGINT, STRIPE_ROWS - 1L)), Settings.DEFAULTS);
        List<Field> fields = columns.stream().map(FIELDS::get).toList();
        boolean refused = false;
        for (Expression filter : List.of(Literal.TRUE, lastGroup)) {
            try {
                Fixtures.read(
                        new TableScan(table, columns, filter),
                        Fixtures.chunks(table),
                        4096,
                        CONFIGURATION,
                        batch -> Fixtures.rows(fields, List.of(batch)));
            } catch (TenonException refusal) {
                assertThat(refusal.category()).as(refusal.getMessage()).isEqualTo(TenonException.Category.DATA);
                assertThat(refusal).hasMessageContaining(file.toString());
                refused = true;
            }
        }
        return refused;
    }
}
