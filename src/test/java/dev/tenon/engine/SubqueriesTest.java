package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.rewrite.Optimizer;
import dev.tenon.sql.Playground;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What random queries cannot show of subqueries: their plans, their failures, and outer rows that vary. */
class SubqueriesTest {
    @TempDir
    static Path tables;

    @BeforeAll
    static void writeTables() {
        QueryCasesTest.writeTables(tables);
    }

    private static List<Relation> planOf(String sql) {
        Query query = new Playground()
                .table("a", "k INT, v INT")
                .table("b", "k INT, v INT")
                .bind(sql);
        return Optimizer.simplify(query, Settings.DEFAULTS).root().descendants();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v < a.v) => SEMI
            SELECT * FROM a WHERE v = ANY (SELECT v FROM b WHERE b.k = a.k) => SEMI
            SELECT * FROM a WHERE v <> ALL (SELECT v FROM b WHERE b.k = a.k) => ANTI
            SELECT * FROM a WHERE EXISTS (SELECT 1 FROM (SELECT * FROM b WHERE b.k = a.k) s) => SEMI
            SELECT v > ALL (SELECT v FROM b WHERE b.k = a.k) FROM a => LEFT
            SELECT (SELECT max(n) FROM (SELECT count(*) n FROM b WHERE b.k = a.k + 1 GROUP BY v) s) FROM a => LEFT
            SELECT (SELECT count(*) FROM b WHERE b.k = a.k AND b.v = 1 OR b.k = a.k AND b.v > 7) FROM a => LEFT
            """)
    void theseAreOneJoinThatReadsEachTableOnce(String sql, JoinType type) {
        List<Relation> plan = planOf(sql);
        assertThat(plan).filteredOn(Scan.class::isInstance).hasSize(2);
        assertThat(plan)
                .filteredOn(Join.class::isInstance)
                .extracting(join -> ((Join) join).type())
                .containsExactly(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (SELECT count(*) FROM b WHERE b.k = a.k AND b.v < a.v OR b.k = a.k AND b.v > 7) FROM a",
                "SELECT * FROM a WHERE v = 5 OR EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v = 1 OR b.k = a.k AND b.v > a.v)",
                "SELECT * FROM a, b WHERE a.k = b.k AND 1 < (SELECT count(*) FROM b c WHERE c.k = a.k AND c.v < b.v)",
                "SELECT * FROM a LEFT JOIN b ON a.k = b.k AND EXISTS (SELECT 1 FROM b c WHERE c.k = a.v AND c.v = b.v)",
                "SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k UNION SELECT 1 FROM b WHERE b.v = a.k)"
            })
    void everyJoinOfTheseHasAKey(String sql) {
        assertThat(Run.with(tables)
                        .set("hive.strict.checks.cartesian.product=true")
                        .run("EXPLAIN " + sql)
                        .rows())
                .isNotEmpty()
                .noneMatch(line -> line.contains("nested loop"));
    }

    /** A row whose value the domain lacked would count no rows. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(SELECT rand() r FROM a, b) t",
                "(SELECT CAST(a.v + b.v AS DOUBLE) r FROM a, b WHERE a.v + b.v > 0 LIMIT 7) t"
            })
    void theDomainHasTheValuesOfTheVeryRowsThatItServes(String source) {
        for (String way : QueryCasesTest.WAYS) {
            assertThat(Run.with(tables)
                            .set(way)
                            .run("SELECT DISTINCT (SELECT count(*) FROM b WHERE -b.k < t.r) FROM " + source)
                            .rows())
                    .as(way)
                    .containsExactly("4");
        }
    }

    @Test
    void theInsertsOfOneStatementShareASourceThatASubqueryReadsToo(@TempDir Path warehouse) {
        Run run = Run.with(tables)
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run("""
                CREATE TABLE t (r DOUBLE, n BIGINT);
                FROM (SELECT rand() r FROM a) s
                INSERT INTO t SELECT r, (SELECT count(*) FROM b WHERE -b.k < s.r)
                INSERT INTO t SELECT r, 1;
                SELECT count(*), sum(n) FROM t GROUP BY r""");
        assertThat(run.rows()).hasSize(6).containsOnly("2\t5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (SELECT v FROM b WHERE b.k < a.k) FROM a",
                "SELECT * FROM a WHERE EXISTS (SELECT 1 FROM a c WHERE c.k = a.k AND c.v > (SELECT v FROM b WHERE b.k = c.k))"
            })
    void severalRowsForOneValueFail(String sql) {
        for (String way : QueryCasesTest.WAYS) {
            assertThatThrownBy(() -> Run.with(tables).set(way).run(sql)).hasMessageContaining("it has several rows");
        }
    }
}
