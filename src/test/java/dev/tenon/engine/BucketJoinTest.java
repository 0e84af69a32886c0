package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Layouts that have fooled other engines, and what layouts save. */
class BucketJoinTest {
    private static final List<Field> KEY = List.of(new Field("k", Type.INT));
    private static final String JOIN = "SELECT a.k, b.k FROM a JOIN b ON a.k = b.k";

    @TempDir
    Path folder;

    /** {@code files} is such as {@code "000000_0=1,N 000001_0=5"}. */
    private String table(String name, int buckets, int version, String files) {
        Map<String, List<List<?>>> contents = new TreeMap<>();
        for (String file : files.split(" ", -1)) {
            contents.put(
                    file.substring(0, file.indexOf('=')),
                    Arrays.stream(file.substring(file.indexOf('=') + 1).split(",", -1))
                            .<List<?>>map(key -> Collections.singletonList(key.equals("N") ? null : Long.valueOf(key)))
                            .toList());
        }
        TestTables.writeFiles(folder.resolve(name), KEY, contents);
        return "CREATE EXTERNAL TABLE " + name + " (k INT) CLUSTERED BY (k) SORTED BY (k) INTO " + buckets
                + " BUCKETS STORED AS ORC LOCATION '" + folder.resolve(name) + "' TBLPROPERTIES ('bucketing_version'='"
                + version + "');";
    }

    private static Run run(String script) {
        return Run.withoutTables().set("hive.auto.convert.join=false").run(script);
    }

    private static List<String> matched(int... keys) {
        return Arrays.stream(keys).mapToObj(key -> key + "\t" + key).toList();
    }

    @Test
    void twoVersionsOfHivesHashDoNotPair() {
        Run run = run(table("a", 4, 1, "000001_0=1 000002_0=2 000003_0=3 000000_0=4")
                + table("b", 4, 2, "000001_0=1,4 000000_0=2 000002_0=3")
                + JOIN);
        assertThat(run.sortedRows()).isEqualTo(matched(1, 2, 3, 4));
        assertThat(run.reason(0)).contains("different hashes", "only b is shuffled");
    }

    @Test
    void theBranchesOfAUnionKeepTheirOwnBucketJoins() {
        String tables = table("a", 4, 1, "000001_0=1 000002_0=2 000003_0=3 000000_0=4")
                + table("b", 4, 2, "000001_0=1,4 000000_0=2 000002_0=3")
                + table("c", 4, 1, "000001_0=1,5 000002_0=2");
        Run run = run(
                tables
                        + "SELECT a.k FROM a JOIN b ON a.k = b.k UNION ALL SELECT c.k FROM a JOIN c ON a.k = c.k UNION ALL SELECT c.k FROM c LEFT ANTI JOIN b ON c.k = b.k");
        assertThat(run.sortedRows()).containsExactly("1", "1", "2", "2", "3", "4", "5");
        assertThat(run.reason(0)).contains("is shuffled, into the buckets of");
        assertThat(run.strategies().get(1)).isEqualTo("sort-merge-bucket");
        assertThat(run.reason(2)).contains("is shuffled, into the buckets of");
    }

    @Test
    void aLimitAboveAUnionWaitsForNoUncheckedLayout() {
        String tables = table("a", 4, 1, "000000_0=0,1,2,3,4") + table("b", 4, 1, "000001_0=1 000002_0=2 000003_0=3");
        assertThat(run(tables
                                + "SELECT * FROM (SELECT b.k FROM b LEFT ANTI JOIN a ON a.k = b.k UNION ALL SELECT k FROM b WHERE k > 9) u LIMIT 1")
                        .rows())
                .isEmpty();
    }

    @Test
    void bucketColumnsInAnotherOrderDoNotPair() {
        String definitions = "";
        for (String table : List.of("a", "b")) {
            List<Field> fields = List.of(new Field("x", Type.INT), new Field("y", Type.INT));
            // Version 1 hashes (1, 2) to 33 and (2, 1) to 63.
            List<List<?>> first = List.of(List.of(1L, 2L));
            List<List<?>> second = List.of(List.of(2L, 1L));
            TestTables.writeFiles(
                    folder.resolve(table),
                    fields,
                    Map.of(
                            "000001_0",
                            table.equals("a") ? first : second,
                            "000003_0",
                            table.equals("a") ? second : first));
            definitions += "CREATE EXTERNAL TABLE " + table + " (x INT, y INT) CLUSTERED BY ("
                    + (table.equals("a") ? "x, y" : "y, x") + ") INTO 4 BUCKETS STORED AS ORC LOCATION '"
                    + folder.resolve(table) + "' TBLPROPERTIES ('bucketing_version'='1');";
        }
        Run straight = run(definitions + "SELECT a.x FROM a JOIN b ON a.x = b.x AND a.y = b.y");
        assertThat(straight.sortedRows()).containsExactly("1", "2");
        assertThat(straight.strategies()).containsExactly("shuffle");
        Run crossed = run(definitions + "SELECT a.x FROM a JOIN b ON a.x = b.y AND a.y = b.x");
        assertThat(crossed.sortedRows()).containsExactly("1", "2");
        assertThat(crossed.strategies()).containsExactly("bucket-map");
    }

    @Test
    void rowsInTheWrongBucketAreFoundAndTheFileIsNamed() {
        String tables = table("a", 4, 1, "000000_0=0,1,2,3,4") + table("b", 4, 1, "000001_0=1 000002_0=2 000003_0=3");
        Run run = run(tables + JOIN);
        assertThat(run.sortedRows()).isEqualTo(matched(1, 2, 3));
        assertThat(run.strategies()).containsExactly("shuffle");
        assertThat(run.messages().get(0))
                .contains("a is not laid out as declared", folder.resolve("a/000000_0") + " holds a row of bucket 1");
        assertThat(run(tables + "SELECT b.k FROM b LEFT ANTI JOIN a ON a.k = b.k LIMIT 1")
                        .rows())
                .isEmpty();
    }

    @Test
    void missingBucketsAndCopiesAreFine() {
        Run run = run(table("a", 4, 1, "000001_0=1 000001_0_copy_1=5 000003_0=3")
                + table("b", 2, 1, "000001_0=1,3,5")
                + JOIN);
        assertThat(run.sortedRows()).isEqualTo(matched(1, 3, 5));
        assertThat(run.strategies()).containsExactly("sort-merge-bucket");
    }

    @Test
    void aBucketNumberOutOfRangeIsNotSkipped() {
        Run run = run(table("a", 2, 1, "000000_0=4 000003_0=3") + table("b", 2, 1, "000000_0=4 000001_0=3") + JOIN);
        assertThat(run.sortedRows()).isEqualTo(matched(3, 4));
        assertThat(run.reason(0)).contains("000003_0");
    }

    @Test
    void filesOfABucketAreMergedAndAnUnsortedOneIsNamed() {
        String partner = table("b", 1, 1, "000000_0=1,2,8,9");
        Run merged = run(table("a", 1, 1, "000000_0=1,9 000000_0_copy_1=2,8") + partner + JOIN);
        assertThat(merged.sortedRows()).isEqualTo(matched(1, 2, 8, 9));
        assertThat(merged.strategies()).containsExactly("sort-merge-bucket");

        Run unsorted = run(table("c", 1, 1, "000000_0=9,1") + partner + "SELECT c.k, b.k FROM c JOIN b ON c.k = b.k");
        assertThat(unsorted.sortedRows()).isEqualTo(matched(1, 9));
        assertThat(unsorted.messages().get(0)).contains(folder.resolve("c/000000_0") + " is not sorted");
    }

    @Test
    void nullsMayBeAtEitherEnd() {
        String tables = table("a", 1, 1, "000000_0=1,2,N") + table("b", 1, 1, "000000_0=N,1,2")
                + "SET tenon.join.strategy=sort-merge-bucket;";
        assertThat(run(tables + JOIN).sortedRows()).isEqualTo(matched(1, 2));
        assertThat(run(tables + JOIN.replace("JOIN", "FULL JOIN")).sortedRows())
                .containsExactly("1\t1", "2\t2", "\\N\t\\N", "\\N\t\\N");
        Run nullSafe = run(tables + JOIN.replace("=", "<=>"));
        assertThat(nullSafe.sortedRows()).containsExactly("1\t1", "2\t2", "\\N\t\\N");
        assertThat(nullSafe.strategies()).containsExactly("sort-merge-bucket");
    }

    @Test
    void threeTablesMergeInOnePass() {
        Run run = run(table("a", 2, 1, "000000_0=2,4 000001_0=1,3") + table("b", 4, 1, "000000_0=4 000001_0=1,5")
                + table("c", 1, 1, "000000_0=3,4,5,6")
                + "SELECT a.k, b.k, c.k FROM a FULL JOIN b ON a.k = b.k FULL JOIN c ON b.k = c.k");
        assertThat(run.strategies()).containsExactly("sort-merge-bucket", "sort-merge-bucket");
        assertThat(run.figure("shuffleBytes")).isZero();
        assertThat(run.rows().stream().map(row -> row.replace("\\N", "-").replace("\t", "")))
                .containsExactlyInAnyOrder("11-", "2--", "3--", "444", "-55", "--3", "--6");
    }

    @Test
    void aFilteredDimensionSkipsMostOfASortedFactTable() {
        TestTables.writeKeys(folder.resolve("fact"), SkewShape.generate(400_000, row -> row / 20), 2);
        TestTables.writeKeys(folder.resolve("dimension"), SkewShape.unique(20_000), 1);
        String query =
                "SELECT f.id FROM fact f JOIN (SELECT k FROM dimension WHERE id - 7000 BETWEEN 0 AND 199) d ON f.k = d.k";
        List<String> expected =
                IntStream.range(140_000, 144_000).mapToObj(String::valueOf).toList();
        for (String way : List.of("", "tenon.hashtable.budget=1")) {
            Run run = Run.with(folder).set(way).run(query);
            assertThat(run.sortedRows()).isEqualTo(expected);
            assertThat(run.figure("rowsScanned") - 20_000).isLessThan(400_000 / 20);
        }
        Run unfiltered = Run.with(folder)
                .set("hive.tez.dynamic.semijoin.reduction=false")
                .run(query);
        assertThat(unfiltered.sortedRows()).isEqualTo(expected);
        assertThat(unfiltered.figure("rowsScanned")).isEqualTo(420_000);
    }

    @Test
    void aFilteredDimensionSkipsMostOfAPartitionedFactTable() {
        for (int day = 0; day < 100; day++) {
            TestTables.writeKeys(folder.resolve("fact/day=" + day), SkewShape.unique(100), 1);
        }
        TestTables.writeKeys(folder.resolve("days"), SkewShape.unique(100), 1);
        Run inner = Run.with(folder).run("SELECT f.day FROM fact f JOIN days d ON f.day = d.k WHERE d.id = 42");
        assertThat(inner.rows()).isEqualTo(Collections.nCopies(100, "42"));
        assertThat(inner.figure("rowsScanned")).isEqualTo(200);
        assertThat(Run.with(folder)
                        .run("SELECT f.day FROM fact f LEFT JOIN days d ON f.day = d.k AND d.id = 42")
                        .rows())
                .hasSize(10_000);
    }
}
