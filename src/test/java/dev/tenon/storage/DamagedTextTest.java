package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.table;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.text.CsvDialect;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged text file gives an error that names it, in a JVM of its own with little memory and time. */
class DamagedTextTest {
    private static final List<String> CODECS = List.of("gzip", "deflate", "bzip2", "zstandard", "snappy", "lz4");
    private static final int DAMAGES = Integer.getInteger("tenon.text.damages", 30);
    private static final List<Field> COLUMNS = fields("k", Type.BIGINT, "s", Type.STRING);
    private static final List<List<Object>> ROWS = LongStream.range(0, 300)
            .mapToObj(key -> row(key, "value " + key * key))
            .toList();

    @Test
    void noDamageTakesMuchMemoryOrPassesUnseen(@TempDir Path directory) throws Exception {
        CappedJvm.run(DamagedTextTest.class, directory, "-Xmx64m", "-Dtenon.text.damages=" + DAMAGES);
    }

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        for (String codec : CODECS) {
            damage(directory, codec);
            misname(directory, codec);
        }
        otherFormats(directory);
        endless(directory);
    }

    private static OutputFormat format(String codec) {
        Settings settings =
                new Settings(Map.of(Settings.COMPRESS_OUTPUT.name(), "true", Settings.OUTPUT_CODEC.name(), codec));
        return OutputFormat.of(COLUMNS, TextFileFormat.NAME, Map.of(), settings, CONFIGURATION);
    }

    private static byte[] written(Path directory, OutputFormat format) throws IOException {
        Path file = directory.resolve("whole");
        Files.deleteIfExists(file);
        Fixtures.write(qualified(file), format, List.of(batch(COLUMNS, ROWS)));
        return Files.readAllBytes(file);
    }

    private static List<List<Object>> rowsOf(Path file) throws IOException {
        return read(table(file, TextFileFormat.NAME, COLUMNS, Map.of()));
    }

    private static void damage(Path directory, String codec) throws IOException {
        byte[] whole = written(directory, format(codec));
        Path file = directory.resolve("damaged" + format(codec).extension());
        // Hadoop's blocks have no checksum, so only their lengths can be checked.
        boolean checksummed = !codec.equals("snappy") && !codec.equals("lz4");
        Random random = new Random(codec.hashCode());
        for (int trial = 0; trial < DAMAGES; trial++) {
            // Most of the structure is near the ends.
            int place = switch (random.nextInt(3)) {
                case 0 -> random.nextInt(12);
                case 1 -> whole.length - 1 - random.nextInt(12);
                default -> random.nextInt(whole.length);
            };
            String what = codec + " at byte " + place;
            Files.write(file, Arrays.copyOf(whole, Math.max(1, place)));
            assertThat(failsOrGives(file, List.of(), what)).as("cut " + what).isTrue();

            byte[] flipped = whole.clone();
            flipped[place] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, flipped);
            assertThat(failsOrGives(file, ROWS, what) || (!checksummed && place >= 8))
                    .as("flipped " + what)
                    .isTrue();
        }
    }

    /** A flip in a field that nothing reads, such as gzip's time, does no harm. A cut file is given no harmless rows. */
    private static boolean failsOrGives(Path file, List<List<Object>> harmless, String what) throws IOException {
        try {
            return rowsOf(file).equals(harmless) && !harmless.isEmpty();
        } catch (TenonException failure) {
            assertThat(failure.category()).as(what).isEqualTo(DATA);
            assertThat(failure.getMessage()).as(what).contains(file.toString());
            return true;
        }
    }

    private static void misname(Path directory, String codec) throws IOException {
        OutputFormat format = format(codec);
        byte[] whole = written(directory, format);
        assertNamed(directory.resolve("bare"), whole, format.extension());
        assertNamed(directory.resolve("plain" + format.extension()), "1\1a\n2\1b\n".getBytes(UTF_8), "codec");
        assertNamed(directory.resolve("twice.gz"), gzipped(whole), "once");
        for (String other : CODECS) {
            if (!other.equals(codec)) {
                assertNamed(directory.resolve("other" + format(other).extension()), whole, "codec");
            }
        }
    }

    private static byte[] gzipped(byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    private static void otherFormats(Path directory) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(frame)) {
            out.write("1\1a\n".getBytes(UTF_8));
        }
        assertNamed(directory.resolve("frame.lz4"), frame.toByteArray(), "LZ4 frame");
        assertNamed(directory.resolve("orc"), written(directory, Fixtures.orc(COLUMNS)), "STORED AS ORC");
        assertNamed(directory.resolve("parquet"), "PAR1\25\0\25\1\nPAR1".getBytes(UTF_8), "Parquet");
        assertNamed(directory.resolve("wide"), "1\1a\n".getBytes(UTF_16), "UTF-16");
        assertNamed(directory.resolve("zeros.snappy"), new byte[4096], "damaged");
    }

    /** Each file is larger than the heap. */
    private static void endless(Path directory) throws IOException {
        Path plain = directory.resolve("endless");
        try (RandomAccessFile file = new RandomAccessFile(plain.toFile(), "rw")) {
            file.write("1\1".getBytes(UTF_8));
            file.setLength(1L << 30);
        }
        assertRefused(() -> rowsOf(plain), DATA, plain.toString(), "64 MB");

        byte[] letters = "x".repeat(1 << 20).getBytes(UTF_8);
        assertNamed(directory.resolve("endless.gz"), repeated(new byte[0], gzipped(letters)), "64 MB");

        for (int width : new int[] {10, 1 << 16}) {
            byte[] lines =
                    ("2," + "x".repeat(width) + "\n").repeat((1 << 20) / width).getBytes(UTF_8);
            Path csv = Files.write(
                    directory.resolve("open.gz"), repeated(gzipped("1,\"a\n".getBytes(UTF_8)), gzipped(lines)));
            Table table = table(csv, TextFileFormat.NAME, COLUMNS, Map.of(Table.SERDE, CsvDialect.SERDE));
            assertRefused(() -> read(table), DATA, csv.toString(), "not closed");
        }
    }

    private static byte[] repeated(byte[] first, byte[] member) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(first);
        for (int copy = 0; copy < 1000; copy++) {
            bytes.writeBytes(member);
        }
        return bytes.toByteArray();
    }

    private static void assertNamed(Path file, byte[] content, String words) throws IOException {
        Files.write(file, content);
        assertRefused(() -> rowsOf(file), DATA, file.toString(), words);
    }
}
