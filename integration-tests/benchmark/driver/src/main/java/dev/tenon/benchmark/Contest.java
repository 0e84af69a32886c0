package dev.tenon.benchmark;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Lets the contenders take turns on each workload, so that a slow spell of the machine falls on them all. */
final class Contest {
    private final Suite.Bench bench;
    private final ParquetCopies parquet;
    private final DuckDb duckDb;
    private final Hive hive;
    private final Queries queries;
    private final TenfoldTables tenfold;
    private final Figures figures = new Figures();
    private final Consumer<Figures> progress;
    private Tenon released;

    /** {@code progress} gets the figures whenever a workload's turns are over. */
    Contest(Suite.Bench bench, Consumer<Figures> progress) {
        this.progress = progress;
        this.bench = bench;
        this.parquet = new ParquetCopies(bench.workspace(), bench.spark());
        this.duckDb = new DuckDb(bench.workspace(), parquet);
        this.hive = new Hive(bench.workspace());
        this.queries = new Queries(bench, duckDb);
        this.tenfold = new TenfoldTables(bench.workspace());
    }

    /** Makes what the contenders would otherwise make before their first run. */
    void prepare(Map<Workload, Set<Contender>> plan) {
        plan.forEach((workload, contenders) -> {
            if (contenders.contains(Contender.TENFOLD)) {
                tenfold.tables(workload);
            }
            if (contenders.contains(Contender.DUCKDB) || contenders.contains(Contender.TENON_ON_PARQUET)) {
                parquet.make(bench.workspace().tables(workload));
            }
            if (workload.printsRows()) {
                new Answers(bench.workspace(), duckDb).of(workload);
            }
        });
    }

    /** The cluster's daemons take some of the cores even when idle, so it starts after the local runs. */
    Figures run(Map<Workload, Set<Contender>> plan) {
        bench.tenon().build();
        plan.forEach((workload, contenders) -> takeTurns(
                workload,
                contenders.stream()
                        .filter(contender -> !contender.needsCluster())
                        .toList(),
                contender ->
                        workload.printsRows() ? queries.run(contender, workload) : runLocally(contender, workload)));
        if (plan.values().stream().flatMap(Set::stream).anyMatch(Contender::needsCluster)) {
            try (Cluster cluster = new Cluster(bench.workspace())) {
                // The first application also pays for loading the daemons' classes.
                runIdle(cluster, "warm-up");
                plan.forEach((workload, contenders) -> takeTurns(
                        workload,
                        contenders.stream().filter(Contender::needsCluster).toList(),
                        contender -> runOn(cluster, contender, workload)));
            } catch (RunFailure failure) {
                System.err.println("The dev cluster FAILED. " + failure.getMessage());
                plan.forEach((workload, contenders) -> contenders.stream()
                        .filter(Contender::needsCluster)
                        .forEach(contender -> figures.fail(workload, contender)));
                progress.accept(figures);
            }
        }
        return figures;
    }

    /** The order rotates, so that nobody always goes first. */
    private void takeTurns(Workload workload, List<Contender> contenders, Function<Contender, Run> runner) {
        if (contenders.isEmpty()) {
            return;
        }
        for (int round = 0; round < bench.repeats(); round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                Contender contender = contenders.get((round + turn) % contenders.size());
                try {
                    if (!figures.hasFailed(workload, contender)) {
                        figures.add(workload, contender, runner.apply(contender));
                    }
                } catch (RunFailure | UncheckedIOException failure) {
                    System.err.println("  " + workload + " FAILED for " + contender + ". " + failure.getMessage());
                    figures.fail(workload, contender);
                }
            }
        }
        progress.accept(figures);
        System.out.println(contenders.stream()
                .map(contender -> describe(workload, contender))
                .collect(Collectors.joining("; ", "- " + workload + ": ", "")));
    }

    private Run runLocally(Contender contender, Workload workload) {
        Tenon tenon = bench.tenon();
        return switch (contender) {
            case SPARK -> bench.spark().run(workload, List.of());
            case DUCKDB -> duckDb.run(workload);
            case HIVE -> hive.run(workload);
            case TENON -> tenon.time(workload, "tenon", List.of());
            case WITHOUT_SETTINGS -> tenon.timeWithoutSettings(workload, "no-settings");
            case RELEASED -> released().timeWithoutSettings(workload, "released");
            case TENON_ON_PARQUET -> tenon.timeOnParquet(workload, parquet);
            case ONE_THREAD -> tenon.time(workload, "threads-1", List.of("tenon.container.vcores=1"));
            case TWO_THREADS -> tenon.time(workload, "threads-2", List.of("tenon.container.vcores=2"));
            case ONE_CORE -> tenon.timeOnCores(workload, 1);
            case TWO_CORES -> tenon.timeOnCores(workload, 2);
            case TENFOLD -> tenon.timeTenfold(workload, tenfold);
            case SPARK_ON_YARN, IDLE_ON_YARN, TENON_ON_YARN ->
                throw new IllegalArgumentException(contender + " needs a cluster");
        };
    }

    private Tenon released() {
        if (released == null) {
            released = new Tenon(Release.checkOut(bench.workspace()), bench.spark());
            released.build();
        }
        return released;
    }

    private Run runOn(Cluster cluster, Contender contender, Workload workload) {
        return switch (contender) {
            case SPARK_ON_YARN -> bench.spark().runOn(cluster, workload);
            case IDLE_ON_YARN -> runIdle(cluster, "idle-yarn");
            case TENON_ON_YARN -> bench.tenon().timeOn(cluster, workload);
            default -> throw new IllegalArgumentException(contender + " needs no cluster");
        };
    }

    private Run runIdle(Cluster cluster, String name) {
        Path jar = bench.workspace().project().resolve("integration-tests/benchmark/idle/target/idle.jar");
        return Run.withoutFiles(name, cluster.submit(jar, List.of(jar.toString()), name), 0);
    }

    private String describe(Workload workload, Contender contender) {
        if (figures.hasFailed(workload, contender)) {
            return contender + " FAILED";
        }
        List<Run> runs = figures.runs(workload, contender);
        List<String> details = new ArrayList<>();
        if (runs.size() > 1) {
            DoubleSummaryStatistics seconds =
                    runs.stream().mapToDouble(Run::seconds).summaryStatistics();
            details.add("%.2f to %.2f s".formatted(seconds.getMin(), seconds.getMax()));
        }
        Contender baseline = contender.needsCluster() ? Contender.TENON_ON_YARN : Contender.TENON;
        List<Run> baselineRuns = figures.runs(workload, baseline);
        if (contender != baseline && !baselineRuns.isEmpty()) {
            details.add("%.2f times Tenon's".formatted(Run.medianSeconds(runs) / Run.medianSeconds(baselineRuns)));
        }
        if (contender == baseline) {
            details.add("%,d rows".formatted(runs.get(0).rows()));
        }
        // On the cluster the process that is watched is only the client.
        if (!contender.needsCluster()) {
            details.add("%,.0f MB resident".formatted(Run.median(runs, Run::peakBytes) / 1e6));
        }
        if (runs.get(0).outputBytes() > 0) {
            details.add("%,.3f MB written".formatted(Run.median(runs, Run::outputBytes) / 1e6));
        }
        return "%s %.2f s (%s)".formatted(contender, Run.medianSeconds(runs), String.join(", ", details));
    }
}
