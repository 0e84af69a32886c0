package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is used several times is computed once where that is cheaper, and a union stores nothing. */
class SharedPlansTest {
    private static final String SUMS = "WITH w AS (SELECT p, k, sum(v) total FROM t GROUP BY p, k) ";

    @TempDir
    static Path folder;

    /** Four partitions of ten rows. In each, k goes from 0 to 9, and v is the partition's number. */
    @BeforeAll
    static void writeTable() throws IOException {
        for (int part = 0; part < 4; part++) {
            String value = "," + part + "\n";
            Files.writeString(
                    Files.createDirectories(folder.resolve("p=" + part)).resolve("f"),
                    repeat(10, "", key -> key + value));
        }
    }

    private static String repeat(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
    }

    private static Run run(String settings, String sql) {
        return Run.withoutTables()
                .set(settings)
                .run("CREATE EXTERNAL TABLE t (k INT, v INT) PARTITIONED BY (p INT)"
                        + " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '" + folder + "';" + sql);
    }

    private static List<String> plan(String sql) {
        return run("", "EXPLAIN " + sql).rows();
    }

    private static long count(List<String> plan, String words) {
        return plan.stream().filter(line -> line.contains(words)).count();
    }

    @ParameterizedTest
    @ValueSource(strings = {"WITH w AS (%s) ", "CREATE VIEW w AS %s;"})
    void nineUsesOfAGroupingScanItsTableOnce(String definition) {
        Run run = run(
                "",
                definition.formatted("SELECT k, sum(v) total FROM t GROUP BY k")
                        + repeat(9, " UNION ALL ", key -> "SELECT k, total FROM w WHERE k = " + key));
        assertThat(run.sortedRows())
                .isEqualTo(IntStream.range(0, 9).mapToObj(key -> key + "\t6").toList());
        assertThat(run.figure("rowsScanned")).isEqualTo(40);
    }

    @Test
    void thePlanSaysWhy() {
        assertThat(plan(SUMS + "SELECT a.k FROM w a JOIN w b ON a.k = b.total"))
                .containsSequence(
                        "  store once, for all that read it",
                        "    because reading its groups again costs less than making them again");
    }

    @Test
    void oneUseAndPlainScansAreNotStored() {
        assertThat(count(plan(SUMS + "SELECT * FROM w"), "store once")).isZero();
        assertThat(count(
                        plan("WITH w AS (SELECT k FROM t WHERE v > 0) SELECT * FROM w a JOIN w b USING (k)"),
                        "store once"))
                .isZero();
    }

    /** In neither query could the OR of the readers' conditions reach the scans. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT p, p q, sum(v) total FROM t GROUP BY p                                                  | 20
    SELECT a.p, b.p q, sum(a.v) total FROM t a LEFT JOIN t b ON a.p = b.p AND a.k = b.k GROUP BY a.p, b.p | 40
    """)
    void readsOnlyThePartitionsThatSomeUseWould(String definition, long scanned) {
        Run run = run(
                "hive.mapred.mode=strict",
                "WITH w AS (" + definition + ") SELECT total FROM w WHERE p = 1 AND total > 0"
                        + " UNION ALL SELECT total FROM w WHERE q = 2");
        assertThat(run.sortedRows()).containsExactly("10", "20");
        assertThat(run.figure("rowsScanned")).isEqualTo(scanned);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
    SELECT a.k x, b.k y, count(*) n FROM t a, t b WHERE a.p = 1 AND b.p = 1 GROUP BY a.k, b.k ; x = y ; x = y + 1 ; 10 ; 9
    SELECT p x, count(*) n FROM t GROUP BY p                              ; x RLIKE '^(1|3)+$' ; x = 2 ; 20 ; 10
    SELECT p x, CAST(k / total AS INT) + 1 n FROM t CROSS JOIN (SELECT sum(v + 9D) total FROM t WHERE p = 0) s ; x = 1 ; x = 2 ; 10 ; 10
    SELECT a.x, b.y, 1 n FROM (SELECT p x, max(k) k FROM t WHERE p >= 0 GROUP BY p) a JOIN (SELECT p y, max(k) k FROM t WHERE p >= 0 GROUP BY p) b ON a.k = b.k ; x = 1 ; y = 2 ; 4 ; 4
    """)
    void usesThatAreBetterOffAloneGetCopies(
            String definition, String first, String second, String firstSum, String secondSum) {
        String sql = "WITH w AS (%s) SELECT 1, sum(n) FROM w WHERE %s UNION ALL SELECT 2, sum(n) FROM w WHERE %s"
                .formatted(definition, first, second);
        for (String way : QueryCasesTest.WAYS) {
            assertThat(run(way, sql).sortedRows()).as(way).containsExactly("1\t" + firstSum, "2\t" + secondSum);
        }
        // Only a floating-point sum is still stored, and a grouping that two copies leave unfiltered.
        assertThat(count(plan(sql), "store once"))
                .isEqualTo(definition.contains("9D") || definition.contains("max(k)") ? 1 : 0);
        assertThat(count(plan(sql), " OR ")).isZero();
    }

    /** Each use asks for whole groups, and the OR of their conditions would let parts of others through. */
    @Test
    void whatCanFailSeesOnlyWholeGroups() {
        String with =
                "WITH w AS (SELECT a.p, b.v, count(*) n FROM t a LEFT JOIN t b ON a.p = b.p AND a.k = b.k GROUP BY a.p, b.v"
                        + " HAVING repeat('x', CAST((count(*) - count(b.k)) * 200000000 AS INT)) = '') ";
        assertThat(run("", with + "SELECT n FROM w WHERE p = 1 AND n > 0 UNION ALL SELECT n FROM w WHERE v = 2")
                        .rows())
                .containsExactly("10", "10");
    }

    @Test
    void aConditionWithinASharedPlanStillPrunesItsPartners() {
        Run run = run(
                "hive.mapred.mode=strict",
                "WITH w AS (SELECT p, max(k) k FROM t WHERE p = 3 GROUP BY p)"
                        + " SELECT t.v FROM w a JOIN w b ON a.k = b.k JOIN t ON t.p = b.p AND t.k = a.k");
        assertThat(run.rows()).containsExactly("3");
        assertThat(run.figure("rowsScanned")).isEqualTo(20);
    }

    /** Within the query of {@code a}, reached through {@code t}, the name t is the table. Used directly, it is the WITH. */
    @Test
    void withsThatUseEachOtherKeepBothTheirMeanings() {
        String with = "CREATE VIEW a AS SELECT 100 k;"
                + "WITH a AS (SELECT max(k) + 1 k FROM t), t AS (SELECT max(k) * 2 k FROM a) ";
        assertThat(run("", with + "SELECT * FROM a, t, a again").rows()).containsExactly("201\t20\t201");
    }

    @Test
    void everyUseKnowsTheDefaultPartitionByName() {
        assertThat(run(
                                "",
                                SUMS + "SELECT count(*) FROM w a LEFT JOIN w b ON a.p = b.p AND a.k = b.k"
                                        + " JOIN w c ON a.p = c.p AND a.k = c.k WHERE c.p <> '__HIVE_DEFAULT_PARTITION__'")
                        .rows())
                .containsExactly("40");
    }

    @ParameterizedTest
    @ValueSource(strings = {"k NOT IN (%s)", "(v < 0 OR k NOT IN (%s))"})
    void fifteenNestedNotInsMakeAPlanOfLinearSize(String condition) {
        String sql = "SELECT k FROM t WHERE k < 3";
        for (int level = 0; level < 15; level++) {
            sql = "SELECT k FROM t WHERE p = 0 AND " + condition.formatted(sql);
        }
        assertThat(count(plan(sql), "Stage ")).isLessThan(15 * 8);
        assertThat(run("", sql).sortedRows()).containsExactly("3", "4", "5", "6", "7", "8", "9");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT a.k FROM %1$s a JOIN %1$s b ON a.k = b.k                                  | 10
    SELECT k FROM %1$s WHERE k < 5 UNION ALL SELECT k FROM %1$s WHERE k >= 5         | 10
    SELECT k + 1 k FROM %1$s WHERE k < 99 UNION SELECT k - 1 FROM %1$s WHERE k > -99 | 40
    """)
    void fifteenWithsThatEachUseTheLastTwiceMakeAPlanOfLinearSize(String query, String rows) {
        String sql = "WITH w0 AS (SELECT k FROM t WHERE p = 0), "
                + repeat(15, ", ", level -> "w" + (level + 1) + " AS (" + query.formatted("w" + level) + ")")
                + " SELECT count(*) FROM w15";
        assertThat(count(plan(sql), "Stage ")).isLessThan(15 * 3);
        assertThat(run("", sql).rows()).containsExactly(rows);
    }

    @Test
    void aUnionStreamsIntoTheNextStep() {
        List<String> plan = plan("SELECT k, count(*) FROM (SELECT k FROM t UNION ALL SELECT v FROM t) u GROUP BY k");
        assertThat(count(plan, "Stage ")).isEqualTo(2);
        assertThat(count(plan, "store")).isZero();
    }

    /** A row of the small side is unmatched only if no branch has its partner. */
    @Test
    void aJoinAfterAUnionPadsOnce() {
        String sql = "SELECT s.col1, count(u.k), count(*) FROM (SELECT k FROM t WHERE k < 2"
                + " UNION ALL SELECT a.k FROM t a RIGHT JOIN (VALUES (5), (77)) b ON a.k = b.col1) u"
                + " FULL JOIN (VALUES (1), (5), (50)) s ON u.k = s.col1 GROUP BY s.col1";
        for (String way : QueryCasesTest.WAYS) {
            assertThat(run(way, sql).sortedRows())
                    .as(way)
                    .containsExactly("1\t4\t4", "5\t4\t4", "50\t0\t1", "\\N\t4\t5");
        }
    }

    @Test
    void eachJoinInAndAfterAUnionHasItsOwnHotKeys() {
        Run run = run(
                "tenon.join.strategy=shuffle hive.skewjoin.key=5",
                "SELECT count(*) FROM ("
                        + "SELECT a.v FROM t a JOIN t b ON a.v = b.k WHERE a.p = 1 UNION ALL "
                        + "SELECT a.v FROM t a JOIN t b ON a.v = b.k WHERE a.p = 2) u JOIN t c ON u.v = c.k");
        assertThat(run.rows()).containsExactly("320");
        assertThat(run.hotKeys(0)).containsExactly("[\"1\"] 10 4");
        assertThat(run.hotKeys(1)).containsExactly("[\"2\"] 10 4");
        assertThat(run.hotKeys(2)).containsExactlyInAnyOrder("[\"1\"] 40 4", "[\"2\"] 40 4");
    }
}
