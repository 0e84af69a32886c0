package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries whose rows were worked out by hand from Hive's rules, under every way of running them. */
class QueryCasesTest {
    static final List<String> WAYS = List.of(
            "",
            "tenon.planner.rules=false hive.exec.parallel=false",
            "tenon.join.strategy=shuffle hive.skewjoin.key=2 mapreduce.job.reduces=3",
            "tenon.hashtable.budget=1 tenon.batch.rows=1 mapreduce.input.fileinputformat.split.maxsize=1");

    static final String CASES = """
            SELECT k, count(*), count(v), sum(v), min(v), max(v), avg(v) FROM a GROUP BY k ORDER BY k => 1|2|2|30|10|20|15.0 2|2|1|10|10|10|10.0 3|1|0|-|-|-|- -|1|1|5|5|5|5.0
            SELECT count(*), sum(v), count(DISTINCT v), min(k) FROM a WHERE k > 9 => 0|-|0|-
            SELECT k, count(*) FROM a WHERE k > 9 GROUP BY k =>
            SELECT count(DISTINCT k), count(DISTINCT v), sum(DISTINCT v), count(DISTINCT k, v), count(*), sum(v) FROM a => 3|3|35|3|6|45
            SELECT k % 2 AS odd, sum(v) AS v FROM a GROUP BY odd HAVING v > 5 ORDER BY v DESC => 1|30 0|10
            SELECT k + 1, count(*) FROM a GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 2 => 3|2 2|2
            SELECT DISTINCT v FROM a ORDER BY v NULLS FIRST => - 5 10 20
            SELECT v FROM a ORDER BY k DESC, v DESC NULLS LAST => 5 - 10 - 20 10
            SELECT k, grouping(k), GROUPING__ID, sum(v) FROM a GROUP BY k WITH ROLLUP ORDER BY 2, 1 => 1|0|0|30 2|0|0|10 3|0|0|- -|0|0|5 -|1|1|45
            SELECT k, count(*), count(DISTINCT v) FROM a WHERE k > 9 GROUP BY ROLLUP (k) => -|0|0
            SELECT k, v, GROUPING__ID, count(*) FROM a WHERE k = 1 GROUP BY CUBE (k, v) ORDER BY 3, 2 => 1|10|0|1 1|20|0|1 1|-|1|2 -|10|2|1 -|20|2|1 -|-|3|2
            SELECT * FROM (SELECT k, v, sum(k) s FROM a WHERE k = 1 GROUP BY k, v GROUPING SETS ((k, v), ())) g WHERE k IS NULL => -|-|2
            SELECT sum(d), avg(d), min(d), sum(DISTINCT d) FROM (SELECT CAST(v / 3 AS DECIMAL(5,2)) d FROM a) t => 15.00|3.750000|1.67|11.67
            SELECT sum(d), avg(d) FROM (SELECT CAST('99999999999999999999999999999999999999' AS DECIMAL(38,0)) d FROM a) t => -|-
            SELECT sum(d) FROM (SELECT CAST('99999999999999999999999999999999999999' AS DECIMAL(38,0)) d FROM a WHERE k = 1) t => -
            SELECT sum(x), min(x), max(x) FROM (VALUES ('1.5'), ('abc'), ('10'), (''), (NULL)) t (x) => 11.5||abc
            SELECT x, count(*) FROM (VALUES (0D), (-0D), (CAST('NaN' AS DOUBLE)), (-1D)) t (x) GROUP BY x ORDER BY x => -1.0|1 0.0|2 NaN|1
            SELECT min(x), max(x) FROM (VALUES (-2D), (CAST('NaN' AS DOUBLE)), (-1D)) t (x) => -2.0|NaN
            SELECT max(t), count(DISTINCT t) FROM (VALUES (TIMESTAMP '1969-01-01 00:00:00.5'), (TIMESTAMP '1969-01-01 00:00:00.25')) t (t) GROUP BY year(t) HAVING second(min(t)) = 1 =>
            SELECT k FROM a UNION SELECT k FROM b UNION ALL SELECT 1 ORDER BY k => 1 1 2 3 4 -
            SELECT k FROM a INTERSECT SELECT k FROM b ORDER BY k => 1 2 -
            SELECT k FROM a EXCEPT SELECT k FROM b => 3
            SELECT k, (SELECT v FROM b WHERE b.k < a.k) FROM a WHERE k < 3 ORDER BY k => 1|- 1|- 2|7 2|7
            SELECT k FROM a WHERE k = 1 AND EXISTS (SELECT 1 FROM a c WHERE c.k = a.k AND c.v > (SELECT v FROM b WHERE b.k = c.k)) => 1 1
            SELECT k + 1, (SELECT count(*) FROM b WHERE b.k < a.k + 1) FROM a GROUP BY k + 1 ORDER BY 1 => 2|1 3|3 4|3 -|0
            SELECT k, (SELECT count(*) FROM b WHERE b.k < a.k OR a.k IS NULL) n FROM a WHERE k = 2 GROUP BY ROLLUP (k) ORDER BY k => 2|1 -|5
            SELECT k FROM a GROUP BY k HAVING sum(v) > ALL (SELECT v FROM b WHERE b.k <= a.k) ORDER BY k => 1 2 -
            SELECT k, (SELECT max(id) FROM (SELECT GROUPING__ID AS id FROM b WHERE b.k = a.k GROUP BY ROLLUP (v)) g) FROM a WHERE k = 3 => 3|1
            SELECT k, (SELECT sum(x) FROM b LATERAL VIEW explode(array(a.k, b.v)) e AS x WHERE b.k = a.k) FROM a WHERE v IS NULL ORDER BY k => 2|21 3|-
            SELECT k FROM (SELECT k, array(k, v) l FROM a) t WHERE (SELECT count(*) FROM b WHERE array_contains(t.l, b.v + 3)) > 0 ORDER BY k => 1 2
            SELECT (SELECT a.k + 1), (SELECT max(x) FROM (VALUES (a.k), (a.v)) t (x)) FROM a WHERE v = 20 => 2|20
            SELECT a.k FROM a SEMI JOIN b ON a.v - b.v IN (SELECT k FROM b c WHERE c.k = a.k) ORDER BY k => 1 2
            SELECT * FROM (SELECT v, k FROM a) x NATURAL JOIN (SELECT k, v + 3 v, 0 z FROM b) y => 10|1|0
            SELECT * FROM (SELECT k, v FROM a WHERE k = 3) x NATURAL FULL JOIN (SELECT k, 0 z FROM b WHERE k = 4) y ORDER BY k => 3|-|- 4|-|0
            SELECT count(*) FROM a NATURAL JOIN (SELECT k z FROM b) y => 30
            SELECT k, (SELECT v FROM b WHERE b.k <= a.k ORDER BY v DESC LIMIT 1, 1) FROM a WHERE v IS NULL OR v = 20 ORDER BY k => 1|- 2|8 3|8
            SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k LIMIT 1, 5) => 2 2
            SELECT count(*) FROM (SELECT * FROM a LIMIT 4, 5) t => 2
            (SELECT v FROM b ORDER BY v DESC LIMIT 3 OFFSET 1) => 9 8 7
            CREATE TEMPORARY TABLE o AS SELECT v FROM b ORDER BY v LIMIT 1, 2; SELECT * FROM o ORDER BY v => 7 8
            SELECT k FROM a GROUP BY k HAVING EXISTS (SELECT 1 FROM b WHERE b.v + 3 = min(a.v) AND b.k < max(a.k)) => 2
            SELECT (SELECT max(a.v) FROM b WHERE b.k = 4), (SELECT count(*) FROM (SELECT min(a.v) m, v FROM b) t WHERE v > m) FROM a => 20|3
            SELECT x, (SELECT concat(x, '!')), (SELECT max(concat(f, k)) FROM b WHERE k > x) FROM (SELECT x, CAST(x AS FLOAT) f FROM (VALUES (-0D), (0D)) v (x)) t ORDER BY 2 => -0.0|-0.0!|-0.04 0.0|0.0!|0.04
            SELECT count(*) FROM a TABLESAMPLE (4 ROWS) => 4
            SELECT count(*) FROM a TABLESAMPLE (100 PERCENT) x, b TABLESAMPLE (1G) y => 30
            SELECT count(*) FROM a TABLESAMPLE (0 PERCENT) UNION ALL SELECT count(*) FROM a TABLESAMPLE (0B) => 0 0
            SELECT 1 x UNION ALL SELECT 2 INTERSECT SELECT 2 => 2
            (SELECT k FROM a ORDER BY k LIMIT 1) UNION ALL (SELECT 2.5) ORDER BY 1 DESC => 2.5 1.0
            SELECT count(*) FROM (SELECT k FROM a UNION ALL SELECT v FROM b) u => 11
            SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k) FROM a WHERE v IS NULL ORDER BY k => 2|2 3|0
            SELECT k FROM a WHERE 0 = (SELECT count(*) FROM b WHERE b.k = a.k) ORDER BY k => 3 -
            SELECT k FROM a WHERE EXISTS (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) = 0) ORDER BY k => 3 -
            SELECT k, (SELECT v FROM b WHERE b.k = a.k) FROM a WHERE k <> 2 ORDER BY k => 1|7 1|7 3|-
            SELECT k, v FROM a WHERE k <> 2 AND v > (SELECT v FROM b WHERE b.k = a.k) ORDER BY v => 1|10 1|20
            SELECT * FROM (SELECT k, (SELECT v FROM b WHERE b.k = a.k) FROM a) t WHERE k = 3 => 3|-
            SELECT (SELECT DISTINCT k FROM b WHERE k = 2), (SELECT k FROM b WHERE k = 9) => 2|-
            SELECT k FROM a GROUP BY k HAVING sum(v) > (SELECT max(v) FROM b WHERE b.k = a.k) ORDER BY k => 1 2
            SELECT k, k IN (SELECT k FROM b), k NOT IN (SELECT k FROM b WHERE k > 0), k IN (SELECT k FROM b WHERE k > 9) FROM a WHERE v IS NULL OR v = 5 ORDER BY k => 2|true|false|false 3|-|true|false -|-|-|false
            SELECT DISTINCT k FROM a WHERE k = 3 OR EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v = 7) ORDER BY k => 1 3
            SELECT k FROM a WHERE k IN (SELECT k FROM b GROUP BY k HAVING count(*) > 1) => 2 2
            SELECT count(*) FROM (SELECT rand() r FROM a) t WHERE r = r AND r >= 0 AND r < 1 => 6
            SELECT count(*), count(b.k) FROM a LEFT JOIN b ON coalesce(a.k, -1 - rand()) = b.k => 8|6
            SELECT DATE '2024-01-31' + INTERVAL '1' MONTH, to_date(DATE '2024-03-01' - INTERVAL 1 DAYS), extract(YEAR FROM date('2024-01-31') - INTERVAL '1-1' YEAR TO MONTH), hour(INTERVAL '1 02:00:00' DAY TO SECOND + DATE '2024-01-01') => 2024-02-29|2024-02-29|2022|2
            SELECT current_date = to_date(current_timestamp()), unix_timestamp() > 1700000000 => true|true
            CREATE VIEW w (x, n) AS SELECT k, count(*) FROM a GROUP BY k; CREATE DATABASE d; USE d; SELECT p.x, q.n FROM default.w p JOIN default.w q ON p.x = q.x + 2 => 3|2
            SELECT a.k, count(*) FROM a JOIN b ON a.k = b.k GROUP BY a.k ORDER BY a.k => 1|2 2|4
            SELECT k FROM a WHERE k > 0 CLUSTER BY k LIMIT 3 => 1 1 2
            SELECT v FROM a WHERE k = 1 DISTRIBUTE BY k SORT BY v DESC => 20 10
            SELECT k FROM a ORDER BY k LIMIT 0 =>
            SELECT k FROM a ORDER BY k LIMIT 1, 3 => 1 2 2
            SELECT k FROM a ORDER BY k LIMIT 3 OFFSET 4 => 3 -
            SELECT k FROM a ORDER BY k LIMIT 9223372036854775807 OFFSET 5 => -
            SELECT k FROM a ORDER BY k LIMIT 7, 1; SELECT k FROM a LIMIT 2, 0 =>
            SELECT 1 FROM a UNION ALL SELECT 1 FROM b LIMIT 9, 5 => 1 1
            SELECT offset FROM (SELECT k offset FROM a ORDER BY offset LIMIT 0, 1) offset => 1
            SELECT count(ALL v), sum(ALL v) FROM a GROUP BY () => 4|45
            SELECT 'x' FROM empty GROUP BY (); SELECT count(*) FROM a GROUP BY () HAVING count(*) > 6 => x
            SELECT to_date(d + 30 days), to_date(d - '1' DAY), to_date(d + (-2) days + 1 month), year(d + '1-1' YEAR TO MONTH) year FROM (SELECT DATE '2024-01-31' d) t => 2024-03-01|2024-01-30|2024-02-29|2025
            SELECT day, days, hours FROM (SELECT '2024-01-31' day, 1 + 2 AS days, 1 + k hours FROM a WHERE k = 3) t => 2024-01-31|3|4
            SELECT a.k FROM a LEFT JOIN b ON a.k = b.k WHERE b.v IS NULL OR b.v > 8 ORDER BY 1 => 2 2 3 -
            SELECT count(*) FROM a, b WHERE (a.k = b.k AND a.v = 10) OR (a.k = b.k AND b.v = 7) => 4
            SELECT EXISTS (SELECT 1 FROM empty), NULL IN (SELECT NULL FROM empty), (SELECT count(*) FROM empty) => false|false|0
            SELECT count(*) = count(DISTINCT r), sum(n) FROM (SELECT floor(rand() * 5) r, count(*) n FROM a, b, b c GROUP BY floor(rand() * 5) HAVING floor(rand() * 5) < 5) t => true|150
            SELECT k IN (SELECT k FROM b), (SELECT max(v) FROM b), count(*) FROM a GROUP BY 1, 2 ORDER BY 1 => true|9|4 -|9|2
            SELECT k * 10 AS k FROM a GROUP BY k * 10 HAVING k * 10 = 20 => 20
            SELECT k * 10 AS k FROM a GROUP BY 1 HAVING k * 10 = 20 OR k = 30 ORDER BY k => 20 30
            SELECT 0, 3, count(*) FROM a GROUP BY 0, 3 => 0|3|6
            SELECT 'x' c, count(*) FROM a GROUP BY c WITH ROLLUP ORDER BY c => x|6 -|6
            SELECT k, v FROM a WHERE v > 0 DISTRIBUTE BY 1 SORT BY 2, 1 => -|5 1|10 2|10 1|20
            SELECT * FROM (SELECT DISTINCT k FROM a DISTRIBUTE BY k, floor(rand() * 3) SORT BY rand()) t ORDER BY k => 1 2 3 -
            SELECT k, v, (k, v) IN ((1, 10), (2, 10)) FROM a ORDER BY k, v => 1|10|true 1|20|false 2|10|true 2|-|- 3|-|false -|5|false
            SHOW FUNCTIONS LIKE 'm?n|su*m|av%' => avg sum
            """;

    @TempDir
    static Path tables;

    @BeforeAll
    static void writeTables() {
        writeTables(tables);
    }

    static void writeTables(Path folder) {
        TestTables.writeIntegers(folder.resolve("a"), "1:10,2:N,N:5,1:20,3:N,2:10");
        TestTables.writeIntegers(folder.resolve("b"), "2:8,1:7,N:1,2:9,4:N");
        TestTables.write(folder.resolve("empty"), List.of(new Field("k", Type.INT)), List.of(), 1);
    }

    static Stream<String> cases() {
        return CASES.lines();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void givesTheseRowsInThisOrder(String line) {
        String[] parts = line.split(" =>", -1);
        for (String way : WAYS) {
            List<String> rows = Run.with(tables).set(way).run(parts[0]).rows();
            assertThat(String.join(" ", rows).replace("\\N", "-").replace('\t', '|'))
                    .as(way)
                    .isEqualTo(parts[1].strip());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (SELECT k FROM b)",
                "SELECT k FROM a WHERE v > (SELECT v FROM b WHERE b.k = a.k) + 100",
                "SELECT w FROM (SELECT k, (SELECT v FROM b WHERE b.k = a.k) w FROM a) t JOIN (SELECT max(k) k FROM a) u ON t.k = u.k",
                "SELECT (SELECT DISTINCT v FROM a WHERE k = 2)"
            })
    void aScalarSubqueryOfSeveralRowsFails(String sql) {
        for (String way : WAYS) {
            assertThatThrownBy(() -> Run.with(tables).set(way).run(sql))
                    .hasMessageContainingAll("line 1, column", "it has several rows");
        }
    }

    @Test
    void anInsertCannotOverwriteAnEarlierOneOfItsStatement(@TempDir Path warehouse) {
        Function<String, Run> run = second -> Run.with(tables)
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run("CREATE TABLE t (v INT) PARTITIONED BY (p INT);"
                        + "FROM a INSERT OVERWRITE TABLE t PARTITION (p=1) SELECT v INSERT " + second
                        + " SELECT v; SELECT count(*) FROM t");
        assertThatThrownBy(() -> run.apply("OVERWRITE TABLE default.t PARTITION (p='1')"))
                .hasMessageContaining("would overwrite what an earlier INSERT");
        assertThat(run.apply("INTO t PARTITION (p=1)").rows()).containsExactly("12");
        assertThat(run.apply("OVERWRITE TABLE t PARTITION (p=2)").rows()).containsExactly("12");
    }

    @Test
    void anInsertCannotOverwriteADirectoryThatHoldsAnEarlierOnesFiles(@TempDir Path out) {
        String both = "FROM a INSERT OVERWRITE DIRECTORY '" + out + "/x/y' SELECT k INSERT OVERWRITE DIRECTORY '" + out
                + "/%s' SELECT v";
        for (String second : List.of("x", "x/./y/")) {
            assertThatThrownBy(() -> Run.with(tables).run(both.formatted(second)))
                    .hasMessageContainingAll("line 1, column", "would overwrite what an earlier INSERT");
        }
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void theRowsOfAnOffsetAreNotCounted() {
        Run run = Run.with(tables).run("SELECT k FROM a LIMIT 4, 5");
        assertThat(run.figure("rows")).isEqualTo(2);
        assertThat(run.messages()).singleElement().asString().startsWith("2 rows in");
        assertThat(Run.with(tables).run("EXPLAIN SELECT k FROM a LIMIT 4, 5").rows())
                .endsWith("The client skips 4 rows");
    }

    @Test
    void aTableWithALocationBringsItsDatabase() {
        assertThat(Run.withoutTables()
                        .run("CREATE EXTERNAL TABLE `sales.t` (k INT) STORED AS ORC LOCATION '" + tables.resolve("a")
                                + "'; USE sales; SELECT max(k) FROM t")
                        .rows())
                .containsExactly("3");
    }

    @Test
    void strictModeLetsAPartitionedTableBeAnalysed(@TempDir Path warehouse) {
        Run run = Run.with(tables)
                .set("hive.mapred.mode=strict hive.metastore.warehouse.dir=" + warehouse)
                .run("CREATE TABLE t (v INT) PARTITIONED BY (p INT); INSERT INTO t PARTITION (p=1) SELECT v FROM a;"
                        + "ANALYZE TABLE t COMPUTE STATISTICS; SELECT count(*) FROM t WHERE p = 1");
        assertThat(run.rows()).containsExactly("6");
    }

    @Test
    void aViewCannotBeBrokenOrMistakenForATable() {
        Function<String, Throwable> failure =
                sql -> catchThrowable(() -> Run.with(tables).run("CREATE VIEW w AS SELECT k FROM a;" + sql));
        assertThat(failure.apply("CREATE OR REPLACE VIEW w AS SELECT * FROM w"))
                .hasMessageContaining("in terms of itself");
        assertThat(failure.apply("CREATE VIEW a AS SELECT 1")).hasMessageContaining("exists already");
        assertThat(failure.apply("INSERT INTO w SELECT 1")).hasMessageContaining("is a view");
        assertThat(failure.apply("DROP VIEW w; SELECT * FROM w")).hasMessageContaining("There is no table w");
        assertThat(Run.with(tables)
                        .set("hive.cli.errors.ignore=true")
                        .run("CREATE VIEW w AS SELECT k FROM a; CREATE OR REPLACE VIEW w AS SELECT x; DESCRIBE w")
                        .rows())
                .containsExactly("k\tint");
    }
}
