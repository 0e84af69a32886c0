package dev.tenon.engine;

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

/** What the answers from Hive leave open: joins, which Hive refuses beside a lateral view, plans and mistakes. */
class TableFunctionsTest {
    private static final Path ROOT = Path.of("src/test/resources/hive-answers").toAbsolutePath();

    private static Run run(String script) throws IOException {
        return Run.withoutTables()
                .variable("root", ROOT.toString())
                .run(Files.readString(ROOT.resolve("tables.hql")) + script);
    }

    @Test
    void aViewMayStandOnEitherSideOfAJoinOrAfterIt() throws IOException {
        List<String> expected = Files.readAllLines(ROOT.resolve("cases/lateral-then-join.tsv"));
        for (String from : List.of(
                "docs d LATERAL VIEW explode(nums) t AS n JOIN lefts l ON n = l.k WHERE",
                "lefts l JOIN docs d LATERAL VIEW explode(nums) t AS n ON n = l.k WHERE",
                "lefts l JOIN docs d ON TRUE LATERAL VIEW explode(nums) t AS n WHERE n = l.k AND")) {
            assertThat(run("SELECT d.id, n, l.id FROM " + from + " l.s = 'a'").rows())
                    .as(from)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void aFilterOnTheInputComesFirstAndOneOnTheElementsAfter() throws IOException {
        String query = "SELECT id, n FROM docs LATERAL VIEW OUTER explode(nums) t AS n WHERE id < 4 AND n IS NULL";
        assertThat(run(query).rows()).containsExactlyInAnyOrder("2\t\\N", "3\t\\N");
        assertThat(String.join("\n", run("EXPLAIN " + query).rows()))
                .containsSubsequence("docs.id < 4", "explode(docs.nums)", "t.n IS NULL");
    }

    @Test
    void anExplodedArrayIsNotCarriedAlong() throws IOException {
        assertThat(
                        run("SELECT count(DISTINCT n), max(k) FROM (SELECT 7 k, split(space(200000), ' ') a) t LATERAL VIEW posexplode(a) e AS n, s")
                                .rows())
                .containsExactly("200001\t7");
    }

    @Test
    void aSideThatExplodesIsMeasuredBeforeItIsBroadcast() throws IOException {
        Run run = run("""
                SET tenon.hashtable.budget=256k;
                SELECT count(*)
                FROM (SELECT n FROM (SELECT 1) o LATERAL VIEW posexplode(split(space(100000), ' ')) e AS n, s) a
                JOIN (SELECT n FROM (SELECT 1) o LATERAL VIEW posexplode(split(space(90000), ' ')) e AS n, s) b ON a.n = b.n""");
        assertThat(run.rows()).containsExactly("90001");
        assertThat(run.strategies()).containsExactly("shuffle");
    }

    @Test
    void theEstimateOfAnExplodedTableCountsItsElements(@TempDir Path folder) throws IOException {
        Run run = run("CREATE TABLE long_arrays STORED AS ORC LOCATION '" + folder.resolve("t")
                + "' AS SELECT id, split(space(9999), ' ') a FROM docs;"
                + "EXPLAIN SELECT id, s FROM long_arrays LATERAL VIEW explode(a) e AS s");
        assertThat(String.join("\n", run.rows())).containsPattern("estimate: 80,0\\d\\d rows");
    }

    @Test
    void aSelectedFunctionNamesItsColumnsAndCanBeOrdered() throws IOException {
        assertThat(run("SELECT posexplode(array('a', 'b', 'c')) AS (p, v) ORDER BY v DESC LIMIT 2")
                        .rows())
                .containsExactly("2\tc", "1\tb");
        assertThat(run("SELECT val, pos, key FROM (SELECT posexplode(map('a', 5))) t")
                        .rows())
                .containsExactly("5\t0\ta");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            SELECT id, explode(nums) FROM docs => use LATERAL VIEW explode
            SELECT id, explode(attrs) AS (k, v) FROM docs => use LATERAL VIEW
            SELECT explode(attrs) AS k FROM docs => names 1 column, but explode makes 2
            SELECT 1 FROM docs LATERAL VIEW explode(id) t => explode needs an array or a map
            SELECT 1 FROM docs LATERAL VIEW upper(grp) t => upper is not supported as a table function
            SELECT 1 FROM docs LATERAL VIEW explode(nums) docs => Give this view another alias
            SELECT stack(id, 1) FROM docs => a constant number of rows
            """)
    void explainsMistakes(String query, String message) {
        assertThatThrownBy(() -> run(query)).hasMessageContaining(message);
    }
}
