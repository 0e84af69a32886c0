package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.api.SimulatedCluster;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every join type, with and without a residual, against every shape of skew. */
class SkewMatrixTest {
    private static final int TASKS = 16;
    private static final String SHUFFLED =
            "tenon.join.strategy=shuffle mapred.max.split.size=1 hive.skewjoin.mapjoin.min.split=1 ";

    @TempDir
    Path folder;

    static List<SkewShape> shapes() {
        return SkewShape.all();
    }

    /** The sample moves on with each shape, so that every join type meets a third of the shapes with a residual, and a third without. */
    private static List<Boolean> residuals(SkewShape shape, Oracle.Kind kind) {
        int number = shapes().stream().map(SkewShape::name).toList().indexOf(shape.name())
                + List.of(Oracle.Kind.values()).indexOf(kind);
        return Stream.of(false, true)
                .filter(residual -> Soak.takes(number + (residual ? 1 : 0), 3))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void noTaskHasTwiceItsFairShare(SkewShape shape) {
        SkewedTables tables =
                new SkewedTables(folder, shape.columns(), shape.keys().apply(shape.rows()));
        // NOT IN adds two joins for NULLs after the one on the key, and they are held to the same bound.
        int firstJoin = shape.columns() == SkewShape.KeyColumns.EARLIER_JOIN ? 1 : 0;
        for (Oracle.Kind kind : Oracle.Kind.values()) {
            for (boolean residual : residuals(shape, kind)) {
                Run run = tables.check(
                        tables.tenon()
                                .set(SHUFFLED + "mapreduce.job.reduces=" + TASKS + " hive.skewjoin.key="
                                        + shape.line()),
                        kind,
                        residual);
                for (int join = firstJoin; join < run.joins().size(); join++) {
                    assertThat(heaviestOverFairShare(run, join, tables))
                            .as("%s, residual %s, join %d", kind, residual, join + 1)
                            .isLessThanOrEqualTo(2);
                }
            }
        }
    }

    static Stream<Arguments> bucketedShapes() {
        return shapes().stream()
                .filter(shape -> shape.columns() == SkewShape.KeyColumns.INTEGER
                        && !shape.name().contains("99%")
                        && !shape.name().contains("file"))
                .flatMap(shape -> Stream.of(
                        Arguments.of(shape, BucketedTable.Order.ASC), Arguments.of(shape, BucketedTable.Order.NONE)));
    }

    @ParameterizedTest
    @MethodSource("bucketedShapes")
    void aHotKeyInOneBucketMakesNoStraggler(SkewShape shape, BucketedTable.Order order) {
        SkewedTables tables = new SkewedTables(
                folder,
                shape.columns(),
                shape.keys().apply(shape.rows()),
                BucketedTable.honest(2, order == BucketedTable.Order.NONE ? TASKS : 4, order));
        for (Oracle.Kind kind : List.of(Oracle.Kind.INNER, Oracle.Kind.FULL, Oracle.Kind.ANTI)) {
            Run run = tables.check(
                    tables.tenon()
                            .set("hive.auto.convert.join=false hive.skewjoin.mapjoin.min.split=1 mapreduce.job.reduces="
                                    + TASKS + " hive.skewjoin.key=" + shape.line()),
                    kind,
                    false);
            assertThat(heaviestOverFairShare(run, 0, tables))
                    .as("%s: %s", kind, run.reason(0))
                    .isLessThanOrEqualTo(2);
        }
    }

    @Test
    void aMergeHasMoreTasksThanBuckets() {
        SkewShape.Keys keys = new SkewShape.Keys(SkewShape.generate(32_000, row -> row / 4), SkewShape.unique(9000));
        SkewedTables tables = new SkewedTables(
                folder, SkewShape.KeyColumns.INTEGER, keys, BucketedTable.honest(2, 2, BucketedTable.Order.ASC));
        Run run = tables.check(tables.tenon().set("mapreduce.job.reduces=" + TASKS), Oracle.Kind.FULL, true);
        assertThat(run.strategies()).containsExactly("sort-merge-bucket");
        assertThat(run.tasks(0, "join")).hasSize(TASKS);
        assertThat(heaviestOverFairShare(run, 0, tables)).isLessThanOrEqualTo(2);
        assertThat(run.figure("shuffleBytes") + run.figure("peakHashTableMb")).isZero();
    }

    @Test
    void withoutSkewHandlingOneHotKeyBreaksTheBound() {
        SkewShape shape = shapes().get(0);
        SkewedTables tables =
                new SkewedTables(folder, shape.columns(), shape.keys().apply(shape.rows()));
        Run run = tables.check(
                tables.tenon()
                        .set(SHUFFLED + "hive.optimize.skewjoin=false mapreduce.job.reduces=" + TASKS
                                + " hive.skewjoin.key=" + shape.line()),
                Oracle.Kind.INNER,
                false);
        assertThat(heaviestOverFairShare(run, 0, tables)).isGreaterThan(6);
        assertThat(run.figure("skewSpillBytes")).isZero();
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void rowsSurviveTinyLimitsAndFaults(SkewShape shape) {
        SkewedTables tables =
                new SkewedTables(folder, shape.columns(), shape.keys().apply(shape.rows() > 10_000 ? 320 : 64));
        Random random = new Random(shape.name().hashCode());
        Map<SimulatedCluster.Fault, Integer> seen = new EnumMap<>(SimulatedCluster.Fault.class);
        for (Oracle.Kind kind : Oracle.Kind.values()) {
            for (boolean residual : List.of(false, true)) {
                String settings =
                        "mapreduce.job.reduces=3 hive.skewjoin.key=" + (1 + random.nextInt(8)) + " tenon.batch.rows="
                                + (1 + random.nextInt(4)) + " tenon.hashtable.budget=" + (1 + random.nextInt(3000));
                tables.check(
                        tables.tenon().set(SHUFFLED + settings).simulate(random.nextLong(), 0.05, seen),
                        kind,
                        residual);
            }
        }
        assertThat(seen).containsKeys(SimulatedCluster.Fault.DOUBLED_ATTEMPT, SimulatedCluster.Fault.DELETED_OUTPUT);
    }

    private static double heaviestOverFairShare(Run run, int join, SkewedTables tables) {
        long heaviest = Run.objects(run.joins().get(join), "tasks").stream()
                .mapToLong(task -> task.get("rowsIn").getAsLong() + rowsOut(task))
                .max()
                .orElse(0);
        long output = Run.objects(run.joins().get(join), "tasks").stream()
                .mapToLong(SkewMatrixTest::rowsOut)
                .sum();
        return heaviest / ((double) (tables.inputRows() + output) / TASKS);
    }

    private static long rowsOut(JsonObject task) {
        return task.get("rowsOut").getAsLong();
    }
}
