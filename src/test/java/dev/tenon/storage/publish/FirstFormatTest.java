package dev.tenon.storage.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.expression.Literal;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the first version of each stored format left on disk still opens. */
class FirstFormatTest {
    private static final Path STORED = Path.of("src/test/resources/first-format");

    @TempDir
    Path folder;

    static Stream<Named<List<String>>> interruptions() throws IOException {
        return Stream.of(Files.readString(STORED.resolve("interrupted.txt")).split("== "))
                .skip(1)
                .map(state -> state.lines().toList())
                .map(lines -> Named.of(lines.get(0), lines.subList(1, lines.size())));
    }

    private void lay(Path root, List<String> files) throws IOException {
        for (String line : files) {
            String[] parts = line.split("\t", -1);
            Path file = root.resolve(parts[0]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, parts[1].replace("${root}", root.toString()));
            Files.setLastModifiedTime(file, FileTime.fromMillis(1));
        }
    }

    private static String define(String location) {
        return "CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (day INT) LOCATION '" + location + "/t';";
    }

    @ParameterizedTest
    @MethodSource("interruptions")
    void aHalfDonePublicationIsUndoneByAReaderOrAWriter(List<String> files) throws IOException {
        Path read = folder.resolve("read");
        lay(read, files);
        assertThat(Run.withoutTables()
                        .run(define(read.toString()) + "SELECT * FROM t")
                        .sortedRows())
                .containsExactly("old\t1", "old\t2");

        Path written = folder.resolve("written");
        lay(written, files);
        assertThat(Run.withoutTables()
                        .run(define(written.toString())
                                + "INSERT INTO t PARTITION (day) VALUES ('end', 2); SELECT * FROM t")
                        .sortedRows())
                .containsExactly("end\t2", "old\t1", "old\t2");
        assertThat(Bench.onLocalFiles(false).tree(folder.toString())).noneMatch(path -> path.contains(".tenon"));
    }

    @Test
    void onAnObjectStoreOnlyTheUserCanSayThatItsWriterIsDead() throws IOException {
        lay(
                folder,
                interruptions()
                        .filter(state -> state.getName().equals("overwrite-directory, killed after 1 renames"))
                        .findFirst()
                        .orElseThrow()
                        .getPayload());
        Bench store = Bench.onLocalFiles(true);
        List<String> before = store.tree(folder.toString());
        String script = define("simulated:" + folder) + "SELECT * FROM t";
        String remedy = "tenon.publish.dead.writer=" + before.get(0);

        assertThatThrownBy(() -> Run.withoutTables().hadoop(store.process()).run(script))
                .hasMessageContaining(remedy);
        assertThat(store.tree(folder.toString())).isEqualTo(before);
        assertThat(Run.withoutTables()
                        .hadoop(store.process())
                        .set(remedy)
                        .run(script)
                        .sortedRows())
                .containsExactly("old\t1", "old\t2");
    }

    @Test
    void itsTablesReceiptsStatisticsAndMarkersStillCount() throws IOException {
        Configuration configuration = new Configuration();
        TableDirectories.copy(
                STORED.resolve("warehouse").toString(), "file:" + folder.resolve("warehouse"), configuration);
        Path warehouse = folder.resolve("warehouse");
        Files.setLastModifiedTime(
                warehouse.resolve("counted/000000_0"), FileTime.from(1_700_000_000, TimeUnit.SECONDS));

        Table counted = new Table(
                "counted",
                warehouse + "/counted",
                TextFileFormat.NAME,
                List.of(new Field("v", Type.STRING)),
                List.of(),
                Map.of(),
                null,
                null);
        assertThat(Fixtures.tables()
                        .list(counted, Literal.TRUE, configuration)
                        .statisticsOf(0)
                        .distinct())
                .isEqualTo(2);
        assertThat(Fixtures.tables()
                        .list(
                                Fixtures.tables().discover("b", warehouse + "/buckets", configuration),
                                Literal.TRUE,
                                configuration)
                        .layoutIsProven())
                .isTrue();
        assertThat(Run.with(warehouse).run("DESCRIBE vacant").rows()).hasSize(2);

        Run again = Run.withoutTables()
                .set("tenon.run.id=monday hive.metastore.warehouse.dir=" + warehouse)
                .run(
                        Files.readString(STORED.resolve("warehouse.hql"))
                                + "SELECT count(*) FROM buckets; SELECT count(*) FROM counted; DROP TABLE buckets; DROP TABLE vacant");
        assertThat(again.rows()).containsExactly("4", "4");
        assertThat(warehouse.toFile().list()).containsExactly("counted");
    }
}
