package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.USAGE;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.names;
import static dev.tenon.storage.Fixtures.orc;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.write;
import static dev.tenon.storage.Fixtures.writeOrc;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.impl.RecordReaderImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWriterTest {
    private static final List<Field> ID = fields("id", Type.INT);

    @TempDir
    Path directory;

    private TableWriter open(OutputFormat format, long memoryBytes) {
        return TableWriter.open(format, null, qualified(directory.resolve("f")), memoryBytes, CONFIGURATION);
    }

    private Reader reader() throws IOException {
        return OrcFile.createReader(
                FileSystems.path(qualified(directory.resolve("f"))), OrcFile.readerOptions(CONFIGURATION));
    }

    @Test
    void aFileExistsOnlyWhenFinishedWithRows() throws IOException {
        try (TableWriter writer = open(orc(ID), Units.MB)) {
            writer.accept(batch(ID, List.of()));
            assertThat(writer.finish()).isZero();
        }
        try (TableWriter writer = open(orc(ID), Units.MB)) {
            writer.accept(batch(ID, List.of(row(1L))));
        }
        assertThat(directory).isEmptyDirectory();
        try (TableWriter writer = open(orc(ID), Units.MB)) {
            writer.accept(batch(ID, List.of(row(1L))));
            assertThat(writer.finish()).isEqualTo(Files.size(directory.resolve("f")));
        }
        assertThat(names(directory)).containsExactly("f");
        try (Reader reader = reader()) {
            assertThat(reader.getCompressionKind()).isEqualTo(CompressionKind.ZLIB);
        }
    }

    @Test
    void anyNamesAndBareNullsCanBeWritten() throws IOException {
        writeOrc(
                directory.resolve("f"),
                fields(
                        "id",
                        Type.INT,
                        "ID",
                        Type.INT,
                        "id_1",
                        Type.INT,
                        "a,b.c `d`",
                        Type.STRING,
                        "",
                        Type.VOID,
                        "l",
                        Type.array(Type.VOID)),
                List.of(row(1L, 2L, 3L, "x", null, row(null, null))));
        Table table = discover(directory);
        assertThat(table.columns().stream().map(Field::name))
                .containsExactly("id", "id_2", "id_1", "a,b.c _d_", "_", "l");
        assertThat(read(table)).containsExactly(row(1L, 2L, 3L, "x", null, row(null, null)));
    }

    @ParameterizedTest
    @CsvSource({
        "orc.compress,gzip",
        "orc.stripe.size,64MB",
        "orc.row.index.stride,10",
        "orc.compress.size,99999999",
        "orc.create.index,yes",
        "orc.bloom.filter.fpp,2",
        "orc.encrypt,key:id"
    })
    void badPropertiesAreRefusedAtOnce(String name, String value) {
        assertRefused(() -> new OutputFormat(ID, OrcFileFormat.NAME, Map.of(name, value)), USAGE, name);
    }

    @Test
    void onlyValuesThatComeBackGetADictionary() throws IOException {
        List<Field> fields = fields("few", Type.STRING, "hot", Type.STRING, "runs", Type.STRING);
        Random random = new Random(3);
        List<List<Object>> rows = IntStream.range(0, 20_000)
                .mapToObj(id -> row("url" + random.nextInt(3000), id % 2 == 0 ? "hot" : "name" + id, "name" + id / 5))
                .toList();
        Batch all = batch(fields, rows);
        write(qualified(directory.resolve("f")), orc(fields), List.of(all.slice(0, 3), all.slice(3, 19_997)));

        try (Reader reader = reader();
                RecordReaderImpl records = (RecordReaderImpl) reader.rows()) {
            assertThat(records.readStripeFooter(reader.getStripes().get(0)).getColumnsList().stream()
                            .skip(1)
                            .map(OrcProto.ColumnEncoding::getKind))
                    .containsExactly(
                            OrcProto.ColumnEncoding.Kind.DICTIONARY_V2,
                            OrcProto.ColumnEncoding.Kind.DIRECT_V2,
                            OrcProto.ColumnEncoding.Kind.DIRECT_V2);
        }
        assertThat(read(discover(directory))).isEqualTo(rows);
    }

    @Test
    void stripesFitTheMemoryEvenWhenTheSampleMisleads() throws IOException {
        List<Field> fields = fields("s", Type.STRING);
        Random random = new Random(5);
        List<List<Object>> rows = IntStream.range(0, 60_000)
                .mapToObj(id -> row(id < 20_000 ? "same" : new BigInteger(400, random).toString(36)))
                .toList();
        List<byte[]> files = new ArrayList<>();
        for (int attempt = 0; attempt < 2; attempt++) {
            Files.deleteIfExists(directory.resolve("f"));
            try (TableWriter writer = open(orc(fields), Units.MB)) {
                writer.accept(batch(fields, rows));
                writer.finish();
            }
            files.add(Files.readAllBytes(directory.resolve("f")));
        }
        assertThat(files.get(1)).isEqualTo(files.get(0));
        Table table = discover(directory);
        assertThat(chunks(table))
                .allSatisfy(stripe -> assertThat(stripe.length()).isLessThan(Units.MB / 2));
        assertThat(read(table)).isEqualTo(rows);
    }

    /** Slices may start at one place and differ in length, and ORC pads a CHAR in an array that it uses again. */
    @Test
    void stringsThatShareAnArrayKeepTheirValuesAcrossStripes() throws IOException {
        List<Field> fields = fields("s", Type.STRING, "c", Type.character(6));
        Random random = new Random(7);
        List<byte[]> arrays = List.of("abcdefghijklmnop".getBytes(UTF_8), "ponmlkjihgfedcba".getBytes(UTF_8));
        List<Batch> batches = new ArrayList<>();
        for (int index = 0; index < 60; index++) {
            long[] slices = new long[1000];
            Arrays.setAll(slices, row -> Slices.of(random.nextInt(11), random.nextInt(7)));
            BytesVector strings = new BytesVector(arrays.get(index / 7 % 2), slices, null);
            batches.add(new Batch(slices.length, List.of(strings, strings)));
        }
        write(
                qualified(directory.resolve("f")),
                new OutputFormat(fields, OrcFileFormat.NAME, Map.of("orc.stripe.row.count", "9000")),
                batches);

        assertThat(chunks(discover(directory))).hasSize(7);
        assertThat(read(discover(directory))).isEqualTo(Fixtures.rows(fields, batches));
    }
}
