package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A relation that is read twice has the same rows both times, even if a second evaluation could give others. */
class OneEvaluationTest {
    private static final int PARTS = 12;

    @TempDir
    static Path folder;

    /** Each partition has a NULL and its own number. */
    @BeforeAll
    static void writeTable() throws IOException {
        for (int part = 0; part < PARTS; part++) {
            Files.writeString(
                    Files.createDirectories(folder.resolve("p=" + part)).resolve("f"),
                    part % 2 == 0 ? "\\N\n" + part + "\n" : part + "\n\\N\n");
        }
    }

    private static List<String> rows(String way, String sql) {
        return Run.withoutTables()
                .set(way)
                .run("CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (p INT) LOCATION '" + folder + "';"
                        + "CREATE VIEW drawn AS SELECT k, p, rand() r FROM t;" + sql)
                .rows();
    }

    /** The counts are those of every possible evaluation. Of the 24 rows, 12 have a number. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT count(*) FROM t WHERE k NOT IN (SELECT k FROM t LIMIT 1)                                              | 0 11
    SELECT count(*) FROM t WHERE k NOT IN (SELECT k FROM t ORDER BY rand() LIMIT 1)                              | 0 11
    SELECT count(*) FROM t WHERE k NOT IN (SELECT if(rand() < 0.5, k, NULL) FROM t WHERE k = 1)                  | 0 11
    SELECT count(*) FROM (SELECT k IN (SELECT k FROM t ORDER BY rand() LIMIT 1) x FROM t) u WHERE x IS NOT NULL  | 0 12
    SELECT count(*) FROM drawn a JOIN drawn b ON a.r = b.r                                                       | 24
    SELECT count(*) FROM (SELECT r FROM drawn EXCEPT SELECT r FROM drawn) u                                      | 0
    SELECT count(*) FROM drawn WHERE r = (SELECT max(r) FROM drawn)                                              | 1
    SELECT count(*) FROM (SELECT k FROM drawn WHERE r < 0.5 UNION ALL SELECT p FROM drawn WHERE r >= 0.5) u      | 24
    WITH s AS (SELECT p FROM t WHERE k = p ORDER BY rand() LIMIT 5) SELECT count(*) FROM s a JOIN s b USING (p)  | 5
    WITH s AS (SELECT r + rand() q, r FROM drawn) SELECT count(*) FROM s a JOIN s b ON a.q = b.q JOIN drawn d ON d.r = b.r | 24
    WITH s AS (SELECT p % 2 g, sum(1D / (p + 1)) x FROM t GROUP BY p % 2) SELECT count(*) FROM s WHERE x = (SELECT max(x) FROM s) | 1
    SELECT count(*) FROM (SELECT r FROM drawn GROUP BY r, k GROUPING SETS ((r), (r, k)) HAVING count(*) = 1) u WHERE r IN (SELECT r FROM drawn) | 48
    """)
    void copiesAgree(String sql, String possible) {
        for (String way : QueryCasesTest.WAYS) {
            assertThat(rows(way, (sql + ";").repeat(3))).as(way).hasSize(3).isSubsetOf(possible.split(" ", -1));
        }
    }

    @Test
    void theInsertsOfOneStatementShareOnlyTheirFrom(@TempDir Path out) {
        String inserts = " INSERT OVERWRITE DIRECTORY '" + out + "/a' SELECT k WHERE %s INSERT OVERWRITE DIRECTORY '"
                + out + "/b' SELECT k WHERE NOT %<s";
        assertThat(rows("", "FROM drawn" + inserts.formatted("r < 0.5"))).isEmpty();
        assertThatThrownBy(() -> rows("", "FROM t" + inserts.formatted("p IN (SELECT p FROM drawn WHERE r < 0.5)")))
                .hasMessageContainingAll("line 1", "CREATE TEMPORARY TABLE");
    }

    @Test
    void theSubqueryOfNotInIsReadOnce() {
        assertThat(rows("", "EXPLAIN SELECT 1 WHERE 1 NOT IN (SELECT k FROM t LIMIT 1)"))
                .filteredOn(line -> line.contains("scan t "))
                .hasSize(1);
    }

    @Test
    void partitionsArePrunedToThoseThatSomeReaderWants() {
        for (String with : List.of("", "WITH drawn AS (SELECT a.p, a.r FROM drawn a JOIN drawn b USING (p, r)) ")) {
            String sql = with + "SELECT count(*) FROM drawn a JOIN drawn b ON a.r = b.r"
                    + " WHERE a.p IN (1, 2) AND b.p IN (2, 3)";
            assertThat(rows("hive.mapred.mode=strict", sql)).containsExactly("2");
            assertThat(rows("", "EXPLAIN " + sql))
                    .filteredOn(line -> line.contains("scan t "))
                    .singleElement()
                    .asString()
                    .contains("about 6 rows");
        }
    }
}
