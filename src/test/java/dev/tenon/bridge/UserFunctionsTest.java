package dev.tenon.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserFunctionsTest {
    private static final String GENERIC = "org.apache.hadoop.hive.ql.udf.generic.";

    /** One of each type, as an expression of the column {@code id}. */
    static final List<String> ALL_TYPES = List.of(
            "id % 2 = 0",
            "CAST(id % 100 AS TINYINT)",
            "CAST(-id AS SMALLINT)",
            "CAST(id AS INT)",
            "id * 12345678901",
            "CAST(id / 3 AS FLOAT)",
            "id / 7",
            "CAST(id / 8 AS DECIMAL(9,2))",
            "CAST(id * 123456789.123456789 AS DECIMAL(38,10))",
            "concat('né', id)",
            "CAST(id AS VARCHAR(8))",
            "CAST(id AS CHAR(6))",
            "CAST(concat('b', id) AS BINARY)",
            "date_add(DATE '1969-12-20', CAST(id AS INT))",
            "CAST(concat('1969-12-31 23:59:5', id % 10, '.125') AS TIMESTAMP)",
            "array(id, NULL)",
            "map('k', array(concat('v', id)))",
            "named_struct('a', id, 'b', array(named_struct('c', CAST(id AS DECIMAL(20,1)))))");

    @TempDir
    static Path tables;

    @BeforeAll
    static void makeTable() {
        Run.withoutTables()
                .run("INSERT OVERWRITE DIRECTORY '" + tables.resolve("t") + "' STORED AS ORC"
                        + " SELECT CAST(id AS BIGINT) AS id, CAST(if(id % 3 = 0, id % 40, 1) AS BIGINT) AS k,"
                        + " if(id % 7 = 0, NULL, CAST(id % 50 AS BIGINT)) AS v, concat('name', id % 90) AS s"
                        + " FROM (SELECT posexplode(split(space(2999), ' ')) AS (id, blank)) n");
    }

    private static Run.Builder on(String version) {
        return Run.with(tables).set("tenon.hive.classpath=" + HiveJars.classPath(version));
    }

    private static String definitions() {
        return "ADD JAR " + HiveJars.mine() + ";"
                + Stream.of("Initials Inverse Fickle Sequence Rank Same Configured Below CountAtEnd Total".split(" "))
                        .map(name -> "CREATE TEMPORARY FUNCTION " + name + " AS 'example.Mine$" + name + "';")
                        .collect(Collectors.joining())
                + Stream.of("Average", "CollectSet", "Max", "Count")
                        .map(name ->
                                "CREATE TEMPORARY FUNCTION h" + name + " AS '" + GENERIC + "GenericUDAF" + name + "';")
                        .collect(Collectors.joining());
    }

    private static List<String> rows(String query) {
        return on("4.1").run(definitions() + query).sortedRows();
    }

    /** The oracle is the same query in Tenon's own functions. */
    private static void assertSame(Run.Builder with, String query, String oracle) {
        List<String> expected = Run.with(tables).run(oracle).sortedRows();
        assertThat(expected).isNotEmpty();
        assertThat(with.run(definitions() + query).sortedRows()).as(query).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "4.1"})
    void runsEachKindOfFunction(String version) {
        assertSame(
                on(version),
                "SELECT initials(if(v IS NULL, NULL, s)), initials(id, 3), initials('constant') FROM t",
                "SELECT if(v IS NULL, 'none', 'nam'), id * 3, 'con' FROM t");
        assertSame(
                on(version),
                "SELECT k, total(v), haverage(v), hmax(s), sort_array(hcollectset(s)) FROM t GROUP BY k",
                "SELECT k, sum(nvl(v, 1000)), avg(v), max(s), sort_array(collect_set(s)) FROM t GROUP BY k");
        assertSame(
                on(version),
                "SELECT id, n FROM t LATERAL VIEW OUTER below(v % 3) b WHERE id < 50",
                "SELECT id, n FROM t LEFT JOIN (SELECT explode(array(0, 1)) AS n) b ON n < v % 3 WHERE id < 50");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "4.1"})
    void passesEveryTypeBothWays(String version) {
        List<String> values = Stream.concat(
                        ALL_TYPES.stream(),
                        Stream.of(
                                "CAST(concat('2020-03-0', id % 9 + 1, ' 10:00:00') AS TIMESTAMP WITH LOCAL TIME ZONE)",
                                "CAST(concat('2020-03-0', id % 9 + 1) AS TIMESTAMP) - TIMESTAMP '2020-03-05 00:00:00.25'"))
                .map(value -> "if(v IS NULL, NULL, " + value + ")")
                .toList();
        String more = "create_union(CAST(id % 2 AS INT), id, s), NULL, array(1, 2)";
        assertSame(
                on(version).set("hive.local.time.zone=UTC"),
                "SELECT same(" + String.join("), same(", values)
                        + "), same(create_union(CAST(id % 2 AS INT), id, s)), same(NULL), same(array(1, 2)) FROM t WHERE id < 40",
                "SELECT " + String.join(", ", values) + ", " + more + " FROM t WHERE id < 40");
    }

    @Test
    void anAggregateSeesNullsAndDecidesWhatNoRowsGive() {
        assertThat(rows("SELECT total(v), hcount(v), hmax(s), size(hcollectset(s)) FROM t WHERE id < 0"))
                .containsExactly("0\t0\t\\N\t0");
        assertSame(
                on("4.1"),
                "SELECT k, total(DISTINCT v), haverage(v), count(DISTINCT s), total(id) FROM t GROUP BY k WITH ROLLUP",
                "SELECT k, sum(DISTINCT nvl(v, 1000)), avg(v), count(DISTINCT s), sum(id) FROM t GROUP BY k WITH ROLLUP");
        assertSame(
                on("4.1"),
                "SELECT id, (SELECT total(b.v) FROM t b WHERE b.k = a.id) FROM t a WHERE id < 60",
                "SELECT id, nvl((SELECT sum(nvl(b.v, 1000)) FROM t b WHERE b.k = a.id), 0) FROM t a WHERE id < 60");
    }

    @Test
    void aggregatesOverWindows() {
        for (String frame : List.of(
                "", "ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING", "ROWS BETWEEN 2 PRECEDING AND UNBOUNDED FOLLOWING")) {
            String window = " FROM t WHERE id < 600 WINDOW w AS (PARTITION BY k ORDER BY id " + frame + ")";
            assertSame(
                    on("4.1"),
                    "SELECT id, total(v) OVER w, hmax(s) OVER w, size(hcollectset(s) OVER w), total(DISTINCT v) OVER w"
                            + window,
                    "SELECT id, nvl(sum(nvl(v, 1000)) OVER w, 0), max(s) OVER w, count(DISTINCT s) OVER w,"
                            + " nvl(sum(DISTINCT nvl(v, 1000)) OVER w, 0)" + window);
        }
    }

    @Test
    void callsTravelToOtherProcessesAndAHotGroupTravelsAsOneState() {
        String from = " FROM t a JOIN t b ON a.id = b.id LATERAL VIEW ";
        assertSame(
                on("4.1").simulate(1, 0, new HashMap<>()),
                "SELECT initials(a.s), total(n)" + from + "below(2) x GROUP BY initials(a.s)",
                "SELECT 'nam', sum(n)" + from + "explode(array(0, 1)) x AS n");
        Run run = on("4.1").run(definitions() + "SELECT k, total(v) FROM t WHERE k = 1 GROUP BY k");
        assertThat(run.rows()).hasSize(1);
        assertThat(Run.objects(Run.objects(run.statement(), "stages").get(0), "tasks"))
                .singleElement()
                .satisfies(task -> assertThat(task.get("rowsOut").getAsLong()).isOne());
    }

    @Test
    void aFunctionWithAStateSeesEachRowOnce() {
        assertThat(rows("SELECT count(DISTINCT n), max(n) FROM (SELECT sequence() AS n FROM t) x"))
                .containsExactly("3000\t3000");
        assertThat(rows("SELECT count(*) FROM t WHERE sequence() BETWEEN 11 AND 20"))
                .containsExactly("10");
        assertThat(rows("SELECT n FROM (SELECT id, sequence() AS n FROM t) x WHERE id = 99"))
                .containsExactly("100");
        assertThat(
                        rows(
                                "SELECT n FROM (SELECT id, sequence() AS n FROM t) x JOIN (SELECT max(id) AS id FROM t WHERE id < 100) y ON x.id = y.id"))
                .containsExactly("100");
        assertThat(rows("SELECT trim(sequence(200000)) FROM t WHERE id < 150"))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 150).mapToObj(String::valueOf).toList());
        String sorted = " FROM (SELECT * FROM t DISTRIBUTE BY k SORT BY k, id) x";
        String oracle = "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY id) <= 2";
        assertSame(on("4.1"), "SELECT id FROM (SELECT id, rank(k) AS r" + sorted + ") y WHERE r <= 2", oracle);
        assertSame(on("4.1"), "SELECT id" + sorted + " WHERE rank(k) <= 2", oracle);
    }

    @Test
    void aFunctionThatThrowsIsNamedAndIsKeptFromTheRowsThatTheQuerySpares() {
        assertThatThrownBy(() -> rows("SELECT inverse(id) FROM t"))
                .hasMessageContaining(
                        "The function inverse (example.Mine$Inverse) failed: java.lang.ArithmeticException: / by zero, at example.Mine$Inverse.evaluate (line")
                .extracting(thrown -> ((TenonException) thrown).category())
                .isEqualTo(TenonException.Category.DATA);
        assertThatThrownBy(() -> rows("SELECT inverse(array(1))"))
                .hasMessageContaining("line 1")
                .hasMessageContaining("The function inverse cannot take (array<int>)");
        assertSame(
                on("4.1"),
                "SELECT if(id = 0, -1, fickle(id)), CASE WHEN id < 0 THEN inverse(0) WHEN id > 0 THEN fickle(id) END,"
                        + " id = 0 OR fickle(id) > 3 FROM t",
                "SELECT if(id = 0, -1, 100 DIV id), 100 DIV id, id = 0 OR 100 DIV id > 3 FROM t");
    }

    @Test
    void aTableFunctionMayHoldRowsBackOrMakeEndlessOnes() {
        assertThat(rows("SELECT countatend(id) FROM t")).containsExactly("3000");
        assertThat(rows("SELECT * FROM (SELECT countatend(id) FROM t) x WHERE n < 5"))
                .isEmpty();
        assertThat(rows("SELECT below(9000000000000) LIMIT 3")).containsExactly("0", "1", "2");
    }

    @Test
    void aFunctionIsConfiguredAndClosed(@TempDir Path folder) {
        Path file = folder.resolve("end");
        assertThat(rows("SET mine.file=" + file + "; SELECT DISTINCT configured(id) FROM t"))
                .containsExactly(file.toString());
        assertThat(file).hasContent("closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "4.1"})
    void takesFromHiveTheBuiltInsThatTenonLacks(String version) {
        assertThat(on(version)
                        .run("SELECT reflect2(s, 'toUpperCase') FROM t WHERE id = 5;"
                                + " SELECT ngrams(array(s), 1, 1)[0].estfrequency FROM t WHERE s = 'name5';"
                                + " SELECT replicate_rows(2L, 'x')")
                        .rows())
                .containsExactly("NAME5", "34.0", "2\tx", "2\tx");
        assertThatThrownBy(() -> on(version).run("SELECT uper('a')")).hasMessageContaining("There is no function uper");
        assertThatThrownBy(() -> on(version).run("SELECT current_groups()")).hasMessageContaining("is not supported");
    }

    @Test
    void keepsFunctionsAndResourcesAsHiveDoes() {
        assertThat(on("4.1")
                        .run("CREATE DATABASE d; CREATE FUNCTION d.f AS 'example.Mine$Initials' USING JAR '"
                                + HiveJars.mine()
                                + "'; SELECT d.f('abcd'), `d.f`('x'); USE d; CREATE VIEW v AS SELECT f('wxyz'); USE default;"
                                + " SELECT * FROM d.v; USE d; SHOW FUNCTIONS 'd.*';"
                                + " DESCRIBE FUNCTION d.f; RESET; LIST JARS; DELETE JAR; LIST JAR; RELOAD FUNCTION;"
                                + " DROP FUNCTION f; DROP FUNCTION IF EXISTS f; SHOW FUNCTIONS 'd.*'")
                        .rows())
                .containsExactly("abc\tx", "wxy", "d.f", "d.f(s): its first three bytes", "file:" + HiveJars.mine());
        assertThat(on("4.1")
                        .run(
                                "ADD JAR " + HiveJars.mine()
                                        + "; CREATE TEMPORARY FUNCTION `if` AS 'example.Mine$Initials';"
                                        + " SELECT if(s) FROM t WHERE id = 1; DROP TEMPORARY FUNCTION `if`; SELECT if(true, false, true)")
                        .rows())
                .containsExactly("nam", "false");
    }

    @Test
    void aJarThatIsMissingMattersOnlyWhenAClassIs() {
        String script = "ADD JAR /no/such.jar; CREATE TEMPORARY FUNCTION f AS 'example.Absent'; SELECT ";
        assertThat(Run.withoutTables().run(script + "upper('a')").rows()).containsExactly("A");
        assertThatThrownBy(() -> on("4.1").run(script + "f(1)"))
                .hasMessageContaining("there is no class example.Absent")
                .hasMessageContaining("a jar that is missing: file:/no/such.jar");
        assertThatThrownBy(() -> Run.withoutTables()
                        .set("tenon.hive.classpath=/no/hive/*")
                        .run(script + "f(1)"))
                .hasMessageContaining(
                        "The function f needs Hive's jars, but hive-exec is not in /no/hive/*. Set tenon.hive.classpath");
        assertThatThrownBy(() -> on("4.1").run("CREATE TEMPORARY FUNCTION f AS 'java.lang.String'; SELECT f(1)"))
                .hasMessageContaining("java.lang.String is no function");
    }
}
