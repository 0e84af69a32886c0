package dev.tenon.benchmark;

import static dev.tenon.benchmark.Workload.W1;
import static dev.tenon.benchmark.Workload.W3;
import static dev.tenon.benchmark.Workload.W4;
import static dev.tenon.benchmark.Workload.W7;
import static dev.tenon.benchmark.Workload.W8;
import static dev.tenon.benchmark.Workload.W9;

import dev.tenon.benchmark.Target.Bound;
import dev.tenon.benchmark.Target.Ratio;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** How fast Tenon is meant to be. */
final class Targets {
    private static final List<Workload> W1_TO_W9 = List.copyOf(EnumSet.range(W1, W9));
    private static final List<Workload> W1_TO_W4 = List.copyOf(EnumSet.range(W1, W4));

    // On a machine of two cores these are the defaults, whose runs are shared with the other targets.
    private static final Contender TWO_THREADS = Benchmark.CORES == 2 ? Contender.TENON : Contender.TWO_THREADS;
    private static final Contender TWO_CORES = Benchmark.CORES == 2 ? Contender.TENON : Contender.TWO_CORES;

    private static final Ratio AGAINST_SPARK = Ratio.ofTimes(Contender.SPARK, Contender.TENON);
    private static final Ratio AGAINST_DUCKDB = Ratio.ofTimes(Contender.TENON, Contender.DUCKDB);

    private static final List<Target> MAIN = List.of(
            new Target(
                    "duckdb",
                    "Local, time over DuckDB's",
                    List.copyOf(EnumSet.range(W1, W8)),
                    AGAINST_DUCKDB,
                    List.of(meanAtMost(0.85), atMost(1.4))),
            new Target(
                    "joins",
                    "Writing nothing, time over DuckDB's",
                    List.copyOf(EnumSet.range(Workload.J1, Workload.J6)),
                    AGAINST_DUCKDB,
                    List.of(meanAtMost(1.3))),
            new Target(
                    "tpcds",
                    "TPC-DS in one process, time over DuckDB's",
                    List.of(Workload.TPCDS),
                    AGAINST_DUCKDB,
                    List.of(atMost(2))),
            new Target(
                    "released",
                    "With no settings, times as fast as the last release",
                    W1_TO_W4,
                    Ratio.ofTimes(Contender.RELEASED, Contender.WITHOUT_SETTINGS),
                    List.of(mean(1.7), atLeast(1))),
            new Target(
                    "spark", "Local, times as fast as Spark", W1_TO_W9, AGAINST_SPARK, List.of(mean(11), atLeast(4))),
            new Target(
                    "cluster",
                    "On the dev cluster, times as fast as Spark on YARN",
                    W1_TO_W9,
                    Ratio.ofTimes(Contender.SPARK_ON_YARN, Contender.TENON_ON_YARN),
                    List.of(mean(5), atLeast(2.5))),
            new Target(
                    "released",
                    "Peak resident memory over the last release's",
                    W1_TO_W4,
                    new Ratio(Run::peakBytes, Contender.WITHOUT_SETTINGS, Contender.RELEASED),
                    List.of(atMost(1.2))),
            new Target(
                    "released",
                    "Output size over the last release's",
                    W1_TO_W4,
                    new Ratio(Run::outputBytes, Contender.WITHOUT_SETTINGS, Contender.RELEASED),
                    List.of(atMost(1.05))));

    private static final List<Target> FURTHER = List.of(
            new Target(
                    "hive",
                    "Local, times as fast as Hive on Tez",
                    List.copyOf(EnumSet.range(W1, W8)),
                    Ratio.ofTimes(Contender.HIVE, Contender.TENON),
                    List.of(mean(7))),
            new Target(
                    "queries",
                    "TPC-H in one process, times as fast as Spark",
                    List.of(Workload.TPCH),
                    AGAINST_SPARK,
                    List.of(atLeast(5))),
            new Target(
                    "startup",
                    "Starting locally, time over DuckDB's",
                    List.of(W7),
                    AGAINST_DUCKDB,
                    List.of(atMost(1.5))),
            new Target(
                    "startup",
                    "Starting on YARN, time over an idle application's",
                    List.of(W7),
                    Ratio.ofTimes(Contender.TENON_ON_YARN, Contender.IDLE_ON_YARN),
                    List.of(atMost(1.3))),
            new Target(
                    "growth",
                    "Ten times the rows in the same memory, times as long",
                    List.of(W3, W4),
                    Ratio.ofTimes(Contender.TENFOLD, Contender.TENON),
                    List.of(atMost(12))),
            new Target(
                    "threads",
                    "One task thread to two, times as fast",
                    List.of(W1, W3),
                    Ratio.ofTimes(Contender.ONE_THREAD, TWO_THREADS),
                    List.of(atLeast(1.6))),
            new Target(
                    "threads",
                    "One core to two for the whole process, times as fast",
                    List.of(W1, W3),
                    Ratio.ofTimes(Contender.ONE_CORE, TWO_CORES),
                    List.of()),
            new Target(
                    "spark",
                    "Peak resident memory over Spark's",
                    List.of(W3),
                    new Ratio(Run::peakBytes, Contender.TENON, Contender.SPARK),
                    List.of(atMost(0.5))),
            new Target(
                    "spark",
                    "Output size over Spark's",
                    W1_TO_W9,
                    new Ratio(Run::outputBytes, Contender.TENON, Contender.SPARK),
                    List.of(atMost(1.1))),
            new Target(
                    "parquet",
                    "Local, time on Parquet over that on ORC",
                    List.of(W3),
                    Ratio.ofTimes(Contender.TENON_ON_PARQUET, Contender.TENON),
                    List.of(atMost(1.2))),
            new Target(
                    "windows",
                    "Windows with a hot key, times as fast as Spark",
                    List.of(Workload.LATEST, Workload.RUNNING),
                    AGAINST_SPARK,
                    List.of(atLeast(5))),
            new Target(
                    "kinds",
                    "Other kinds of data, times as fast as Spark",
                    List.of(Workload.STRINGS, Workload.COLUMNS, Workload.NULLS, Workload.DUPLICATES),
                    AGAINST_SPARK,
                    List.of(atLeast(3))));

    static final List<Target> ALL =
            Stream.concat(MAIN.stream(), FURTHER.stream()).toList();

    private Targets() {}

    /** The suites behind the main targets, or those of them that run any of the named workloads. */
    static List<String> mainSuites(List<Workload> named) {
        return MAIN.stream()
                .filter(target -> named.isEmpty() || !Collections.disjoint(target.workloads(), named))
                .map(Target::suite)
                .distinct()
                .toList();
    }

    static List<String> suites() {
        return ALL.stream().map(Target::suite).distinct().toList();
    }

    /** Who must run each workload, for the targets of these suites. */
    static Map<Workload, Set<Contender>> plan(Collection<String> suites, List<Workload> named) {
        Map<Workload, Set<Contender>> plan = new EnumMap<>(Workload.class);
        for (Target target : ALL) {
            if (suites.contains(target.suite())) {
                for (Workload workload : target.chosen(named)) {
                    plan.computeIfAbsent(workload, key -> EnumSet.noneOf(Contender.class))
                            .addAll(List.of(
                                    target.ratio().over(), target.ratio().under()));
                }
            }
        }
        return plan;
    }

    static void print(Ratios ratios) {
        table("Targets", MAIN, ratios).print();
        table("Further targets", FURTHER, ratios).print();
        System.out.println("A ratio marked † is from fewer than " + Target.FULL_RUNS + " runs.");
    }

    private static ResultTable table(String title, List<Target> targets, Ratios ratios) {
        ResultTable table = new ResultTable(title, "Measure", "Suite", "Target", "Ratios", "Result");
        targets.forEach(target -> table.measure(
                target.measure(),
                () -> List.of(target.suite(), target.boundsText(), target.ratiosText(ratios), target.verdict(ratios))));
        return table;
    }

    private static Bound mean(double limit) {
        return new Bound(Bound.Kind.MEAN_AT_LEAST, limit);
    }

    private static Bound meanAtMost(double limit) {
        return new Bound(Bound.Kind.MEAN_AT_MOST, limit);
    }

    private static Bound atLeast(double limit) {
        return new Bound(Bound.Kind.EACH_AT_LEAST, limit);
    }

    private static Bound atMost(double limit) {
        return new Bound(Bound.Kind.EACH_AT_MOST, limit);
    }
}
