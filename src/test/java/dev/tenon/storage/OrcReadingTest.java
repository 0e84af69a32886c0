package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.batches;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.orcTable;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.rows;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.write;
import static dev.tenon.storage.Fixtures.writeOrc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrcReadingTest {
    private static final List<Field> ID_NAME = fields("id", Type.INT, "nm", Type.STRING);

    @TempDir
    Path directory;

    @Test
    void eachFileIsMappedByItsOwnRule() throws IOException {
        writeOrc(directory.resolve("a"), fields("_col0", Type.INT, "_col1", Type.STRING), List.of(row(1L, "p")));
        writeOrc(directory.resolve("b"), fields("nm", Type.STRING, "id", Type.INT), List.of(row("q", 2L)));
        writeOrc(directory.resolve("c"), fields("id", Type.INT), List.of(row(3L)));
        assertThat(read(orcTable(directory, ID_NAME))).containsExactly(row(1L, "p"), row(2L, "q"), row(3L, null));
    }

    @Test
    void aFileWithOtherNamesIsReadOnlyByPosition() throws IOException {
        writeOrc(directory.resolve("f"), fields("a", Type.INT, "b", Type.STRING), List.of(row(1L, "p")));
        assertRefused(() -> read(orcTable(directory, ID_NAME)), DATA, "[a, b]", "orc.force.positional.evolution");
        assertThat(read(table(
                        directory, OrcFileFormat.NAME, ID_NAME, Map.of("orc.force.positional.evolution", "true"))))
                .containsExactly(row(1L, "p"));
    }

    @Test
    void discoveryWidensAndAddsColumns() throws IOException {
        Type narrow = Type.array(Type.struct(fields("x", Type.FLOAT)));
        Type wide = Type.array(Type.struct(fields("y", Type.STRING, "x", Type.DOUBLE)));
        writeOrc(
                directory.resolve("a"),
                fields("id", Type.INT, "d", Type.decimal(10, 0), "l", narrow),
                List.of(row(1L, new BigDecimal("9999999999"), row(row(0.5)))));
        writeOrc(
                directory.resolve("b"),
                fields("id", Type.BIGINT, "extra", Type.STRING, "d", Type.decimal(10, 9), "l", wide),
                List.of(row(1L << 40, "e", new BigDecimal("0.000000001"), row(row("y", 0.1)))));
        assertThat(read(discover(directory)))
                .containsExactly(
                        row(1L, new BigDecimal("9999999999.000000000"), row(row(0.5, null)), null),
                        row(1L << 40, new BigDecimal("0.000000001"), row(row(0.1, "y")), "e"));

        writeOrc(directory.resolve("odd"), fields("id", Type.DATE), List.of(row(LocalDate.EPOCH)));
        assertRefused(() -> discover(directory), DATA, "Column id", "/odd", "date");
    }

    @Test
    void valuesTakeTheDeclaredScaleAndLoseTheirPadding() throws IOException {
        writeOrc(
                directory.resolve("f"),
                fields("d", Type.decimal(10, 4), "c", Type.character(6), "s", Type.STRING),
                List.of(row(new BigDecimal("12.0000"), "q", "q  ")));
        assertThat(read(orcTable(
                        directory, fields("d", Type.decimal(6, 0), "c", Type.character(3), "s", Type.character(3)))))
                .containsExactly(row(new BigDecimal("12"), "q", "q"));
    }

    @Test
    void anIncompatibleColumnFailsOnlyWhenItIsRead() throws IOException {
        writeOrc(
                directory.resolve("f"), fields("id", Type.DATE, "nm", Type.STRING), List.of(row(LocalDate.EPOCH, "p")));
        Table table = orcTable(directory, ID_NAME);
        assertRefused(() -> read(table), DATA, "Column id", directory + "/f", "date");
        assertThat(rows(ID_NAME.subList(1, 2), batches(table, List.of(1), chunks(table), 10)))
                .containsExactly(row("p"));
    }

    @Test
    @SuppressWarnings("JavaUtilDate") // ORC's own classes ask for it.
    void timesKeepTheirWallClockAndDatesTheirCalendar() throws IOException {
        TimeZone original = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
            TypeDescription schema = TypeDescription.fromString("struct<T:timestamp,D:date>");
            try (org.apache.orc.Writer writer = OrcFile.createWriter(
                    FileSystems.path(qualified(directory.resolve("a"))),
                    OrcFile.writerOptions(CONFIGURATION).setSchema(schema).setProlepticGregorian(false))) {
                VectorizedRowBatch batch = schema.createRowBatch();
                ((TimestampColumnVector) batch.cols[0]).set(0, Timestamp.valueOf("2021-07-01 00:30:00"));
                // The Julian 1 January 1500 is the Gregorian 10 January.
                ((LongColumnVector) batch.cols[1]).vector[0] =
                        LocalDate.of(1500, 1, 10).toEpochDay();
                batch.size = 1;
                writer.addRowBatch(batch);
            }
            // Denver's clocks skipped this time.
            List<Object> own = row(LocalDateTime.of(2021, 3, 14, 2, 30), LocalDate.of(1500, 1, 1));
            writeOrc(directory.resolve("b"), fields("t", Type.TIMESTAMP, "d", Type.DATE), List.of(own));

            TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
            assertThat(read(orcTable(directory, fields("t", Type.TIMESTAMP, "d", Type.DATE))))
                    .containsExactly(row(LocalDateTime.of(2021, 7, 1, 0, 30), LocalDate.of(1500, 1, 1)), own);
        } finally {
            TimeZone.setDefault(original);
        }
    }

    /** Three stripes of 500 rows. */
    private List<List<Object>> writeStripes() throws IOException {
        List<List<Object>> rows = LongStream.range(0, 1500)
                .mapToObj(id -> row(id * id, "name" + id % 7))
                .toList();
        write(
                qualified(directory.resolve("f")),
                new OutputFormat(ID_NAME, OrcFileFormat.NAME, Map.of("orc.stripe.row.count", "500")),
                IntStream.range(0, 3)
                        .mapToObj(stripe -> batch(ID_NAME, rows.subList(500 * stripe, 500 * stripe + 500)))
                        .toList());
        return rows;
    }

    @Test
    void onlyTheGivenStripesAreRead() throws IOException {
        List<List<Object>> rows = writeStripes();
        Table table = discover(directory);
        List<Chunk> chunks = chunks(table);
        assertThat(read(table, chunks.subList(1, 3))).isEqualTo(rows.subList(500, 1500));
        assertThat(read(table, List.of(chunks.get(2), chunks.get(0))))
                .isEqualTo(Stream.concat(rows.subList(1000, 1500).stream(), rows.subList(0, 500).stream())
                        .toList());
    }

    @Test
    void aStripesBatchesShareItsDictionary() throws IOException {
        writeStripes();
        Table table = discover(directory);
        List<Batch> batches = batches(table, List.of(1), chunks(table).subList(0, 1), 100);
        byte[] dictionary = ((BytesVector) batches.get(0).column(0)).data();
        assertThat(dictionary).hasSize(7 * "name0".length());
        assertThat(batches).hasSize(5).allSatisfy(batch -> {
            assertThat(((BytesVector) batch.column(0)).data()).isSameAs(dictionary);
            assertThat(batch.column(0).nulls()).isNull();
        });
    }

    @Test
    void longStringsComeAFewAtATime() throws IOException {
        List<Field> fields = fields("s", Type.STRING);
        writeOrc(
                directory.resolve("f"),
                fields,
                IntStream.range(0, 12)
                        .mapToObj(id -> row(id + "x".repeat(1_000_000)))
                        .toList());
        Table table = discover(directory);
        List<Batch> batches = batches(table, List.of(0), chunks(table), 4096);
        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(12);
        assertThat(batches)
                .allSatisfy(batch -> assertThat(batch.retainedBytes()).isLessThanOrEqualTo(Batch.TARGET_BYTES));
    }

    @Test
    void truncatedAndForeignFilesAreNamed() throws IOException {
        writeStripes();
        Path file = directory.resolve("f");
        byte[] whole = Files.readAllBytes(file);
        for (int length = 1; length < whole.length; length += 37) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertRefused(() -> discover(directory), DATA, file.toString());
        }
        Files.writeString(file, "id,nm\n1,p\n");
        assertRefused(() -> discover(directory), DATA, file.toString(), "not an ORC file");
    }

    @Test
    void aDamagedStripeIsNamed() throws IOException {
        writeStripes();
        Table table = discover(directory);
        Chunk stripe = chunks(table).get(1);
        Path file = directory.resolve("f");
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, (int) stripe.offset(), (int) (stripe.offset() + stripe.length() - 100), (byte) 0x7E);
        Files.write(file, bytes);
        assertRefused(() -> read(table), DATA, file.toString(), "damaged");
    }

    @Test
    void failuresOfTheFileSystemAndTheSinkAreNotBlamedOnTheFile() throws IOException {
        writeStripes();
        Table table = discover(directory);
        Configuration configuration = new Configuration(CONFIGURATION);
        configuration.setClass("fs.flaky.impl", Flaky.class, FileSystem.class);
        Chunk real = chunks(table).get(0);
        List<Chunk> chunks = List.of(Fixtures.chunk(
                table,
                real.path().replace("file:", "flaky:"),
                real.fileLength(),
                real.offset(),
                real.length(),
                real.rows(),
                List.of(),
                List.of()));

        int reads = 0;
        for (boolean failed = true; failed; reads++) {
            Flaky.READS_LEFT.set(reads);
            try {
                read(new TableScan(table, List.of(0, 1), Literal.TRUE), chunks, 100, configuration, batch -> {});
                failed = false;
            } catch (IOException expected) {
                assertThat(expected).hasMessageContaining("lost a DataNode");
            }
            assertThat(Flaky.OPEN.get()).isZero();
        }
        assertThat(reads).isGreaterThan(3);

        Flaky.READS_LEFT.set(Integer.MAX_VALUE);
        IOException full = new IOException("the sink is full");
        assertThatThrownBy(() ->
                        read(new TableScan(table, List.of(0), Literal.TRUE), chunks, 100, configuration, batch -> {
                            throw full;
                        }))
                .isSameAs(full);
        assertThat(Flaky.OPEN.get()).isZero();
    }

    /** Local files that fail after a number of reads. */
    public static final class Flaky extends RawLocalFileSystem {
        static final AtomicInteger READS_LEFT = new AtomicInteger();
        static final AtomicInteger OPEN = new AtomicInteger();

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize) throws IOException {
            byte[] bytes = Files.readAllBytes(Path.of(path.toUri().getPath()));
            OPEN.incrementAndGet();
            return new FSDataInputStream(new FSInputStream() {
                private int position;
                private boolean closed;

                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    if (READS_LEFT.getAndDecrement() <= 0) {
                        throw new IOException("lost a DataNode");
                    }
                    System.arraycopy(bytes, position, buffer, offset, length);
                    position += length;
                    return length;
                }

                @Override
                public int read() {
                    return Byte.toUnsignedInt(bytes[position++]);
                }

                @Override
                public void seek(long target) {
                    position = (int) target;
                }

                @Override
                public long getPos() {
                    return position;
                }

                @Override
                public boolean seekToNewSource(long target) {
                    return false;
                }

                @Override
                public void close() {
                    OPEN.addAndGet(closed ? 0 : -1);
                    closed = true;
                }
            });
        }
    }
}
