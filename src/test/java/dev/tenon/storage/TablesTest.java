package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.common.TenonException.Category.USAGE;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batches;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.orc;
import static dev.tenon.storage.Fixtures.orcTable;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.rows;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.writeOrc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
    private static final List<Field> ID = fields("id", Type.INT);

    @TempDir
    Path directory;

    private void put(String file, long id) throws IOException {
        writeOrc(directory.resolve(file), ID, List.of(row(id)));
    }

    @Test
    void partitionNamesAreEscapedAsInHive() throws IOException {
        List<String> folders =
                List.of("1%25", "50%", "9%3A5", "9:6", "__HIVE_DEFAULT_PARTITION__", "a b", "a+b", "x%2Fy", "y%2525");
        for (int index = 0; index < folders.size(); index++) {
            put("p=" + folders.get(index) + "/000000_0", index);
        }
        assertThat(read(discover(directory)).stream().map(row -> row.get(1)))
                .containsExactly("1%", "50%", "9:5", "9:6", null, "a b", "a+b", "x/y", "y%25");
    }

    @Test
    void partitionsAreTypedOnlyWhereNothingIsLost() throws IOException {
        put("Year=2024/big=5000000000/day=2024-02-29/_code=007/f", 1);
        put("Year=__HIVE_DEFAULT_PARTITION__/big=-1/day=2024-03-01/_code=8/HIVE_UNION_SUBDIR_1/f", 2);
        Table table = discover(directory);
        assertThat(table.partitionColumns())
                .isEqualTo(fields("year", Type.INT, "big", Type.BIGINT, "day", Type.DATE, "_code", Type.STRING));
        assertThat(read(table))
                .containsExactly(
                        row(1L, 2024L, 5_000_000_000L, LocalDate.of(2024, 2, 29), "007"),
                        row(2L, null, -1L, LocalDate.of(2024, 3, 1), "8"));
    }

    @Test
    void anyChoiceOfColumnsCanBeRead() throws IOException {
        writeOrc(directory.resolve("p=x/f"), ID, List.of(row(1L), row(2L), row(3L)));
        Table table = discover(directory);
        assertThat(batches(table, List.of(), chunks(table), 2))
                .containsExactly(new Batch(2, List.of()), new Batch(1, List.of()));
        assertThat(rows(fields("p", Type.STRING), batches(table, List.of(1), chunks(table), 2)))
                .containsExactly(row("x"), row("x"), row("x"));
        assertThat(rows(
                        fields("p", Type.STRING, "a", Type.INT, "b", Type.INT),
                        batches(table, List.of(1, 0, 0), chunks(table), 2)))
                .containsExactly(row("x", 1L, 1L), row("x", 2L, 2L), row("x", 3L, 3L));
    }

    @Test
    void filesOutsideTheirPartitionsAreRefused() throws IOException {
        put("p=x/f", 1);
        Table declared = new Table(
                "t", directory.toString(), OrcFileFormat.NAME, ID, fields("p", Type.INT), Map.of(), null, null);
        assertRefused(() -> chunks(declared), DATA, "p=x", "int");
        put("a-stray", 2);
        assertRefused(() -> chunks(declared), DATA, "a-stray", "p=");
        assertRefused(() -> discover(directory), DATA, "a-stray", "p=x");
    }

    @Test
    void hiddenAndEmptyFilesAddNothingButSubfoldersCount() throws IOException {
        put("a:b", 1);
        put("HIVE_UNION_SUBDIR_1/000000_0", 2);
        put("other/deeper/f", 3);
        put("_temporary/f", 4);
        put(".hive-staging/f", 5);
        Files.writeString(directory.resolve("_README"), "not ORC");
        Files.createFile(directory.resolve("000001_0"));
        org.apache.hadoop.fs.Path rowless = FileSystems.path(qualified(directory.resolve("000002_0")));
        TableWriter.writeEmpty(orc(fields("other", Type.DATE)), rowless, FileSystems.of(rowless, CONFIGURATION));

        assertThat(read(discover(directory))).containsExactlyInAnyOrder(row(1L), row(2L), row(3L));
        assertThat(read(discover(directory.resolve("_temporary/f")))).containsExactly(row(4L));
    }

    @Test
    void aMissingOrEmptyPathIsTheUsersMistake() {
        assertRefused(() -> discover(directory.resolve("nowhere")), USAGE, "nowhere", "does not exist");
        assertRefused(() -> chunks(orcTable(directory.resolve("nowhere"), ID)), USAGE, "nowhere");
        assertRefused(() -> discover(directory), USAGE, "no ORC or Parquet file");
        assertRefused(() -> Fixtures.tables().discover("t", "nosuch:///x", CONFIGURATION), USAGE, "nosuch");
        assertRefused(() -> Fixtures.tables().discover("t", "", CONFIGURATION), USAGE, "path");
        assertThat(chunks(orcTable(directory, ID))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"base_0000001", "p=1/delta_0000001_0000001_0000", "delete_delta_0000002_0000002"})
    void transactionalLayoutsAreRefused(String folder) throws IOException {
        put(folder + "/bucket_00000", 1);
        assertRefused(() -> discover(directory), USAGE, folder, "transactional");
        assertRefused(() -> chunks(orcTable(directory.resolve(folder), ID)), USAGE, "transactional");
    }

    @Test
    void transactionalTablesAndFilesAreRefused() throws IOException {
        assertRefused(
                () -> chunks(table(directory, OrcFileFormat.NAME, ID, Map.of("transactional", "TRUE"))),
                USAGE,
                "transactional");
        Path bucket = Path.of("src/test/resources/peer-tables/h_acid/delta_0000001_0000001_0000/bucket_00000_0");
        assertRefused(() -> discover(bucket), USAGE, "bucket_00000_0", "transactional");
    }

    @Test
    void sizesAreThoseOfDecodedValues() throws IOException {
        List<Field> fields = fields("id", Type.INT, "s", Type.STRING, "l", Type.array(Type.TIMESTAMP));
        LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0);
        writeOrc(
                directory.resolve("p=abc/f"),
                fields,
                Collections.nCopies(1000, row(1L, "x".repeat(500), row(time, time, time))));
        TableFiles files = Fixtures.tables().list(discover(directory), Literal.TRUE, CONFIGURATION);
        assertThat(files.rows()).isEqualTo(1000);
        assertThat(files.columnBytes()).containsExactly(8_000L, 508_000L, 56_000L, 11_000L);
    }

    @Test
    void aChunkPrefersTheHostsThatHoldMostOfIt() {
        DataFile file = new DataFile(
                "hdfs://n/f",
                300,
                0,
                List.of(),
                List.of(
                        new DataFile.Block(0, 100, List.of("a", "b")),
                        new DataFile.Block(100, 100, List.of("c", "b")),
                        new DataFile.Block(200, 100, List.of("d"))));
        assertThat(file.hostsOf(90, 110)).containsExactly("b", "c", "a");
    }

    @Test
    void anyNameSurvivesBeingQualified() {
        for (String name : List.of("a b", "1%25", "100%", "12:30", "a#b?c", "[x]*")) {
            String qualified = FileSystems.qualify(name + "/f", CONFIGURATION);
            assertThat(qualified).isEqualTo("file:" + Path.of(name, "f").toAbsolutePath());
            assertThat(FileSystems.path(qualified).getParent().getName()).isEqualTo(name);
        }
    }
}
