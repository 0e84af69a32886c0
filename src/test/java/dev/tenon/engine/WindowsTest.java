package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How windows run, and the rules that the random queries do not reach. */
class WindowsTest {
    private static final int ROWS = 400_000;
    private static final int TASKS = 16;
    private static final int HOT_KEY = 7;
    private static final String RUNNING_SUM = "SELECT id, sum(id) OVER (PARTITION BY k ORDER BY id) FROM events";

    @TempDir
    static Path tables;

    private static List<Integer> keys;

    @BeforeAll
    static void write() {
        Random random = new Random(1);
        keys = IntStream.range(0, ROWS)
                .mapToObj(id -> id % 5 < 3 ? HOT_KEY : 100 + random.nextInt(5000))
                .toList();
        TestTables.writeKeys(tables.resolve("events"), keys, 1);
        TestTables.writeIntegers(tables.resolve("t"), "1:10,1:N,1:30,2:5,N:7");
    }

    private static Run checkRunningSum(String settings) {
        Map<Integer, Long> totals = new HashMap<>();
        long[] expected = IntStream.range(0, ROWS)
                .mapToLong(id -> totals.merge(keys.get(id), (long) id, Long::sum))
                .toArray();
        long[] actual = new long[ROWS];
        Run run = Run.with(tables)
                .set(settings)
                .forEachRow(row -> actual[Integer.parseInt(row.text(0))] += Long.parseLong(row.text(1)))
                .run(RUNNING_SUM);
        assertThat(run.figure("rows")).isEqualTo(ROWS);
        assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
        return run;
    }

    private static LongStream figures(JsonObject stage, String name) {
        return Run.objects(stage, "tasks").stream()
                .mapToLong(task -> task.get(name).getAsLong());
    }

    private static List<JsonObject> stages(Run run) {
        return Run.objects(run.statement(), "stages");
    }

    @Test
    void noTaskHasTwiceItsShareOfAHotKey() {
        Run run = checkRunningSum("mapreduce.job.reduces=" + TASKS + " hive.skewjoin.key=10000");

        assertThat(stages(run))
                .extracting(stage -> stage.get("title").getAsString())
                .containsExactly(
                        "scan events, shuffle", "read hot keys, shuffle", "read, sort, store for window 1", "window 1");
        for (JsonObject stage : stages(run).subList(1, 4)) {
            long share = figures(stage, "rowsIn").sum() / TASKS;
            assertThat(figures(stage, "rowsIn").max().orElseThrow())
                    .as(stage.get("title").getAsString())
                    .isLessThan(2 * share);
        }
        assertThat(figures(stages(run).get(3), "rowsOut").sum()).isEqualTo(ROWS);
        assertThat(run.statement().get("windows").toString())
                .isEqualTo(
                        "[{\"partitionBy\":[\"events.k\"],\"ranges\":16,\"hotKeys\":[{\"key\":[\"7\"],\"rows\":240000}]}]");
        assertThat(String.join("\n", run.messages()))
                .contains("cut into ranges for 16 tasks", "hot key 7: 240,000 rows");
    }

    @Test
    void theCopiesOfOneValueInExceptAllAreSpreadOverTasks() {
        String hot = "SELECT k FROM events WHERE k = " + HOT_KEY;
        Run run = Run.with(tables)
                .set("mapreduce.job.reduces=" + TASKS + " hive.skewjoin.key=10000")
                .run("SELECT count(*) FROM (" + hot + " EXCEPT ALL " + hot + " AND id < 1000) rest");

        assertThat(run.rows()).containsExactly("239400");
        assertThat(stages(run))
                .filteredOn(stage -> stage.get("title").getAsString().contains("window 1"))
                .isNotEmpty()
                .allSatisfy(stage ->
                        assertThat(figures(stage, "rowsIn").max().orElseThrow()).isLessThan(2L * 240_000 / TASKS));
    }

    @Test
    void aPartitionLargerThanMemorySpills() {
        Run run = checkRunningSum("mapreduce.job.reduces=1 tenon.hashtable.budget=256k tenon.report.redact.keys=true");

        assertThat(run.figure("localSpillBytes")).isPositive();
        assertThat(run.figure("peakHashTableMb")).isLessThanOrEqualTo(1);
        assertThat(run.statement().get("windows").toString()).contains("\"key\":[\"redacted 1\"]");
    }

    @Test
    void evenKeysAndLikeWindowsTakeOneShuffle() {
        Run run = Run.with(tables).set("mapreduce.job.reduces=" + TASKS).run("""
                SELECT max(a + b + c) FROM (
                  SELECT rank() OVER (PARTITION BY id % 1000 ORDER BY k) AS a, count(*) OVER (PARTITION BY id % 1000) AS b,
                    row_number() OVER (PARTITION BY id % 1000 ORDER BY k, id) AS c FROM events WHERE k = 7) x""");

        assertThat(run.rows()).containsExactly("801");
        assertThat(stages(run))
                .extracting(stage -> stage.get("title").getAsString())
                .containsExactly("scan events, shuffle", "window 1, shuffle", "group");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"row_number() OVER w = 1; 1", "rank() OVER w <= 3; 3", "dense_rank() OVER w < 3; 2"})
    void onlyLeadingRowsAreShuffled(String condition, int perKey) {
        Run run = Run.with(tables)
                .run("SELECT id FROM events WINDOW w AS (PARTITION BY id % 10 ORDER BY id DESC) QUALIFY " + condition);

        assertThat(run.sortedRows())
                .isEqualTo(IntStream.range(ROWS - 10 * perKey, ROWS)
                        .mapToObj(String::valueOf)
                        .toList());
        assertThat(figures(stages(run).get(0), "rowsOut")).containsExactly(10L * perKey);
    }

    /** These would take 10^10 steps if each row walked its frame. */
    @Test
    void wideFramesAreRight() {
        Run run = Run.with(tables).set("mapreduce.job.reduces=4").run("""
                SELECT count(*) FROM (
                  SELECT id, min(id) OVER (ORDER BY id ROWS 100000 PRECEDING) AS a, max(id) OVER (ORDER BY id RANGE BETWEEN 5 PRECEDING AND 150000 FOLLOWING) AS b,
                    lag(id, 250000, -1) OVER (ORDER BY id) AS c FROM events) x
                WHERE a = greatest(0, id - 100000) AND b = least(399999, id + 150000) AND c = greatest(-1, id - 250000)""");

        assertThat(run.rows()).containsExactly("400000");
    }

    @Test
    void aHotPartitionIsCollectedByManyTasks() {
        Map<Integer, Set<Integer>> sets = new HashMap<>();
        IntStream.range(0, ROWS)
                .forEach(id -> sets.computeIfAbsent(keys.get(id), key -> new HashSet<>())
                        .add(id % 11));

        Run run = Run.with(tables)
                .set("mapreduce.job.reduces=" + TASKS + " hive.skewjoin.key=10000")
                .run(
                        "SELECT sum(n), count(place) FROM (SELECT size(collect_set(id % 11) OVER w) n, rank() OVER (w ORDER BY id) place FROM events WINDOW w AS (PARTITION BY k)) x");

        assertThat(run.rows())
                .containsExactly(
                        keys.stream().mapToLong(key -> sets.get(key).size()).sum() + "\t" + ROWS);
        assertThat(run.statement().get("windows").toString()).contains("\"ranges\":16");
    }

    @Test
    void aFrameThatCollectsTooMuchNamesItsKey() {
        String sql =
                "SELECT size(collect_list(repeat('x', 100)) OVER (PARTITION BY k ORDER BY sign(id + 1))) FROM events";

        assertThatThrownBy(() -> Run.with(tables).run(sql))
                .hasMessageContaining("a frame of events.k = '7' collects over 16");
        assertThat(String.join("\n", Run.with(tables).run("EXPLAIN " + sql).rows()))
                .contains("each partition stays in one task", "collect_list");
    }

    @Test
    void tiesLoseAndDoubleNoRowWhenTasksRunAgain() {
        for (int seed = 0; seed < Soak.seeds(3, 30); seed++) {
            Run run = Run.with(tables)
                    .set("mapreduce.job.reduces=8 hive.skewjoin.key=100 tenon.batch.rows=64")
                    .simulate(seed, 0.1, new HashMap<>())
                    .run("""
                            SELECT count(*), count(DISTINCT id), count(DISTINCT n), max(n) FROM (
                              SELECT id, row_number() OVER (ORDER BY id % 2) AS n FROM events WHERE id < 3000) x""");
            assertThat(run.rows()).containsExactly("3000\t3000\t3000\t3000");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT v, row_number() OVER (ORDER BY v) AS r FROM t QUALIFY r = 2; 7 2
            SELECT v FROM t WHERE v < 20 ORDER BY row_number() OVER (ORDER BY v DESC) LIMIT 1; 10
            SELECT sum(v - lag(v)) OVER (ORDER BY v) FROM t WHERE v < 20; 2,5,\\N
            SELECT lag(v, 1, 1.5) OVER w, lag(v, 0) OVER w FROM t WHERE k = 2 WINDOW w AS (ORDER BY v); 1 5
            SELECT sum(v) OVER (w ORDER BY v DESC), sum(v) OVER x FROM t WHERE k = 1 AND v > 0 WINDOW w AS (PARTITION BY k), x AS w; 30 40,40 40
            SELECT rank() OVER (), cume_dist() OVER (PARTITION BY (k, 1)) FROM t WHERE k = 1; 1 1.0,1 1.0,1 1.0
            SELECT v FROM t QUALIFY count(*) OVER (PARTITION BY k) IN (SELECT k + 1 FROM t); 10,30,\\N
            SELECT count(DISTINCT k, v) OVER (ORDER BY v ROWS 1 PRECEDING), count(DISTINCT k, v) OVER () FROM t; 1 3,1 3,1 3,1 3,2 3
            SELECT rank() OVER (PARTITION BY map(1, k) ORDER BY array(v) DESC) FROM t WHERE v > 0; 1,1,1,2
            SELECT explode(collect_list(v) OVER (PARTITION BY k)) FROM t WHERE k = 2; 5
            SELECT count(*) OVER (ORDER BY CAST(k AS BIGINT) + 9223372036854775805 RANGE BETWEEN 1 FOLLOWING AND 9 FOLLOWING) FROM t WHERE k > 0; 0,1,1,1
            """)
    void answers(String sql, String rows) {
        assertThat(Run.with(tables).run(sql).sortedRows())
                .isEqualTo(List.of(rows.replace(' ', '\t').split(",")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT k FROM t WHERE rank() OVER (ORDER BY v) = 1; belongs in the select list, QUALIFY or ORDER BY
            SELECT sum(rank() OVER (ORDER BY v)) OVER () FROM t; outside aggregates and other window functions
            SELECT k, rank() OVER (ORDER BY k) AS r FROM t GROUP BY k HAVING r = 1; Use QUALIFY
            SELECT k, rank() OVER (ORDER BY v) FROM t GROUP BY k; v is neither in the GROUP BY
            SELECT rank() OVER wide FROM t WINDOW wider AS (ORDER BY v); There is no window wide
            SELECT rank() OVER a FROM t WINDOW a AS (b), b AS (a); defined in terms of itself
            SELECT sum(v) OVER (ORDER BY v ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM t; ends before it starts
            SELECT sum(v) OVER (ORDER BY k, v RANGE 1 PRECEDING) FROM t; exactly one sort key
            SELECT lag(v, -1) OVER (ORDER BY v) FROM t; a constant INT of at least 0
            SELECT ntile(0) OVER (ORDER BY v) FROM t; a constant integer above 0
            SELECT sum(v) IGNORE NULLS OVER () FROM t; takes neither IGNORE NULLS
            SELECT abs(v) OVER () FROM t; takes no OVER
            """)
    void explainsMistakes(String sql, String message) {
        assertThatThrownBy(() -> Run.with(tables).run(sql))
                .isInstanceOf(TenonException.class)
                .hasMessageContaining(message);
    }
}
