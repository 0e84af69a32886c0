package dev.tenon.storage.tiny;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A format that is one class and one registration does all that the others do. */
class NewFormatTest {
    private static final int ROWS = 200;

    @TempDir
    Path folder;

    private Run run(String settings, String script) {
        return Run.withoutTables()
                .table("numbers", folder.resolve("numbers"))
                .set("hive.metastore.warehouse.dir=" + folder.resolve("warehouse") + " " + settings)
                .run(script);
    }

    @BeforeEach
    void writeNumbers() {
        TestTables.writeKeys(
                folder.resolve("numbers"),
                IntStream.range(0, ROWS).map(id -> id % 7).boxed().toList(),
                3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "bucket-map", "sort-merge-bucket", "shuffle"})
    void itsTablesAreWrittenReadAndJoined(String strategy) throws IOException {
        String buckets = " CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS";
        Run run = run("tenon.join.strategy=" + strategy, """
                CREATE TABLE t (id BIGINT, k BIGINT) PARTITIONED BY (odd INT) %s STORED AS TINYFILE;
                CREATE TABLE u (id BIGINT, k INT) %s STORED AS ORC;
                INSERT INTO t PARTITION (odd) SELECT id, nullif(k, 0), id %% 2 FROM numbers;
                INSERT INTO u SELECT id, k + 10 FROM numbers WHERE id < 150;
                SELECT t.*, u.k FROM t LEFT JOIN u ON t.id = u.id
                """.formatted(buckets, buckets));

        assertThat(run.rows())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, ROWS)
                        .mapToObj(id -> id + "\t" + (id % 7 == 0 ? "\\N" : id % 7) + "\t" + id % 2 + "\t"
                                + (id < 150 ? id % 7 + 10 : "\\N"))
                        .toList());
        assertThat(run.strategies()).containsExactly(strategy);
        assertThat(Files.readAllBytes(folder.resolve("warehouse/t/odd=1/000000_0")))
                .startsWith("TINY".getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (k BIGINT) STORED AS tinyfile",
                "CREATE TABLE t (k BIGINT) ROW FORMAT SERDE 'tiny.SerDe' STORED AS INPUTFORMAT 'tiny.In' OUTPUTFORMAT 'tiny.Out'",
                "SET hive.default.fileformat=TinyFile; CREATE TABLE t (k BIGINT)"
            })
    void itGoesByAllItsNames(String definition) {
        assertThat(run("", definition + "; SHOW CREATE TABLE t").rows()).contains("STORED AS TINYFILE");
    }

    @Test
    void itsMistakesAreNamed() {
        assertThatThrownBy(() -> run("", "CREATE TABLE t STORED AS TINYFILE AS SELECT 'a' AS a"))
                .hasMessageContainingAll("line 1, column 14", "only BIGINT");
        assertThatThrownBy(() -> run("", "CREATE TABLE t (k BIGINT) ROW FORMAT SERDE 'tiny.SerDe'"))
                .hasMessageContaining(
                        "This SerDe reads tiny, but the files are declared as text. Say STORED AS TINYFILE.");
        assertThatThrownBy(() -> run("", "CREATE TABLE t (k BIGINT) STORED AS KUDU"))
                .hasMessageContaining(
                        "Tenon reads JSON, ORC, Parquet, delimited text, CSV, tiny files, Avro, RCFile and SequenceFile.");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 40})
    void itsFilesAreATableWithoutADefinitionEvenWithoutRows(int rows) {
        Path out = folder.resolve("out");
        run(
                "",
                "INSERT OVERWRITE DIRECTORY '" + out
                        + "' STORED AS TINYFILE SELECT CAST(id AS BIGINT) AS n FROM numbers WHERE id < " + rows);

        Run.Builder found = Run.withoutTables().table("found", out);
        assertThat(found.run("DESCRIBE found; SELECT count(*) FROM found; SELECT count(DISTINCT n) FROM found")
                        .rows())
                .containsExactly("n\tbigint", "" + rows, "" + rows);
        assertThat(found.run("SHOW CREATE TABLE found").rows()).contains("STORED AS TINYFILE");
    }
}
