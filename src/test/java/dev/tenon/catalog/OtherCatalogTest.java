package dev.tenon.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A catalog gives the table {@code t} an ORC partition in its own folder, and elsewhere an older one: text, without the last column,
 * and with a narrower second one under another name.
 */
class OtherCatalogTest {
    private static final int ROWS = 120;
    private static final List<Field> OLD_COLUMNS = List.of(new Field("k", Type.INT), new Field("amount", Type.TINYINT));
    private static final Storage OLD_TEXT = new Storage(TextFileFormat.NAME, OLD_COLUMNS, Map.of("field.delim", ","));

    /** Its files have the two buckets of Hive's first hash, which for a small number is the number. */
    private static final String BUCKETS =
            " CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC LOCATION '%s' TBLPROPERTIES ('bucketing_version'='1');\n";

    @TempDir
    Path folder;

    private final List<Written> changes = new ArrayList<>();
    private Function<Table, List<Partition>> partitions;

    @BeforeEach
    void writeTables() throws IOException {
        List<Field> columns =
                List.of(new Field("k", Type.INT), new Field("v", Type.BIGINT), new Field("note", Type.STRING));
        TestTables.writeFiles(folder.resolve("t/day=2"), columns, buckets(k -> List.of(k, 1000 + k, "n" + k)));
        TestTables.writeFiles(
                folder.resolve("t/day=3"), columns, buckets(k -> List.of(k, k, "unknown to the catalog")));
        TestTables.writeFiles(
                folder.resolve("u"), columns.subList(0, 2), buckets(k -> k < 100 ? List.of(k, -k) : null));
        Path old = Files.createDirectories(folder.resolve("archive/day=9"));
        for (Map.Entry<String, List<List<?>>> file :
                buckets(k -> List.of(k, k + 1)).entrySet()) {
            Files.write(
                    old.resolve(file.getKey()),
                    file.getValue().stream()
                            .map(row -> row.get(0) + "," + row.get(1))
                            .toList());
        }
        partitions = table -> List.of(day(1, "archive/day=9", OLD_TEXT), day(2, "t/day=2", table.storage()));
    }

    private static Map<String, List<List<?>>> buckets(LongFunction<List<?>> row) {
        Map<String, List<List<?>>> files = new TreeMap<>();
        for (long k = 0; k < ROWS; k++) {
            if (row.apply(k) != null) {
                files.computeIfAbsent("00000" + k % 2 + "_0", unused -> new ArrayList<>())
                        .add(row.apply(k));
            }
        }
        return files;
    }

    private Partition day(long day, String location, Storage storage) {
        return new Partition(
                List.of(new Literal(Type.INT, day)), folder.resolve(location).toString(), storage);
    }

    private Run run(String settings, String script) {
        return Run.withoutTables()
                .catalog(own -> ListedCatalog.of(own, "t", partitions, changes::add))
                .set("hive.metastore.warehouse.dir=" + folder.resolve("warehouse") + " " + settings)
                .run("CREATE EXTERNAL TABLE t (k INT, v BIGINT, note STRING) PARTITIONED BY (day INT)"
                        + BUCKETS.formatted(folder.resolve("t"))
                        + "CREATE EXTERNAL TABLE u (k INT, v BIGINT)" + BUCKETS.formatted(folder.resolve("u"))
                        + script);
    }

    private List<String> rows(String script) {
        return run("", script).rows();
    }

    private static List<String> joined() {
        return IntStream.range(0, ROWS)
                .boxed()
                .flatMap(k -> Stream.of(k + "\t" + (k + 1) + "\t\\N\t1", k + "\t" + (1000 + k) + "\tn" + k + "\t2")
                        .map(row -> row + "\t" + (k < 100 ? -k : "\\N")))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "bucket-map", "sort-merge-bucket", "shuffle"})
    void partitionsOfSeveralFormsAreJoinedAsOneTable(String strategy) {
        Run run = run("tenon.join.strategy=" + strategy, "SELECT t.*, u.v FROM t LEFT JOIN u ON t.k = u.k");

        assertThat(run.rows()).containsExactlyInAnyOrderElementsOf(joined());
        assertThat(run.strategies()).containsExactly(strategy);
    }

    @Test
    void filtersAndCountsHoldForEachForm() {
        assertThat(rows("""
                SELECT count(*) FROM t;
                SELECT count(*) FROM t WHERE day = 2;
                SELECT count(*) FROM t WHERE note IS NULL;
                SELECT day, k FROM t WHERE v IN (5, 1005) ORDER BY day;
                ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS;
                SELECT count(DISTINCT v) FROM t
                """)).containsExactly("240", "120", "120", "1\t4", "2\t5", "240");
    }

    @Test
    void aFilterIsNotGivenToAColumnOfAnEarlierType() {
        List<Field> numbers = List.of(new Field("k", Type.INT), new Field("v", Type.INT), new Field("note", Type.INT));
        TestTables.writeFiles(folder.resolve("older"), numbers, buckets(k -> List.of(k, k, k)));
        partitions = table -> List.of(day(1, "older", new Storage(OrcFileFormat.NAME, numbers, Map.of())));

        assertThat(rows("SELECT note FROM t WHERE note > '97' AND v < 5000000000"))
                .containsExactlyInAnyOrder("98", "99");
    }

    @Test
    void aTypeThatCannotBecomeTheTablesIsRefused() {
        Storage dates = new Storage(TextFileFormat.NAME, List.of(new Field("k", Type.DATE)), Map.of());
        partitions = table -> List.of(day(1, "archive/day=9", dates));

        assertThatThrownBy(() -> rows("SELECT k FROM t"))
                .hasMessageContainingAll("declared as int", "archive", "as date");
    }

    @Test
    void aPartitionThatIsPrunedIsNotTouched() {
        FileUtil.fullyDelete(folder.resolve("archive").toFile());

        assertThat(rows("SELECT max(v) FROM t WHERE day > 1")).containsExactly("1119");
        assertThatThrownBy(() -> rows("SELECT max(v) FROM t"))
                .hasMessageContainingAll("archive/day=9", "does not exist");
    }

    @Test
    void twoPartitionsMayShareTheirFiles() {
        partitions = table -> List.of(day(2, "t/day=2", table.storage()), day(4, "t/day=2", table.storage()));
        Run run = run("hive.auto.convert.join=false", "SELECT day, count(*) FROM t JOIN u ON t.k = u.k GROUP BY day");

        assertThat(run.rows()).containsExactlyInAnyOrder("2\t100", "4\t100");
        assertThat(run.reason(0)).contains("belongs to two partitions");
    }

    @Test
    void plansNameThePartitionsAndTheirFormats() {
        assertThat(String.join("\n", rows("EXPLAIN EXTENDED SELECT * FROM t; EXPLAIN DEPENDENCY SELECT * FROM t")))
                .contains("about ", "2 ORC files and 2 TEXT files", "default@t@day=1", "default@t@day=2")
                .doesNotContain("day=9");
    }

    @Test
    void anOverwriteMayTakeItsOwnTableButNoPartitionOfAnother() {
        assertThatThrownBy(() -> rows("INSERT OVERWRITE DIRECTORY '" + folder.resolve("archive") + "' SELECT * FROM t"))
                .hasMessageContainingAll("contains the input", "archive/day=9");
        assertThat(rows("""
                INSERT OVERWRITE TABLE t PARTITION (day) SELECT * FROM t WHERE day = 2 AND k < 10;
                SELECT count(*) FROM t
                """)).containsExactly("130");
    }

    @Test
    void aListOfPartitionsThatChangesWhileItIsListedIsAskedForAgain() {
        Function<Table, List<Partition>> both = partitions;
        AtomicInteger asked = new AtomicInteger();
        partitions = table -> both.apply(table).subList(0, asked.getAndIncrement() == 0 ? 1 : 2);

        assertThat(rows("SELECT count(*) FROM t")).containsExactly("240");
    }

    @Test
    void theCatalogHearsOfWhatIsPublishedInTablesAndOfNothingElse() {
        rows("""
                CREATE TABLE w PARTITIONED BY (day) AS SELECT k, day FROM t;
                INSERT OVERWRITE TABLE w PARTITION (day = 7) SELECT k FROM u WHERE k < 0;
                FROM (SELECT k, count(*) AS n FROM t GROUP BY k) counts
                INSERT INTO u SELECT k, n
                INSERT INTO w PARTITION (day) SELECT k, 8
                INSERT OVERWRITE DIRECTORY '%s' SELECT k;
                EXPLAIN ANALYZE INSERT INTO u SELECT * FROM u
                """.formatted(folder.resolve("out")));

        assertThat(changes.stream()
                        .map(change -> change.table().name() + " " + change.replaced() + " "
                                + change.parts().stream()
                                        .map(Written.Part::name)
                                        .sorted()
                                        .toList()))
                .containsExactly("w false [day=1, day=2]", "w true [day=7]", "u false []", "w false [day=8]");
    }

    @Test
    void aViewMayBeGivenAsText() {
        Run.Builder withViews = Run.withoutTables().catalog(own -> {
            own.define(
                    new QualifiedName("default", "v"),
                    new View("default", List.of("a", "b"), "SELECT 1, '${kept}'"),
                    () -> null);
            own.define(
                    new QualifiedName("default", "wrong"),
                    new View("default", List.of(), "SELECT\nnothing"),
                    () -> null);
            own.define(
                    new QualifiedName("default", "drops"), new View("default", List.of(), "DROP TABLE t"), () -> null);
            return own;
        });

        assertThat(withViews
                        .run("SELECT x.a, y.b FROM v x JOIN v y ON x.a = y.a")
                        .rows())
                .containsExactly("1\t${kept}");
        assertThatThrownBy(() -> withViews.run("SELECT * FROM wrong"))
                .hasMessageContaining("The view default.wrong, line 2, column 1");
        assertThatThrownBy(() -> withViews.run("SELECT * FROM drops")).hasMessageContaining("is not one query");
    }

    @Test
    void aScriptsViewReachesTheCatalogAsTextAndKeepsItsPlaceInTheScript() {
        List<Catalog> used = new ArrayList<>();
        Run.Builder script = Run.withoutTables().variable("n", "7").catalog(own -> {
            used.add(own);
            return own;
        });

        assertThatThrownBy(
                        () -> script.run(
                                "CREATE TEMPORARY TABLE x (k INT);\nCREATE VIEW v (a) AS SELECT k + ${n} FROM x;\nDROP TABLE x; SELECT * FROM v"))
                .hasMessageContainingAll("test, line 2, column 43", "There is no table default.x");
        assertThat(used.get(0).view(new QualifiedName("default", "v")))
                .contains(new View("default", List.of("a"), "SELECT k + 7 FROM x"));
    }
}
