package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code bin/benchmark}. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        description = "Measures Tenon, and checks its rows against those of its peers.",
        footer = """

                Suites of the main targets, which "targets" stands for:
                  duckdb   W1 to W8 against DuckDB
                  joins    J1 to J6, which write nothing, against DuckDB
                  tpcds    The 103 queries of TPC-DS in one process against DuckDB
                  released W1 to W4 with no settings against the last release, which it
                           clones and builds: time, memory and output size
                  spark    W1 to W9 in local mode against Spark: time, memory and output size
                  cluster  W1 to W9 on the dev cluster against Spark on YARN

                Suites of further targets:
                  hive     W1 to W8 against Hive on Tez
                  queries  The 22 queries of TPC-H in one process against Spark
                  startup  W7 against DuckDB, and on YARN against an idle application
                  growth   W3 and W4 on ten times the rows
                  threads  W1 and W3 with one thread and with two
                  parquet  W3 from and to Parquet, against ORC
                  windows  The latest row of each key, and a running sum, against Spark
                  kinds    strings, columns, nulls and duplicates against Spark

                Suites that you name together share their runs. Their ratios are kept until
                Tenon's jar changes, so the tables of targets can be filled piece by piece.

                Suites with a table of their own:
                  skew     The cost of detection, and of a hot key. Always W3 and W4
                  scaling  A range join against DuckDB; it, an OR and a window on a tenth of the rows
                  memory   W3, W4, wide and documents in 512 MB containers, against ample ones
                  balance  The heaviest task of the inner, left, right, full, semi and anti join
                  layout   W9 against W2, and the rows that a filtered dimension skips
                  readers  Hive and Spark read tables that Tenon wrote

                bin/benchmark kernels [JMH OPTIONS] times the inner loops, by itself.

                Name workloads to run only those; with no suite, they run against Spark,
                or J1 to J6 against DuckDB.
                With no names every suite runs, which takes hours.
                Tables and logs are in target/benchmark, or in TENON_BENCHMARK_DIR.
                The exit status is 1 if a run fails or rows disagree, but not for a missed target.""")
public final class Benchmark implements Callable<Integer> {
    /** Of each engine in local mode. */
    static final String HEAP = "4g";

    /** Tenon uses them all, so Spark gets as many. */
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final String MAIN_SUITES = "targets";

    private final Map<String, Suite> otherSuites = new LinkedHashMap<>();

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "SUITE|WORKLOAD", description = "What to run.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--repeats", defaultValue = "3", description = "Runs per figure, which is their median. Default 3.")
    private int repeats;

    @Option(names = "--scale", defaultValue = "1", description = "The size of the tables, such as 0.01. Default 1.")
    private double scale;

    @Option(names = "--tables-only", description = "Make the tables and DuckDB's answers, and measure nothing.")
    private boolean tablesOnly;

    @Option(names = "--print", description = "Print the ratios that are kept, and measure nothing.")
    private boolean printOnly;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    private Benchmark() {
        otherSuites.put("skew", new SkewSuite());
        otherSuites.put("scaling", new ScalingSuite());
        otherSuites.put("memory", new MemorySuite());
        otherSuites.put("balance", new BalanceSuite());
        otherSuites.put("layout", new LayoutSuite());
        otherSuites.put("readers", new ReadersSuite());
    }

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (repeats < 1 || !(scale >= 0.001 && scale <= 1000)) {
            throw usage("--repeats must be at least 1, and --scale from 0.001 to 1000.");
        }
        List<String> known = Stream.concat(Targets.suites().stream(), otherSuites.keySet().stream())
                .toList();
        List<Workload> workloads = names.stream()
                .filter(name -> !known.contains(name) && !name.equals(MAIN_SUITES))
                .map(this::workload)
                .toList();
        List<String> suites = names.stream()
                .flatMap(name -> name.equals(MAIN_SUITES) ? Targets.mainSuites(workloads).stream() : Stream.of(name))
                .filter(known::contains)
                .distinct()
                .toList();
        for (String suite : suites) {
            if (!otherSuites.containsKey(suite)
                    && Targets.plan(List.of(suite), workloads).isEmpty()) {
                throw usage("The suite " + suite + " runs none of " + workloads + ".");
            }
        }
        if (suites.isEmpty()) {
            suites = workloads.isEmpty() ? known : List.of("spark", "kinds", "joins");
        }
        Map<Workload, Set<Contender>> plan = Targets.plan(suites, workloads);
        List<Suite> others = suites.stream()
                .filter(otherSuites::containsKey)
                .map(otherSuites::get)
                .toList();
        for (Workload workload : workloads) {
            if (others.isEmpty() && !plan.containsKey(workload)) {
                throw usage("None of the suites " + suites + " runs " + workload + ".");
            }
        }
        try {
            return run(plan, others, workloads) ? 0 : 1;
        } catch (RunFailure failure) {
            System.err.println(failure.getMessage());
            return 1;
        }
    }

    /** Returns whether every run succeeded, with the right rows. */
    private boolean run(Map<Workload, Set<Contender>> plan, List<Suite> suites, List<Workload> named) {
        Workspace workspace = new Workspace(
                Path.of(System.getProperty("tenon.project")),
                Path.of(System.getProperty("tenon.benchmark.directory")),
                scale);
        Spark spark = new Spark(workspace);
        Tenon tenon = new Tenon(workspace, spark);
        if (printOnly) {
            tenon.build();
            Targets.print(Ratios.read(Ratios.file(workspace)));
            return true;
        }
        spark.makeTables(Stream.concat(
                        plan.keySet().stream().flatMap(workload -> workload.tables().stream()),
                        suites.stream().flatMap(suite -> suite.tables(named).stream()))
                .toList());
        Suite.Bench bench = new Suite.Bench(workspace, tenon, spark, repeats);
        Contest contest = new Contest(bench, figures -> keep(figures, Ratios.file(workspace)));
        contest.prepare(plan);
        if (tablesOnly) {
            return true;
        }
        System.out.printf(
                "Scale %s, median of %d, %d cores, Java %s. Every figure is of runs with the right rows.%n%n",
                workspace.scaleText(), repeats, CORES, Runtime.version());
        boolean succeeded = true;
        if (!plan.isEmpty()) {
            Figures figures = contest.run(plan);
            Targets.print(Ratios.read(Ratios.file(workspace)));
            succeeded = !figures.hasFailure();
        }
        for (Suite suite : suites) {
            tenon.build();
            ResultTable table = suite.run(bench, suite.workloads(named));
            table.print();
            succeeded &= !table.hasFailure();
        }
        return succeeded;
    }

    private static void keep(Figures figures, Path file) {
        Ratios ratios = Ratios.read(file);
        Targets.ALL.forEach(target -> ratios.add(target, figures));
        ratios.write(file);
    }

    private Workload workload(String name) {
        return Arrays.stream(Workload.values())
                .filter(workload -> !workload.isScript() && workload.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> usage("There is no suite or workload '" + name + "'."));
    }

    private ParameterException usage(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
