package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Macros, and the samples whose rows are left open. Hive's answers cover the others. */
class MacrosAndSamplesTest {
    @TempDir
    Path folder;

    private List<String> run(String script) {
        return Run.withoutTables().run(script).rows();
    }

    @Test
    void aMacroCastsItsArgumentsAndKeepsTheMacrosThatItCalls() {
        assertThat(run("""
                CREATE TEMPORARY MACRO m(x INT, y STRING) concat(y, x + 1);
                CREATE TEMPORARY MACRO n(x INT) m(x, 'n');
                SELECT m(1.7, 5), M('3', 'a'), n(max(k)) FROM (VALUES (1), (8)) t (k);
                CREATE TEMPORARY MACRO m(x INT, y STRING) concat(y, x + 2);
                SELECT n(1), m(1, 'm');
                DROP TEMPORARY MACRO m;
                DROP TEMPORARY MACRO IF EXISTS m;
                CREATE TEMPORARY MACRO upper(x STRUCT<a:STRING>) concat(upper(x.a), '!');
                SELECT n(1), upper(named_struct('a', 'b'))""")).containsExactly("52\ta4\tn9", "n2\tm3", "n2\tB!");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            CREATE TEMPORARY MACRO m(x INT) y => There is no column y.
            CREATE TEMPORARY MACRO m(x INT) m(x) => There is no function m.
            CREATE TEMPORARY MACRO m(x INT, x INT) x => two parameters called x
            CREATE TEMPORARY MACRO m(x INT) sum(x) => sum cannot be used here.
            CREATE TEMPORARY MACRO m() rand() => neither a subquery nor rand()
            CREATE TEMPORARY MACRO m(x INT) x; SELECT m() => takes 1 argument, not 0.
            CREATE TEMPORARY MACRO m(x INT) x; SELECT m(array(1)) => There is no cast from array<int> to int.
            CREATE TEMPORARY MACRO m(x INT) x; DROP TEMPORARY MACRO m; SELECT m(1) => There is no function m.
            SELECT * FROM t TABLESAMPLE (BUCKET 3 OUT OF 2 ON k) => The bucket must be from 1 to 2.
            SELECT * FROM t TABLESAMPLE (101 PERCENT) => from 0 to 100.
            SELECT * FROM t TABLESAMPLE (10MB) => B, K, M or G
            WITH t AS (SELECT 1) SELECT * FROM t TABLESAMPLE (1 ROWS) => Only a table can be sampled.
            CREATE EXTERNAL TABLE t (k INT) LOCATION '/absent'; SELECT * FROM t TABLESAMPLE (BUCKET 1 OUT OF 2) => t is not bucketed.
            SELECT * FROM t NATURAL JOIN u ON TRUE => takes neither ON nor USING
            """)
    void explainsMistakes(String script, String message) {
        assertThatThrownBy(() -> run(script)).hasMessageContainingAll("line 1, column", message);
    }

    @Test
    void macrosThatDoubleAtEachLevelAreRefused() {
        String script = "CREATE TEMPORARY MACRO m(x INT) x + x;" + "CREATE TEMPORARY MACRO m(x INT) m(m(x));".repeat(9);
        assertThatThrownBy(() -> run(script)).hasMessageContaining("is past the limit");
    }

    @Test
    void aSampleHasAboutItsShareOfThePartitionsThatAreAskedFor() throws IOException {
        for (int part = 0; part < 2; part++) {
            Path partition = Files.createDirectories(folder.resolve("p=" + part));
            for (int file = 0; file < 4; file++) {
                Files.writeString(partition.resolve("rows" + file), "7\n".repeat(1024));
            }
        }
        String script = Stream.of("3K", "5 ROWS", "25 PERCENT", "BUCKET 2 OUT OF 4 ON rand(1)")
                .map(sample -> "SELECT count(*) FROM t TABLESAMPLE (" + sample + ") WHERE p = 1;")
                .collect(joining());
        List<String> counts =
                run("CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (p INT) LOCATION '" + folder + "';" + script);
        assertThat(counts.subList(0, 2)).containsExactly("2048", "5");
        assertThat(counts.subList(2, 4))
                .allSatisfy(count -> assertThat(Integer.parseInt(count)).isBetween(850, 1200));
    }

    @Test
    void aBucketOfABucketedTableIsTheRowsOfItsFile() throws IOException {
        List<String> sample = run("""
                CREATE EXTERNAL TABLE t (k INT) CLUSTERED BY (k) INTO 3 BUCKETS STORED AS ORC LOCATION '%s';
                INSERT INTO t VALUES (0), (1), (2), (3), (4), (5), (6), (7), (-8), (NULL);
                SELECT k FROM t TABLESAMPLE (BUCKET 1 OUT OF 3)""".formatted(folder.resolve("t")));
        try (Stream<Path> files = Files.list(folder.resolve("t"))) {
            Path first = files.filter(file -> file.getFileName().toString().startsWith("000000"))
                    .findFirst()
                    .orElseThrow();
            assertThat(sample)
                    .containsExactlyInAnyOrder("7", "\\N")
                    .containsExactlyInAnyOrderElementsOf(Run.withoutTables()
                            .table("f", first)
                            .run("SELECT k FROM f")
                            .rows());
        }
    }
}
