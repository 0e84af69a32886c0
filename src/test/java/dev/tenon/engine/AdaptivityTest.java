package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.vector.Hashing;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the planner and the coordinator decide, and how measurements change their minds. */
class AdaptivityTest {
    private static final String SHUFFLED = "tenon.join.strategy=shuffle mapred.max.split.size=1 ";
    private static final String JOIN = "SELECT a.id, b.id FROM a JOIN b ON a.k = b.k";

    @TempDir
    Path folder;

    private Run.Builder tables(List<Integer> a, List<Integer> b) {
        TestTables.writeKeys(folder.resolve("a"), a, 8);
        TestTables.writeKeys(folder.resolve("b"), b, 8);
        return Run.with(folder);
    }

    private static List<String> pairs(int rows) {
        return IntStream.range(0, rows).mapToObj(id -> id + "\t" + id).sorted().toList();
    }

    @Test
    void severalSmallTablesAreJoinedInOnePass() {
        Run run = tables(SkewShape.unique(5000), SkewShape.unique(100))
                .run("SELECT a.id, c.id FROM a JOIN b ON a.k = b.k JOIN b c ON a.id = c.k");
        assertThat(run.sortedRows()).isEqualTo(pairs(100));
        assertThat(run.strategies()).containsExactly("broadcast", "broadcast");
        assertThat(run.figure("shuffleBytes")).isZero();
        assertThat(run.figure("rowsScanned")).isBetween(300L, 5200L);
    }

    @Test
    void aSideThatProvesSmallIsBroadcastAndTheOtherIsNotShuffled() {
        Run.Builder tenon =
                tables(SkewShape.unique(20_000), SkewShape.unique(30_000)).set("tenon.hashtable.budget=100000");
        Run whole = tenon.run(JOIN);
        Run filtered = tenon.run(JOIN + " WHERE b.id < 10");
        assertThat(whole.strategies()).containsExactly("shuffle");
        assertThat(filtered.strategies()).containsExactly("broadcast");
        assertThat(filtered.reason(0)).startsWith("b turned out to need");
        assertThat(filtered.sortedRows()).isEqualTo(pairs(10));
        assertThat(filtered.figure("shuffleBytes")).isLessThan(whole.figure("shuffleBytes") / 100);
    }

    @Test
    void aBroadcastThatProvesTooLargeBecomesAShuffle() {
        // The self-join is estimated at 200 rows and has 40,000.
        Run run = tables(SkewShape.unique(50_000), Collections.nCopies(200, 1))
                .set("tenon.hashtable.budget=200000")
                .run(
                        "SELECT a.id, j.n FROM a JOIN (SELECT x.id * 200 + y.id AS n FROM b x JOIN b y ON x.k = y.k) j ON a.k = j.n");
        assertThat(run.strategies()).containsExactly("broadcast", "shuffle");
        assertThat(run.reason(1)).contains("turned out to need", "more than");
        assertThat(run.sortedRows()).isEqualTo(pairs(40_000));
    }

    @Test
    void aForcedBroadcastThatCannotFitSaysWhy() {
        Run.Builder tenon = tables(SkewShape.unique(2000), SkewShape.unique(1000))
                .set("tenon.join.strategy=broadcast tenon.hashtable.budget=1000");
        assertThatThrownBy(() -> tenon.run(JOIN))
                .hasMessageContainingAll("cannot be broadcast", "b needs about", "tenon.container.memory");
    }

    @Test
    void theNumberOfJoinTasksFollowsMeasuredSizes() {
        Run.Builder tenon = tables(SkewShape.unique(20_000), SkewShape.unique(20_000))
                .set(SHUFFLED + "tenon.container.vcores=2 hive.exec.reducers.bytes.per.reducer=64000");
        assertThat(tenon.run(JOIN).tasks(0, "join")).hasSize(10);
        Run filtered = tenon.run(JOIN + " WHERE a.id < 500 AND b.id < 500");
        assertThat(filtered.tasks(0, "join")).hasSize(1);
        assertThat(filtered.sortedRows()).isEqualTo(pairs(500));
    }

    @Test
    void anExplodingBroadcastIsSpreadOverTasks() {
        // Few rows on one side, and on the other long runs of duplicates that would fit a hash table well.
        SkewedTables tables = new SkewedTables(
                folder,
                SkewShape.KeyColumns.INTEGER,
                new SkewShape.Keys(SkewShape.generate(1200, row -> row % 2), SkewShape.generate(1000, row -> row % 2)));
        Run run = tables.check(
                tables.tenon().set("tenon.container.vcores=8 hive.skewjoin.mapjoin.min.split=100000"),
                Oracle.Kind.INNER,
                false);
        assertThat(run.reason(0)).contains("each row that meets it could become");
        assertThat(run.tasks(0, "follow-up"))
                .hasSizeGreaterThanOrEqualTo(8)
                .allSatisfy(task -> assertThat(task.get("rowsOut").getAsLong()).isLessThan(600_000 / 6));
    }

    @Test
    void aLargeNestedLoopRunsInTilesOverAllSlots() {
        Run run = tables(SkewShape.unique(600), SkewShape.unique(600))
                .set("tenon.container.vcores=8 hive.skewjoin.mapjoin.min.split=100000")
                .run("SELECT a.id, b.id FROM a FULL JOIN b ON a.k - b.k = 0 AND a.k + b.k > 0");
        assertThat(run.strategies()).containsExactly("nested-loop");
        assertThat(run.tasks(0, "follow-up")).hasSizeGreaterThanOrEqualTo(8);
        assertThat(run.rows())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(pairs(600).stream().skip(1), Stream.of("0\t\\N", "\\N\t0"))
                                .toList());
    }

    @Test
    void evenDataIsLeftAlone() {
        List<List<Integer>> shapes = List.of(
                SkewShape.generate(120_000, row -> row / 400),
                SkewShape.generate(120_000, row -> row % 3000),
                SkewShape.generate(120_000, row -> Hashing.slot(Hashing.mix(row), 3000)));
        for (List<Integer> keys : shapes) {
            // Each file's part of this line is 125 rows, which every key of the sorted table passes.
            Run run = tables(keys, SkewShape.unique(3000))
                    .set(SHUFFLED + "hive.skewjoin.key=1000")
                    .run("SELECT a.id FROM a JOIN b ON a.k = b.k");
            assertThat(run.figure("rows")).isEqualTo(120_000);
            assertThat(run.figure("skewSpillBytes")).isZero();
            assertThat(run.tasks(0, "follow-up")).isEmpty();
        }
    }

    @Test
    void evenDuplicatesOnBothSidesAreLeftAlone() {
        List<Integer> keys = SkewShape.generate(30_000, row -> row % 2000);
        Run run = tables(keys, keys)
                .set(SHUFFLED + "hive.skewjoin.key=200")
                .forEachRow(row -> {})
                .run(JOIN);
        assertThat(run.figure("rows")).isEqualTo(2000 * 15 * 15);
        assertThat(run.figure("skewSpillBytes")).isZero();
    }

    @Test
    void fewOfAHotKeysRowsPassThroughTheShuffle() {
        List<Integer> keys = SkewShape.hot(200_000, 0.5);
        Run run = tables(keys, SkewShape.unique(50_000))
                .set(SHUFFLED + "hive.skewjoin.key=3000 tenon.batch.rows=64")
                .forEachRow(row -> {})
                .run(JOIN);
        long hotRows = Collections.frequency(keys, SkewShape.HOT);
        assertThat(run.hotKeys(0)).containsExactly("[\"7\"] " + hotRows + " 1");
        assertThat(shuffledRows(run)).isBetween(1L, hotRows / 20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ SKEW(a(k) (7, 8)) */ a.id, b.id FROM a JOIN b ON a.k = b.k",
                "SELECT /*+ SKEW(b(k) (7)) */ a.id, b.id FROM a JOIN b ON a.k = CAST(b.k AS DECIMAL(20,2))",
                "SELECT a.id, b.id FROM declared a JOIN b ON a.k = b.k"
            })
    void aNamedKeyNeverEntersTheShuffle(String query) {
        String declare = "CREATE EXTERNAL TABLE declared (id INT, k INT) SKEWED BY (k) ON (7) STORED AS ORC LOCATION '"
                + folder.resolve("a") + "';";
        Run run = tables(Collections.nCopies(4000, 7), SkewShape.unique(100))
                .set(SHUFFLED + "hive.skewjoin.key=3000")
                .run(declare + query);
        assertThat(run.sortedRows())
                .isEqualTo(IntStream.range(0, 4000)
                        .mapToObj(id -> id + "\t7")
                        .sorted()
                        .toList());
        assertThat(run.hotKeys(0)).hasSize(1);
        assertThat(shuffledRows(run)).isZero();
    }

    private static long shuffledRows(Run run) {
        return Run.objects(run.joins().get(0), "hotKeys")
                .get(0)
                .get("shuffledRows")
                .getAsLong();
    }

    @Test
    void aLimitEndsEvenAHugeJoinAtOnce() {
        Run.Builder tenon = tables(SkewShape.unique(100_000), SkewShape.unique(100_000));
        assertThat(tenon.run("SELECT a.id, b.id FROM a CROSS JOIN b LIMIT 5").rows())
                .hasSize(5)
                .doesNotHaveDuplicates();
        assertThat(tenon.run("SELECT * FROM (SELECT * FROM a LIMIT 3) x JOIN b ON x.k = b.k")
                        .rows())
                .hasSize(3);
        assertThat(tenon.run("SELECT * FROM a LIMIT 0").rows()).isEmpty();
    }

    @Test
    void explainShowsPrunedColumnsPushedFiltersAndReasons() {
        List<String> plan = tables(SkewShape.unique(300), SkewShape.unique(100))
                .set("tenon.join.strategy=shuffle")
                .run("EXPLAIN SELECT a.k FROM a LEFT JOIN b ON a.k = b.k AND b.id > 5 WHERE a.k < 50")
                .rows();
        assertThat(plan.subList(1, plan.size()))
                .containsExactly(
                        "Stage 1 (estimate: 300 rows, 2 KB)",
                        "  scan a (k): 300 rows in 1 split",
                        "  filter a.k < 50",
                        "  shuffle into 32 partitions for join 1; a key is hot above 100,000 rows or 6 MB",
                        "Stage 2 (estimate: 100 rows, 800 B)",
                        "  scan b (id, k): 100 rows in 1 split",
                        "  filter b.id > 5 AND b.k < 50",
                        "  shuffle into 32 partitions for join 1; a key is hot above 100,000 rows or 6 MB",
                        "Stage 3, after 1, 2 (estimate: 300 rows, 2 KB)",
                        "  join 1: shuffle left join on a.k = b.k",
                        "    because tenon.join.strategy is shuffle",
                        "  return the rows");
    }
}
