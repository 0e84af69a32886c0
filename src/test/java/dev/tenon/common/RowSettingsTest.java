package dev.tenon.common;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A setting that changes Hive's rows or files is obeyed or refused. */
class RowSettingsTest {
    @TempDir
    Path warehouse;

    private Run run(String script) {
        return Run.withoutTables()
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run(script);
    }

    @Test
    void onlyWhatTenonDoesAnywayIsAccepted() {
        for (RowSettings.Fixed fixed : RowSettings.FIXED) {
            for (String value : fixed.values().isEmpty() ? List.of("") : fixed.values()) {
                assertThat(run("SET " + fixed.name() + "=" + value).messages()).isEmpty();
            }
            assertThatThrownBy(() -> run("SET " + fixed.name() + "=other"))
                    .hasMessageContaining(fixed.name() + "=other is not supported")
                    .hasMessageContaining(fixed.remedy());
            assertThatThrownBy(() -> Run.withoutTables().set(fixed.name() + "=other"))
                    .hasMessageContaining(fixed.remedy());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hive.default.fileformat=kudu",
        "hive.support.quoted.identifiers=standard",
        "hive.datetime.formatter=joda",
        "hive.compat=4"
    })
    void aValueThatTenonLacksIsRefused(String assignment) {
        assertThatThrownBy(() -> run("SET " + assignment)).hasMessageContaining("Give one of");
    }

    @Test
    void tuningIsAccepted() {
        assertThat(
                        run("SET hive.vectorized.execution.enabled=false; SET mapreduce.map.memory.mb=4096; SET mapred.input.dir.recursive=true; SELECT 1")
                                .rows())
                .containsExactly("1");
    }

    @Test
    void theDefaultFormatIsThatOfTablesThatNameNone() {
        List<String> formats = run("""
            SET hive.default.fileformat=ORC;
            CREATE TABLE a (n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','; CREATE TABLE b AS SELECT 1 AS n; CREATE TABLE c (n INT) STORED AS TEXTFILE; CREATE TABLE d LIKE c;
            SET hive.default.fileformat.managed=TextFile;
            CREATE TABLE e (n INT); CREATE EXTERNAL TABLE f (n INT);
            SHOW CREATE TABLE a; SHOW CREATE TABLE b; SHOW CREATE TABLE c; SHOW CREATE TABLE d; SHOW CREATE TABLE e; SHOW CREATE TABLE f
            """).rows().stream()
                .filter(line -> line.startsWith("STORED AS "))
                .map(line -> line.substring("STORED AS ".length()))
                .toList();
        assertThat(formats).containsExactly("ORC", "ORC", "TEXTFILE", "TEXTFILE", "TEXTFILE", "ORC");
    }

    @Test
    void theDefaultPartitionHasTheNameThatIsSet() {
        Run run = run("""
      SET hive.exec.default.partition.name=none;
      CREATE TABLE t (n INT) PARTITIONED BY (p STRING, q INT);
      INSERT INTO t VALUES (1, NULL, NULL), (2, 'a', 1);
      INSERT OVERWRITE TABLE t VALUES (3, '', NULL);
      SELECT * FROM t ORDER BY n;
      SELECT n FROM t WHERE p = 'none' AND q IS NULL
      """);
        assertThat(run.rows()).containsExactly("2\ta\t1", "3\t\\N\t\\N", "3");
        assertThat(warehouse.resolve("t/p=none/q=none")).isNotEmptyDirectory();
    }

    @Test
    void aNumberInGroupByCanBeAConstant() {
        String query = "SELECT n, count(*) FROM (VALUES (7), (7)) t (n) GROUP BY 1";
        assertThat(run(query).rows()).containsExactly("7\t2");
        assertThatThrownBy(() -> run("SET hive.groupby.position.alias=false;" + query))
                .hasMessageContaining("neither in the GROUP BY");
    }

    @Test
    void theManualListsThem() throws IOException {
        String expected = RowSettings.FIXED.stream()
                .map(fixed -> "| `" + fixed.name() + "` | "
                        + (fixed.values().isEmpty()
                                ? "None"
                                : fixed.values().stream()
                                        .map(value -> "`" + value.substring(value.lastIndexOf('.') + 1) + "`")
                                        .collect(joining(", ")))
                        + " |\n")
                .collect(joining("", "| Setting | Accepted |\n|---|---|\n", "\n"));
        assertThat(Files.readString(Path.of("docs/settings.md")))
                .withFailMessage("docs/settings.md should have this table:%n%n%s", expected)
                .contains(expected);
    }
}
