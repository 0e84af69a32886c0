package dev.tenon.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tenon.Soak;
import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.task.Work;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.report.html.HtmlReport;
import dev.tenon.vector.Hashing;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real coordinator on simulated clusters. The figures that it prints are those of {@code docs/performance.md}. */
class ScaleTest {
    private static ModelJoin.Key key(int number, long leftRows, long rightRows) {
        return new ModelJoin.Key(Hashing.mix(number), leftRows, rightRows);
    }

    private static long liveBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    @Test
    void aHundredThousandTasksSurviveAThousandFaultyNodes(@TempDir Path scratch) {
        long before = liveBytes();
        ModelJoin join = new ModelJoin(
                new ModelJoin.Input(90_000, 4_000_000),
                new ModelJoin.Input(10_000, 4_000_000),
                List.of(key(1, 90_000_000_000L, 1), key(2, 9_000_000_000L, 1), key(3, 900_000_000, 20)));
        ModelCluster cluster = new ModelCluster(join, join.job(1000, 2, Settings.DEFAULTS), 1, 1);

        Traffic traffic = new Traffic(scratch);
        cluster.observer = spec -> {
            if (!(spec.work() instanceof Work.Scan)) {
                traffic.send(spec);
            }
        };
        JobResult result = cluster.run();

        // With all that the model itself holds.
        long liveMb = (liveBytes() - before) / Units.MB;
        System.out.printf(
                "Simulated: %d attempts, %s, %d outputs lost, %d scans redone, %d hosts avoided, %s, coordinator %.1f s, %d MB live, %d MB for %d specs of joins%n",
                cluster.attempts,
                cluster.injected,
                cluster.lostOutputs,
                cluster.redoneScans,
                cluster.avoided.size(),
                cluster.placement(),
                cluster.coordinatorNanos / 1e9,
                liveMb,
                traffic.bytes() / Units.MB,
                traffic.specs());
        assertThat(result.rows()).isEqualTo(join.outputRows());
        assertThat(result.joins().get(0).hotKeys())
                .extracting(JobResult.HotKey::leftRows)
                .containsExactly(90_000_000_000L, 900_000_000L, 9_000_000_000L);
        // Less than a bit for each pair of a producer and a consumer.
        assertThat(traffic.bytes()).isLessThan(100_000L * traffic.specs() / 10);
        assertThat(cluster.injected).containsOnlyKeys(ModelCluster.Fault.values());
        assertThat(result.profile().attempts()).hasSize(cluster.attempts);
        StatementReport report = new StatementReport(
                "", true, null, cluster.now, new JobRunner.Outcome(result, "simulated", 0, List.of()));
        assertThat(HtmlReport.of(List.of(Entry.done(report)), false))
                .hasSizeLessThan(1_500_000)
                .contains("Of 1,", "finished last", "3 hot keys", "of which the last 100");
        assertThat(cluster.avoided).containsAll(cluster.broken);
        assertThat(cluster.placement().twins()).isPositive();
        assertThat(cluster.redoneScans)
                .isBetween(1, cluster.lostOutputs + cluster.placement().twins());
        assertThat(liveMb)
                .isLessThan(WorkerSize.container(2048, 1, Settings.DEFAULTS).heapMb() / 2);
    }

    @Test
    void denseFaultsOnASmallClusterNeitherLoseNorDoubleRows() {
        for (int seed = 0; seed < 10; seed++) {
            ModelJoin join = new ModelJoin(
                    new ModelJoin.Input(200, 4_000_000),
                    new ModelJoin.Input(40, 4_000_000),
                    List.of(key(seed, 400_000_000, 1), key(-1, 100_000, 10_000)));
            Settings patient = Settings.DEFAULTS.with("tenon.task.attempts.max", "20");
            assertThat(new ModelCluster(join, join.job(20, 2, patient), seed, 20)
                            .run()
                            .rows())
                    .as("seed %d", seed)
                    .isEqualTo(join.outputRows());
        }
    }

    /** Every task succeeds there, so only the shuffle shows that the host is bad. */
    @ParameterizedTest
    @CsvSource({"true,3", "true,20", "false,3", "false,20"})
    void aHostThatFailsOnlyAtShufflingDoesNotFailTheJoin(boolean serving, int nodes) {
        for (int bad = 0; bad < 3; bad++) {
            ModelJoin join =
                    new ModelJoin(new ModelJoin.Input(200, 4_000_000), new ModelJoin.Input(40, 4_000_000), List.of());
            ModelCluster cluster = new ModelCluster(join, join.job(nodes, 2, Settings.DEFAULTS), 1, 0);
            (serving ? cluster.unserved : cluster.cutOff).add("host" + bad);

            assertThat(cluster.run().rows()).isEqualTo(join.outputRows());
            assertThat(cluster.avoided).containsExactly("host" + bad);
        }
    }

    /** Any state or copy for each pair of a producer and a consumer would show in what is allocated. */
    @Test
    void theCoordinatorsWorkDoesNotGrowWithProducersTimesConsumers() {
        Map<Integer, Long> bytes = new HashMap<>();
        for (int consumers : List.of(10, 1000)) {
            ModelJoin join = new ModelJoin(
                    new ModelJoin.Input(9000, 4_000_000),
                    new ModelJoin.Input(1000, 4_000_000),
                    List.of(key(1, 9_000_000_000L, 1)));
            Settings settings = Settings.DEFAULTS.with("mapreduce.job.reduces", String.valueOf(consumers));
            ModelCluster cluster = new ModelCluster(join, join.job(100, 2, settings), 1, 0);
            assertThat(cluster.run().rows()).isEqualTo(join.outputRows());
            bytes.put(consumers, cluster.coordinatorBytes);
        }
        assertThat(bytes.get(1000) - bytes.get(10)).isLessThan(10_000L * 1000 * Integer.BYTES);
    }

    @ParameterizedTest
    @CsvSource({"even,100", "even,1000", "half,100", "half,1000", "zipf,100", "zipf,1000", "both,100", "both,1000"})
    void hotKeysDoNotStretchTheMakespan(String shape, int workers) {
        assumeTrue(Soak.ON || workers == 100 || shape.equals("both"), "left to the soak");
        long rows = 8_000_000_000L;
        List<ModelJoin.Key> keys = switch (shape) {
            case "half" -> List.of(key(1, rows, 1));
            case "zipf" ->
                IntStream.rangeClosed(1, 30)
                        .mapToObj(rank -> key(rank, rows / 4 / rank, 1))
                        .toList();
            case "both" -> List.of(key(1, 1_000_000, 10_000));
            default -> List.of();
        };
        Map<Boolean, Double> ratios = new HashMap<>();
        for (boolean handled : List.of(true, false)) {
            ModelJoin join =
                    new ModelJoin(new ModelJoin.Input(2000, rows / 2000), new ModelJoin.Input(1000, 1_000_000), keys);
            Settings settings = Settings.DEFAULTS.with("hive.optimize.skewjoin", String.valueOf(handled));
            ModelCluster cluster = new ModelCluster(join, join.job(workers, 1, settings), 1, 0);
            assertThat(cluster.run().rows()).isEqualTo(join.outputRows());
            ratios.put(handled, cluster.now / ((double) join.leastWork() / ModelCluster.ROWS_PER_MILLI / workers));
        }
        System.out.printf(
                "Simulated: %s on %d workers takes %.2f of the ideal, and %.2f without skew handling%n",
                shape, workers, ratios.get(true), ratios.get(false));
        assertThat(ratios.get(true)).isLessThanOrEqualTo(1.25).isLessThanOrEqualTo(ratios.get(false));
    }
}
