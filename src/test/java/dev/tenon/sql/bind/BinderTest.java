package dev.tenon.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.sql.Playground;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    private final Playground playground = new Playground()
            .table("a", "k int, v string", "1|a1", "2|a2", "-|a3")
            .table("b", "k bigint, w string", "2|b1", "3|b2", "-|b3")
            .table("n", "d decimal(5,2), l array<int>", types -> Batch.empty(types));

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            SELECT v, w FROM a JOIN b ON a.k = b.k => a2|b1
            SELECT b.*, v FROM a, b WHERE a.k <=> b.k => 2|b1|a2 -|b3|a3
            FROM a x LEFT JOIN b y ON x.k = y.k SELECT v, w WHERE v < 'a3' => a1|- a2|b1
            SELECT * FROM a LEFT SEMI JOIN b ON a.k = b.k => 2|a2
            SELECT v FROM a ANTI JOIN b ON a.k = b.k => a1 a3
            SELECT * FROM a FULL JOIN b USING (k) => 1|a1|- 2|a2|b1 -|a3|- 3|-|b2 -|-|b3
            SELECT k, a.k FROM a RIGHT JOIN b USING (k) WHERE k = 3 => 3|-
            SELECT * FROM a JOIN b USING (k) JOIN a c USING (k) => 2|a2|b1|a2
            SELECT a.v, c.v FROM a LEFT JOIN (b JOIN a c ON b.k = c.k) ON a.k = b.k => a1|- a2|a2 a3|-
            SELECT j, j, K FROM ((SELECT k + 1 AS j, k FROM default.a)) s WHERE s.j = 2 => 2|2|1
            WITH p(x) AS (SELECT k FROM q), q AS (SELECT * FROM a) SELECT * FROM p, p r WHERE p.x < r.x => 1|2
            WITH a AS (SELECT v FROM a LIMIT 1) SELECT * FROM a => a1
            SELECT v FROM a WHERE k IN (SELECT k FROM b) => a2
            SELECT v FROM a WHERE k NOT IN (SELECT k FROM b) => ##
            SELECT v FROM a WHERE NOT (k IN (SELECT k FROM b WHERE k > 0)) => a1
            SELECT v FROM a WHERE k NOT IN (SELECT k FROM b WHERE FALSE) => a1 a2 a3
            SELECT v FROM a WHERE k NOT IN (SELECT k - 1 FROM b WHERE b.k > a.k) => a3
            SELECT v FROM a WHERE k + 1 IN (SELECT k FROM b LIMIT 1) => a1
            SELECT v FROM a WHERE v > 'a1' AND NOT EXISTS (SELECT * FROM b WHERE k = a.k LIMIT 1) => a3
            SELECT v FROM a WHERE EXISTS (SELECT 1 FROM b WHERE v = 'a1' AND k IN (SELECT k FROM a)) => a1
            """)
    void givesTheRowsThatSqlDefines(String sql, String rows) {
        assertThat(playground.run(sql)).containsExactlyInAnyOrder(rows.isEmpty() ? new String[0] : rows.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            SELECT a.vv FROM a => column 10: There is no column a.vv. Did you mean a.v?
            SELECT * FROM orders => There is no table orders. Define it with CREATE EXTERNAL TABLE, or with --table orders=PATH.
            SELECT * FROM sales.a => There is no database sales. No metastore is in use, so say CREATE DATABASE sales first.
            SELECT my_udf(k) FROM a => There is no function my_udf. SHOW FUNCTIONS lists
            SELECT k + 30 days FROM a => add_interval
            SELECT * FROM aa => column 15: There is no table aa. Did you mean a?
            SELECT k FROM a, b => The column k is ambiguous. Write a.k or b.k.
            SELECT b.w FROM a LEFT SEMI JOIN b ON a.k = b.k => No table or alias b is visible here.
            SELECT * FROM a JOIN a => Give one an alias.
            SELECT * FROM a JOIN b ON a.v = b.k => column 31: Cannot compare a.v (string) with b.k (bigint) safely
            SELECT * FROM a JOIN n ON v = d => SET hive.strict.checks.type.safety=false
            SELECT * FROM n WHERE l = named_struct('a', 1) => Cannot compare
            SELECT * FROM a WHERE k => A condition must be a boolean
            SELECT ngrams(k) FROM a => The aggregate function ngrams is not supported.
            SELECT row_number() FROM a => row_number needs a window.
            SELECT replicate_rows(k) FROM a => The table function replicate_rows is not supported.
            SELECT corr(k) FROM a => corr takes 2 arguments, not 1.
            SELECT v, sum(k) FROM a => column 8: a.v is neither in the GROUP BY nor within an aggregate function.
            SELECT k FROM a WHERE sum(k) > 1 => sum cannot be used here.
            SELECT sum(max(k)) FROM a => max cannot be used here.
            SELECT DISTINCT k FROM a ORDER BY v => only by what is selected
            SELECT k FROM a ORDER BY 2 => There is no column 2.
            SELECT k FROM a UNION SELECT 1, 2 => There is 1 column before this and 2 after.
            SELECT k FROM a UNION SELECT TRUE => cannot be both
            SELECT grouping(k) FROM a GROUP BY k => needs ROLLUP
            SELECT INTERVAL 1 MONTH => An interval of years or months is not supported here.
            SELECT rand(k) FROM a => must be a constant
            SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE w = max(v)) => max cannot be used here.
            SELECT (SELECT sum(max(v)) FROM b) FROM a => sum cannot be used here.
            SELECT k FROM a GROUP BY k HAVING EXISTS (SELECT 1 FROM b WHERE w < v) => a.v is neither in the GROUP BY
            SELECT 1 FROM a FULL JOIN b ON rand() < 0.5 AND v + w IN (SELECT d FROM n) => reads both sides of a FULL JOIN
            SELECT * FROM a WHERE k IN (SELECT * FROM b) => must select one column, not 2.
            SELECT /*+ SKEW(a(k, v) (1)) */ * FROM a => This key has 1 value for 2 columns.
            """)
    void explainsMistakes(String sql, String message) {
        assertThatThrownBy(() -> playground.bind(sql))
                .isInstanceOf(TenonException.class)
                .hasMessageContaining(message);
    }

    @Test
    void comparesAsDoublesWhenTypeSafetyIsOff() {
        var project = (Project) playground
                .set(Settings.TYPE_SAFETY.name(), "false")
                .bind("SELECT 1 FROM a JOIN b ON v = b.k")
                .root();
        assertThat(Expressions.toSql(((Join) project.input()).condition()))
                .isEqualTo("CAST(a.v AS double) = CAST(b.k AS double)");
    }

    @Test
    void namesTheResultAndKeepsColumnsThatArePassedOn() {
        Query query = playground.bind("SELECT k AS Key, k + 1, a.k FROM a");
        Column scanned = query.root().inputs().get(0).columns().get(0);
        assertThat(query.names()).containsExactly("key", "_c1", "k");
        assertThat(query.output()).startsWith(scanned).endsWith(scanned);
        assertThat(query.root().columns()).hasSize(2);
    }

    @Test
    void collectsHotKeysAndFetchesATableOnlyWhenItIsRead() {
        ScriptCatalog definitions = new ScriptCatalog();
        Namespace namespace = new Namespace(definitions);
        var skewed =
                (Statement.CreateTable) Playground.parse("CREATE TABLE t (k bigint, s string) SKEWED BY (k) ON (5)");
        definitions.register("T", skewed::table);
        definitions.register("unused", () -> {
            throw new AssertionError();
        });
        var fetch = (Statement.Fetch) Playground.parse("SELECT /*+ MAPJOIN(x), SKEW(x(k, s) ((-1, 2))) */ k FROM t x");
        Query query = Binder.bind(fetch.query(), namespace, Settings.DEFAULTS);
        List<Column> columns = query.root().inputs().get(0).columns();
        assertThat(query.hotKeys())
                .containsExactly(
                        new Query.NamedHotKeys(columns.subList(0, 1), List.of(List.of(new Literal(Type.BIGINT, 5L)))),
                        new Query.NamedHotKeys(
                                columns,
                                List.of(List.of(new Literal(Type.BIGINT, -1L), new Literal(Type.STRING, "2")))));
    }

    @Test
    void keepsDatabasesApart() {
        Namespace namespace = new Namespace(new ScriptCatalog());
        var create = (Statement.CreateTable) Playground.parse("CREATE TABLE t (k int)");
        namespace.define(create.name(), create.table());
        namespace.create((Statement.CreateDatabase) Playground.parse("CREATE DATABASE d"));
        namespace.use((Statement.Use) Playground.parse("USE d"));
        assertThatThrownBy(() -> namespace.table(create.name())).hasMessageContaining("Did you mean default.t?");
        namespace.define(create.name(), create.table());
        assertThat(namespace.defaultLocation(create.name(), "/w")).isEqualTo("/w/d.db/t");
        assertThatThrownBy(() -> namespace.makesNothing(create)).hasMessageContaining("exists already");
        namespace.catalogOf(create.name()).drop(namespace.qualified(create.name()), false);
        assertThat(namespace.list("d", false)).isEmpty();
        assertThat(namespace.list("default", false)).containsExactly("t");
    }
}
