package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet as a script meets it. */
class ParquetTablesTest {
    private static final Path PEERS = Path.of("src/test/resources/peer-files");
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

    static Stream<Path> peerFiles() throws IOException {
        return Fixtures.names(PEERS).stream()
                .filter(name -> name.endsWith(".parquet"))
                .map(PEERS::resolve);
    }

    @ParameterizedTest
    @MethodSource("peerFiles")
    void theFilesOfHiveAndSparkHaveTheRowsOfTheQueryThatWroteThem(Path file) throws IOException {
        List<String> expected = Run.withoutTables()
                .run(Files.readString(PEERS.resolve("rows.sql")))
                .sortedRows();
        assertThat(Run.withoutTables()
                        .table("t", file.toAbsolutePath())
                        .run("SELECT * FROM t")
                        .sortedRows())
                .hasSize(7)
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "bucket-map", "sort-merge-bucket", "shuffle"})
    void tablesAreWrittenReadAndJoined(String strategy) throws IOException {
        String buckets = " CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS";
        Run run = run("tenon.join.strategy=" + strategy, """
                CREATE TABLE t (id BIGINT, k BIGINT) PARTITIONED BY (odd INT) %s STORED AS PARQUET;
                CREATE TABLE u (id BIGINT, k INT) %s STORED AS PARQUET TBLPROPERTIES ('PARQUET.COMPRESSION' = 'gzip');
                SET parquet.compression=zstd;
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
        assertThat(codecOf("warehouse/t/odd=1/000000_0")).isEqualTo("ZSTD");
        assertThat(codecOf("warehouse/u/000000_0")).isEqualTo("GZIP");
    }

    @Test
    void theKeysOfAJoinsOtherSideRuleOutRowGroups() throws IOException {
        Path file = folder.resolve("facts");
        ApacheParquet.write(
                file,
                "required int64 id;",
                10_000,
                options -> options.withRowGroupRowCountLimit(1000),
                (group, row) -> group.add("id", (long) row));
        Run run = Run.withoutTables()
                .table("facts", file)
                .table("numbers", folder.resolve("numbers"))
                .run("SELECT f.id FROM facts f JOIN numbers n ON f.id = n.id + 4000 WHERE n.id < 3");

        assertThat(run.sortedRows()).containsExactly("4000", "4001", "4002");
        assertThat(run.figure("rowsScanned")).isBetween(1000L, 1000L + ROWS);
    }

    private String codecOf(String file) throws IOException {
        return ApacheParquet.footer(folder.resolve(file))
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .getCodec()
                .name();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (k BIGINT) STORED AS parquetfile",
                "CREATE TABLE t (k BIGINT) ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'"
                        + " STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat'"
                        + " OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'",
                "SET hive.default.fileformat=Parquet; CREATE TABLE t (k BIGINT)"
            })
    void itGoesByAllItsNames(String definition) {
        assertThat(run("", definition + "; SHOW CREATE TABLE t").rows()).contains("STORED AS PARQUET");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 40})
    void itsFilesAreATableWithoutADefinitionEvenWithoutRows(int rows) {
        Path out = folder.resolve("out");
        run(
                "",
                "INSERT OVERWRITE DIRECTORY '" + out
                        + "' STORED AS PARQUET SELECT CAST(id AS BIGINT) AS n, NULL AS nothing FROM numbers WHERE id < "
                        + rows);

        assertThat(Run.withoutTables()
                        .table("found", out)
                        .run(
                                "DESCRIBE found; SELECT count(*) FROM found; SELECT count(DISTINCT n), count(nothing) FROM found")
                        .rows())
                .containsExactly("n\tbigint", "nothing\tstring", "" + rows, rows + "\t0");
    }
}
