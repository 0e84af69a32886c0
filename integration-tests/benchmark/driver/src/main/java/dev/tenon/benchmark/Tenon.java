package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tenon, through its command line. A run whose rows differ from a peer's is a failure. */
final class Tenon {
    record Result(Run run, Report report) {}

    // Tenon's defaults, which a trial on smaller tables shrinks, as it does Spark's thresholds.
    private static final long HOT_KEY_ROWS = 100_000;
    private static final long MIN_SPLIT_BYTES = 32 << 20;

    private static final String CODEC = "--hiveconf=orc.compress=ZSTD";

    private final Workspace workspace;
    private final Spark spark;
    private final List<OrcTable> bucketed = new ArrayList<>();

    Tenon(Workspace workspace, Spark spark) {
        this.workspace = workspace;
        this.spark = spark;
    }

    /** The launcher builds what is out of date, which must not happen in a timed run. Starting a cluster builds too. */
    void build() {
        build(Map.of());
    }

    private void build(Map<String, String> environment) {
        Processes.run(List.of(workspace.script("tenon"), "--version"), environment, workspace.fresh("build.log"));
    }

    /** The label tells this run's log from those of the same workload with other settings. */
    Run time(Workload workload, String label, List<String> settings) {
        String name = workload + "-" + label;
        return write(
                name,
                arguments -> launch(name, Benchmark.HEAP, arguments),
                options(workload, settings),
                workload.query(),
                check(workload));
    }

    /** As users run it, and so with ZLIB and the joins of its own choice. */
    Run timeWithoutSettings(Workload workload, String label) {
        String name = workload + "-" + label;
        OrcTable output = new OrcTable(workspace.fresh("tenon-output"));
        List<String> arguments = new ArrayList<>(tables(inputs(workload), OrcTable::location));
        arguments.addAll(List.of("-e", workload.insertInto(output.location(), "STORED AS ORC")));
        return Run.checked(name, launch(name, Benchmark.HEAP, arguments), output, "ZLIB", check(workload));
    }

    /** Confines the whole process, with its compiler and collector, to the first so many cores. */
    Run timeOnCores(Workload workload, int cores) {
        String name = workload + "-cores-" + cores;
        List<String> confinement = List.of("taskset", "--cpu-list", "0-" + (cores - 1));
        return write(
                name,
                arguments -> launch(name, confinement, Benchmark.HEAP, arguments),
                options(workload, List.of()),
                workload.query(),
                check(workload));
    }

    Run timeTenfold(Workload workload, TenfoldTables tenfold) {
        String name = workload + "-tenfold";
        List<String> options = new ArrayList<>(settings(workload, List.of()));
        options.addAll(tables(tenfold.tables(workload), OrcTable::location));
        return write(
                name,
                arguments -> launch(name, Benchmark.HEAP, arguments),
                options,
                workload.query(),
                digest -> digest.mustEqual(tenfold.joined(workload), "the generator"));
    }

    /** Reads Parquet and writes it, with the same codec as for ORC. */
    Run timeOnParquet(Workload workload, ParquetCopies copies) {
        String name = workload + "-parquet";
        copies.make(workspace.tables(workload));
        Path output = workspace.fresh("tenon-output");
        List<String> arguments = new ArrayList<>(settings(workload, List.of("parquet.compression=ZSTD")));
        arguments.addAll(tables(workspace.tables(workload), table -> "file:" + copies.of(table)));
        arguments.addAll(List.of("-e", workload.insertInto("file:" + output, "STORED AS PARQUET")));
        return Run.checked(name, launch(name, Benchmark.HEAP, arguments), new ParquetFolder(output), check(workload));
    }

    Run timeOn(Cluster cluster, Workload workload) {
        return writeOn(cluster, workload, workload + "-yarn", settings(workload, List.of()));
    }

    Result runLocally(Workload workload, String label, List<String> settings) {
        return runLocally(workload, label, Benchmark.HEAP, options(workload, settings), workload.query());
    }

    /** Runs another way to the workload's rows: its query on other tables, or another query. */
    Result runLocally(Workload workload, String label, String heap, List<String> options, String query) {
        String name = workload + "-" + label;
        return reported(
                name,
                options,
                all -> write(name, arguments -> launch(name, heap, arguments), all, query, check(workload)));
    }

    Result runOn(Cluster cluster, Workload workload, String label, List<String> settings) {
        String name = workload + "-" + label;
        return reported(name, settings(workload, settings), all -> writeOn(cluster, workload, name, all));
    }

    Processes.Ended launch(String name, String heap, List<String> arguments) {
        return launch(name, List.of(), heap, arguments);
    }

    /** The options that run a workload in local mode, but for its statement. */
    List<String> options(Workload workload, List<String> settings) {
        List<String> options = new ArrayList<>(settings(workload, settings));
        options.addAll(tables(inputs(workload), OrcTable::location));
        return options;
    }

    /** The options that define tables. */
    static List<String> tables(List<OrcTable> tables, Function<OrcTable, String> location) {
        return tables.stream()
                .map(table -> "--table=" + table.name() + "=" + location.apply(table))
                .toList();
    }

    private Processes.Ended launch(String name, List<String> wrapper, String heap, List<String> arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(workspace.script("tenon"), "--mode", "local"));
        command.addAll(arguments);
        return Processes.run(command, Map.of("TENON_HEAP", heap), workspace.fresh(name + ".log"));
    }

    private Run write(
            String name,
            Function<List<String>, Processes.Ended> launcher,
            List<String> options,
            String query,
            Consumer<Digest> check) {
        OrcTable output = new OrcTable(workspace.fresh("tenon-output"));
        return Run.checked(name, launcher.apply(writing(options, query, output.location())), output, check);
    }

    private Run writeOn(Cluster cluster, Workload workload, String name, List<String> options) {
        List<String> all = new ArrayList<>(List.of(workspace.script("tenon"), "--mode", "yarn"));
        all.addAll(options);
        all.addAll(tables(inputs(workload), cluster::upload));
        Map<String, String> environment =
                Map.of("HADOOP_CONF_DIR", cluster.configurationFolder().toString());
        // For a cluster the launcher has another archive of classes.
        build(environment);
        cluster.awaitQuiet();
        Processes.Ended process = Processes.run(
                writing(all, workload.query(), Cluster.OUTPUT), environment, workspace.fresh(name + ".log"));
        return Run.checked(name, process, cluster.takeOutput(), check(workload));
    }

    /** A report takes time to write and is not a default, so only the suites that read one ask for it. */
    private Result reported(String name, List<String> options, Function<List<String>, Run> runner) {
        Path report = workspace.fresh(name + ".json");
        List<String> all = new ArrayList<>(options);
        all.add("--report=" + report);
        return new Result(runner.apply(all), Report.read(report));
    }

    private static List<String> writing(List<String> options, String query, String output) {
        List<String> arguments = new ArrayList<>(options);
        arguments.addAll(List.of(
                CODEC, "-e", "INSERT OVERWRITE DIRECTORY " + Workload.literal(output) + " STORED AS ORC " + query));
        return arguments;
    }

    private List<String> settings(Workload workload, List<String> more) {
        List<String> settings = new ArrayList<>();
        if (workload.mustShuffle()) {
            settings.add("tenon.join.strategy=shuffle");
        }
        if (workspace.scale() < 1) {
            settings.add("hive.skewjoin.key=" + workspace.scaled(HOT_KEY_ROWS));
            settings.add("hive.skewjoin.mapjoin.min.split=" + workspace.scaled(MIN_SPLIT_BYTES));
        }
        settings.addAll(more);
        return settings.stream().map(setting -> "--hiveconf=" + setting).toList();
    }

    /** Bucketed copies are made anew for each benchmark, since the Tenon that is measured should have written them. */
    private List<OrcTable> inputs(Workload workload) {
        if (!workload.isBucketed()) {
            return workspace.tables(workload);
        }
        if (bucketed.isEmpty()) {
            List<OrcTable> copies = Buckets.copiesIn(workspace.fresh("tenon-buckets"));
            List<String> arguments = new ArrayList<>(tables(workspace.tables(workload), OrcTable::location));
            String script = copies.stream()
                    .map(copy -> "CREATE TABLE copy_%1$s %2$s STORED AS ORC LOCATION %3$s AS SELECT * FROM %1$s"
                            .formatted(copy.name(), Buckets.clause(copy), Workload.literal(copy.location())))
                    .collect(Collectors.joining(";"));
            arguments.addAll(List.of(CODEC, "-e", script));
            launch("tenon-buckets", Benchmark.HEAP, arguments);
            bucketed.addAll(copies);
        }
        return List.copyOf(bucketed);
    }

    private Consumer<Digest> check(Workload workload) {
        return digest -> spark.expectedRows(workload).check(workload, digest);
    }
}
