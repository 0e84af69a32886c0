package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that go by estimates, on tables large enough for them: each changes the plan where it should, and never DuckDB's rows. */
class RewritesTest {
    private static final List<String> WAYS = List.of(
            "tenon.planner.rules=false",
            "tenon.join.strategy=shuffle hive.skewjoin.key=50 mapreduce.job.reduces=3",
            "tenon.hashtable.budget=64k tenon.batch.rows=100 mapreduce.input.fileinputformat.split.maxsize=1");

    private static final String GROUPED_EARLY = """
            SELECT name, count(*), count(qty), sum(qty), sum(price), min(price), max(day), sum(weight) FROM sale s JOIN item i ON s.item = i.id GROUP BY name
            SELECT name, count(*), sum(qty) FROM sale s LEFT JOIN item i ON s.item = i.id GROUP BY name
            SELECT name, count(*), sum(qty) FROM item i RIGHT JOIN sale s ON s.item = i.id AND s.shop < i.kind GROUP BY name
            SELECT name, shop + kind, sum(coalesce(qty, 100)) FROM sale s JOIN item i ON s.item = i.id WHERE shop <> kind GROUP BY name, shop + kind
            SELECT n, sum(q) FROM (SELECT upper(name) n, qty * 2 q FROM sale s JOIN item i ON s.item = i.id) t GROUP BY n
            SELECT name, count(*), sum(qty) FROM sale s JOIN item i ON s.item = i.id WHERE qty % 100 > 50 OR day % 100 > 50 OR shop % 100 > 50 GROUP BY ROLLUP (name)
            SELECT name, kind, count(*), sum(price) FROM sale s JOIN item i ON s.item = i.id GROUP BY CUBE (name, kind)
            SELECT shop, day, count(*), sum(qty) FROM sale GROUP BY ROLLUP (shop, day)
            SELECT shop, count(DISTINCT day), count(DISTINCT qty), sum(price), count(*) FROM sale GROUP BY shop
            SELECT name, count(DISTINCT shop), sum(qty) FROM sale s JOIN item i ON s.item = i.id GROUP BY name
            SELECT kind, sum(CASE WHEN name = 'n1' THEN price END), sum(if(name = 'n2', price, NULL)), count(if(name > 'n3', qty, NULL)), min(if(shop = kind, day, NULL)), sum(price) FROM sale s LEFT JOIN item i ON s.item = i.id GROUP BY kind
            SELECT DISTINCT name FROM sale s JOIN item i ON s.item = i.id
            SELECT name, sum(q) FROM (SELECT item, qty q FROM sale UNION ALL SELECT item, -amount FROM refund) u JOIN item i ON u.item = i.id GROUP BY name
            SELECT item, shop FROM sale INTERSECT SELECT item, day FROM sale
            SELECT item, day FROM sale EXCEPT SELECT item, shop FROM sale
            SELECT count(*) FROM refund r WHERE EXISTS (SELECT 1 FROM sale s WHERE s.item = r.item AND s.shop > r.amount)
            """;

    private static final String GROUPED_LATE = """
            SELECT name, count(*), sum(coalesce(qty, 100)) FROM item i LEFT JOIN sale s ON s.item = i.id GROUP BY name
            SELECT name, count(*) FROM item i FULL JOIN sale s ON s.item = i.id GROUP BY name
            SELECT name, sum(qty * kind) FROM sale s JOIN item i ON s.item = i.id GROUP BY name
            SELECT kind, sum(if(name = 'n2', qty, 1)) FROM sale s JOIN item i ON s.item = i.id GROUP BY kind
            SELECT name, sum(qty) FROM sale s JOIN item i ON s.id = i.id GROUP BY name
            SELECT name, count(*) FROM sale s JOIN item i ON s.item = i.id GROUP BY name, weight
            """;

    @TempDir
    static Path tables;

    private static DuckDb duckDb;

    /** Some keys are NULL, one item has no quantities, one is missing, and some are there twice. */
    @BeforeAll
    static void writeTables() throws SQLException {
        duckDb = new DuckDb();
        write(
                "sale",
                List.of(
                        new Field("id", Type.INT),
                        new Field("item", Type.INT),
                        new Field("shop", Type.INT),
                        new Field("day", Type.INT),
                        new Field("qty", Type.INT),
                        new Field("price", Type.decimal(7, 2)),
                        new Field("weight", Type.DOUBLE)),
                12_000,
                "n, nullif(n % 41, 40), nullif(n % 5, 4), n // 1000, CASE WHEN n % 41 <> 3 THEN nullif(n % 7, 6) END, n % 1000 / 4, n % 3 / 2");
        write(
                "item",
                List.of(new Field("id", Type.INT), new Field("name", Type.STRING), new Field("kind", Type.INT)),
                50,
                "nullif(n % 44, 7), nullif('n' || n % 9, 'n8'), n % 4");
        write(
                "refund",
                List.of(new Field("sale", Type.INT), new Field("item", Type.INT), new Field("amount", Type.INT)),
                600,
                "nullif(n % 500 * 20, 40), n % 45, nullif(n % 6, 5)");
    }

    private static void write(String table, List<Field> fields, int count, String values) throws SQLException {
        duckDb.run(fields.stream()
                .map(field -> field.name() + " " + field.type())
                .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
        duckDb.run("INSERT INTO " + table + " SELECT " + values + " FROM range(" + count + ") numbers (n)");
        List<List<Object>> rows = new ArrayList<>();
        for (String row : duckDb.run("SELECT * FROM " + table)) {
            String[] texts = row.split("\t", -1);
            rows.add(IntStream.range(0, texts.length)
                    .mapToObj(index -> parse(texts[index], fields.get(index).type()))
                    .toList());
        }
        TestTables.write(tables.resolve(table), fields, rows, 2);
    }

    private static Object parse(String text, Type type) {
        return text.equals("\\N") ? null : ((Literal) Coercions.cast(new Literal(Type.STRING, text), type)).value();
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    private static String plan(String settings, String sql) {
        return String.join(
                "\n", Run.with(tables).set(settings).run("EXPLAIN " + sql).rows());
    }

    private static Run checked(String sql) throws SQLException {
        List<String> expected = duckDb.run(sql).stream().sorted().toList();
        for (String way : WAYS) {
            if (Soak.takes(sql.length() + WAYS.indexOf(way), WAYS.size())) {
                assertThat(Run.with(tables).set(way).run(sql).sortedRows())
                        .as(way)
                        .isEqualTo(expected);
            }
        }
        Run run = Run.with(tables).run(sql);
        assertThat(run.sortedRows()).isEqualTo(expected);
        return run;
    }

    private static long count(String plan, String pattern) {
        return Pattern.compile(pattern).matcher(plan).results().count();
    }

    static Stream<String> groupedEarly() {
        return GROUPED_EARLY.lines();
    }

    static Stream<String> groupedLate() {
        return GROUPED_LATE.lines();
    }

    @ParameterizedTest
    @MethodSource
    void groupedEarly(String sql) throws SQLException {
        checked(sql);
        assertThat(combinations("", sql)).isGreaterThan(combinations("tenon.planner.rules=false", sql));
    }

    @ParameterizedTest
    @MethodSource
    void groupedLate(String sql) throws SQLException {
        checked(sql);
        assertThat(combinations("", sql)).isEqualTo(1);
    }

    private static long combinations(String settings, String sql) {
        return count(plan(settings, sql), "\n +(combine|keep distinct rows) ");
    }

    @Test
    void aSumThatOverflowsOnlyInItsEarlyGroupsIsRight() {
        String most = "99999999999999999999999999999999999999BD";
        // Items 10 and 19 share a name, and have 293 sales each.
        String sql = "SELECT name, sum(CASE s.item WHEN 10 THEN -" + most + " WHEN 19 THEN " + most + " WHEN 11 THEN "
                + most + " ELSE 0 END) FROM sale s JOIN item i ON s.item = i.id GROUP BY name";
        assertThat(combinations("", sql)).isEqualTo(2);
        assertThat(Run.with(tables).run(sql).rows()).contains("n1\t0", "n2\t\\N", "n3\t0");
    }

    @Test
    void whatCanFailOrVaryIsNotComputedBeforeTheJoin() {
        String joined = " FROM sale s JOIN item i ON s.item = i.id GROUP BY name";
        String failing = "SELECT name, count(assert_true(s.item <> 7))" + joined;
        assertThat(Run.with(tables).run(failing).rows()).hasSize(9);
        assertThat(combinations("", failing)).isEqualTo(1);
        assertThat(combinations("", "SELECT name, sum(rand())" + joined)).isEqualTo(1);
        assertThat(combinations("", "SELECT name, count(uuid())" + joined)).isEqualTo(1);
        assertThat(combinations("", "SELECT name, collect_list(qty)" + joined)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (SELECT count(*) FROM sale WHERE shop = 1), (SELECT sum(qty) FROM sale WHERE shop = 1), (SELECT count(*) FROM sale WHERE shop = 2)",
                "SELECT (SELECT count(*) FROM sale WHERE shop = 9), (SELECT sum(qty) FROM sale WHERE shop = 9), (SELECT min(qty) FROM sale)",
                "SELECT shop, sum(qty), sum(qty) FROM sale GROUP BY shop UNION ALL SELECT shop, max(day), sum(qty) FROM sale GROUP BY shop UNION ALL SELECT day, max(day), 0 FROM sale GROUP BY day",
                "SELECT item FROM sale GROUP BY item HAVING sum(qty) > 620 UNION ALL SELECT item FROM sale GROUP BY item HAVING sum(qty) > 620 UNION ALL SELECT shop FROM sale GROUP BY shop"
            })
    void theSameGroupsAreMadeOnce(String sql) throws SQLException {
        checked(sql);
        assertThat(count(plan("", sql), "\n +scan sale")).isEqualTo(2);
        assertThat(count(plan(WAYS.get(0), sql), "\n +scan sale")).isEqualTo(3);
    }

    @Test
    void groupsOfRandomRowsAreMadeInEachPlace() {
        String one = "SELECT count(*) FROM sale WHERE rand() < 0.5";
        assertThat(count(plan("", one + " UNION ALL " + one), "\n +scan sale")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"tag = 's', 0", "tag = 'x', 0", "tag IN ('s'; 't'), 0", "tag <> 's', 1"})
    void aBranchWithoutRowsIsDropped(String condition, int scansOfRefunds) throws SQLException {
        String sql = "SELECT * FROM (SELECT 's' tag, shop, count(*) FROM sale GROUP BY shop"
                + " UNION ALL SELECT 'r', kind, count(*) FROM refund r LEFT JOIN item i ON r.item = i.id GROUP BY kind"
                + " UNION ALL SELECT 't', NULL, count(*) FROM item WHERE 1 = 0) u WHERE " + condition.replace(';', ',');
        checked(sql);
        assertThat(count(plan("", sql), "\n +scan refund")).isEqualTo(scansOfRefunds);
        assertThat(plan(WAYS.get(0), sql)).contains("scan refund");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "AND r.sale IS NULL",
                "AND coalesce(r.amount, 0) < s.qty",
                "AND coalesce(r.amount, 1) = i.kind",
                "AND NOT EXISTS (SELECT 1 FROM item o WHERE o.id = r.amount + 4)"
            })
    void aJoinThatFiltersComesBeforeALeftJoin(String condition) throws SQLException {
        String sql =
                "SELECT s.id, r.amount FROM sale s LEFT JOIN refund r ON r.sale = s.id JOIN item i ON s.item = i.id"
                        + " WHERE i.name = 'n1' " + condition;
        checked(sql);
        assertThat(plan("", sql)).containsPattern("join 1: \\w+ inner");
        assertThat(plan(WAYS.get(0), sql)).containsPattern("join 1: \\w+ left");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT DISTINCT kind FROM item WHERE id = 9", "SELECT kind FROM item WHERE id = 99"})
    void theValueOfASubqueryFiltersATableBeforeItsJoins(String subquery) throws SQLException {
        String sql = "SELECT s.id FROM sale s JOIN item i ON s.item = i.id WHERE i.id = (" + subquery + ")";
        checked(sql);
        assertThat(plan("", sql)).containsPattern("join 1: nested-loop [^\n]* on i.id = ");
    }

    @Test
    void aSubqueryOfSeveralRowsFailsThoughNoRowEqualsThem() {
        assertThatThrownBy(
                        () -> Run.with(tables)
                                .run(
                                        "SELECT s.id FROM sale s JOIN item i ON s.item = i.id WHERE i.id = (SELECT kind + 100 FROM item)"))
                .hasMessageContaining("it has several rows");
    }

    @Test
    void theKeysOfAJoinFilterEachBranchOfAUnion() throws SQLException {
        String sql = "SELECT q FROM (SELECT id k, qty q FROM sale UNION ALL SELECT sale, amount FROM refund"
                + " UNION ALL SELECT id + 1, kind FROM item) u JOIN item i ON u.k = i.id WHERE i.kind = 0";
        assertThat(checked(sql).figure("rowsScanned"))
                .isLessThan(Run.with(tables)
                                .set(Settings.RUNTIME_FILTERS.name() + "=false")
                                .run(sql)
                                .figure("rowsScanned")
                        - 5_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1, 3, 64, 65",
                "-1, 0, 11999",
                "5, 3000000",
                "2, NULL",
                "-9223372036854775807, 9223372036854775807, 4"
            })
    void aListOfIntegersIsTestedWhateverItsRange(String list) throws SQLException {
        checked("SELECT sum(id), count(*), CAST(nullif(id, 8) AS BIGINT) IN (" + list + ") FROM sale GROUP BY 3");
        checked("SELECT id FROM sale WHERE CAST(nullif(id, 3) AS BIGINT) IN (" + list + ")");
    }
}
