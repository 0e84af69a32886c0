package dev.tenon.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.fs.FileUtil;

/** Tuned Spark SQL. It is a peer, the source of expected rows where no other peer runs, and the writer of the tables. */
final class Spark {

    /** The writer's default dictionary, a tree, would take much of Spark's time. */
    private static final String FORMAT =
            "USING orc OPTIONS (compression 'zstd', 'orc.dictionary.implementation' 'hash')";

    /** At the default, 256 MB, Spark does not split even a key that has half of the events. */
    private static final long SKEW_THRESHOLD_BYTES = 32 << 20;

    private static final long ADVISORY_PARTITION_BYTES = 16 << 20;

    /** Spark bounds its batches in rows, and runs out of heap on thousands of 1 MB strings. */
    private static final List<String> SMALL_BATCHES =
            List.of("spark.sql.orc.columnarReaderBatchSize=16", "spark.sql.orc.columnarWriterBatchSize=16");

    private final Workspace workspace;
    private final ExpectedRows expected;

    Spark(Workspace workspace) {
        this.workspace = workspace;
        this.expected = new ExpectedRows(workspace);
    }

    /** Makes those of the tables that are not there yet. */
    void makeTables(Collection<String> names) {
        List<String> missing = names.stream()
                .distinct()
                .filter(name -> !workspace.table(name).exists())
                .toList();
        if (!missing.isEmpty()) {
            System.err.println("Making " + String.join(", ", missing) + " in " + workspace.data() + " ...");
            List<String> arguments = new ArrayList<>(List.of(workspace.data().toString(), workspace.scaleText()));
            arguments.addAll(missing);
            Peer.SPARK.launch(workspace, "tables", "MakeTables", properties("tables", SMALL_BATCHES), arguments);
        }
    }

    /** Whether Spark has written all of a folder. */
    static boolean hasFinished(Path folder) {
        return Files.exists(folder.resolve("_SUCCESS"));
    }

    /** Runs the workload only if no peer has given its rows yet. */
    ExpectedRows expectedRows(Workload workload) {
        if (!expected.areKnown(workload)) {
            run(workload, List.of());
        }
        return expected;
    }

    /** Defines the workload's tables from their folders, and runs it. */
    Run run(Workload workload, List<String> moreSettings) {
        return run(workload, definitions(workload, OrcTable::location), moreSettings);
    }

    /** Runs a workload on tables that {@code definitions} lay out in some other way. */
    Run run(Workload workload, List<String> definitions, List<String> moreSettings) {
        List<String> statements = new ArrayList<>(definitions);
        OrcTable output = new OrcTable(workspace.fresh("spark-output"));
        statements.add(workload.insertInto(output.location(), FORMAT));
        String name = workload + "-spark";
        return Run.checked(
                name,
                runStatements(name, settings(workload, moreSettings), statements),
                output,
                digest -> expected.learnOrCheck(workload, digest));
    }

    /** In client mode, with one executor that has all the cores. Its jars are on the nodes, so it uploads none. */
    Run runOn(Cluster cluster, Workload workload) {
        List<String> statements = new ArrayList<>(definitions(workload, cluster::upload));
        statements.add(workload.insertInto(Cluster.OUTPUT, FORMAT));
        List<String> onYarn = List.of(
                "spark.master=yarn",
                "spark.submit.deployMode=client",
                "spark.yarn.jars=local:" + String.join(",local:", Peer.SPARK.classPath(workspace)),
                "spark.yarn.populateHadoopClasspath=false",
                "spark.executor.instances=1",
                "spark.executor.cores=" + Benchmark.CORES,
                "spark.executor.memory=" + Benchmark.HEAP,
                "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
                "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1");
        String name = workload + "-spark-yarn";
        cluster.awaitQuiet();
        Processes.Ended process = Peer.SPARK.launch(
                workspace,
                name,
                "RunStatements",
                properties(name, settings(workload, onYarn)),
                statements,
                Optional.of(cluster));
        return Run.checked(name, process, cluster.takeOutput(), digest -> expected.learnOrCheck(workload, digest));
    }

    static List<String> definitions(List<OrcTable> tables) {
        return tables.stream()
                .map(table -> definition(table, "", table.location()))
                .toList();
    }

    Processes.Ended runStatements(String name, List<String> settings, List<String> statements) {
        return Peer.SPARK.launch(workspace, name, "RunStatements", properties(name, settings), statements);
    }

    /** Runs a shuffle join in so many partitions, and returns the rows in plus rows out of each of its tasks. */
    List<Long> joinTaskRows(Workload workload, int partitions) {
        Path file = workspace.fresh(workload + "-spark.tasks");
        run(
                workload,
                List.of(
                        "spark.sql.shuffle.partitions=" + partitions,
                        // Neither join tasks nor input files are merged: both would make Spark's balance worse.
                        "spark.sql.adaptive.coalescePartitions.enabled=false",
                        "spark.sql.files.openCostInBytes=128m",
                        "spark.extraListeners=" + Peer.SPARK.className("JoinTaskListener"),
                        "spark.benchmark.taskRows=" + file));
        return Workspace.read(file).lines().map(Long::valueOf).toList();
    }

    private List<String> definitions(Workload workload, Function<OrcTable, String> location) {
        return (workload.isBucketed() ? bucketedCopies() : workspace.tables(workload))
                .stream()
                        .map(table -> definition(
                                table, workload.isBucketed() ? Buckets.clause(table) : "", location.apply(table)))
                        .toList();
    }

    private static String definition(OrcTable table, String layout, String location) {
        return "CREATE TABLE %s (%s) USING orc %s LOCATION %s"
                .formatted(table.name(), table.columns(), layout, Workload.literal(location));
    }

    /** Made once. With one file for each bucket, Spark need not sort. */
    private List<OrcTable> bucketedCopies() {
        Path folder = workspace.data().resolve("spark-buckets");
        List<OrcTable> copies = Buckets.copiesIn(folder);
        if (!copies.stream().map(OrcTable::directory).allMatch(Spark::hasFinished)) {
            System.err.println("Making Spark's bucketed copies in " + folder + " ...");
            FileUtil.fullyDelete(folder.toFile());
            List<String> statements = new ArrayList<>(definitions(workspace.tables(Workload.W9)));
            copies.forEach(copy -> statements.add(
                    "CREATE TABLE copy_%1$s %2$s %3$s LOCATION %4$s AS SELECT /*+ REPARTITION(%5$d, %6$s) */ * FROM %1$s"
                            .formatted(
                                    copy.name(),
                                    FORMAT,
                                    Buckets.clause(copy),
                                    Workload.literal(copy.location()),
                                    Buckets.COUNT,
                                    Buckets.key(copy))));
            runStatements("spark-buckets", List.of(), statements);
            copies.forEach(OrcTable::deleteChecksums);
        }
        return copies;
    }

    private static List<String> settings(Workload workload, List<String> more) {
        List<String> settings = new ArrayList<>(
                List.of("spark.sql.autoBroadcastJoinThreshold=" + (workload.mayBroadcast() ? "16m" : "-1")));
        if (workload == Workload.DOCUMENTS) {
            settings.addAll(SMALL_BATCHES);
        }
        if (workload.isBucketed()) {
            settings.add("spark.sql.legacy.bucketedTableScan.outputOrdering=true");
        }
        settings.addAll(more);
        return settings;
    }

    /** Of two values for a property, the later counts. */
    private List<String> properties(String name, List<String> settings) {
        List<String> properties = new ArrayList<>(List.of(
                "spark.master=local[" + Benchmark.CORES + "]",
                "spark.app.name=" + name,
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.driver.bindAddress=127.0.0.1",
                "spark.local.dir=" + workspace.fresh("spark-scratch"),
                "spark.sql.session.timeZone=UTC",
                "spark.sql.adaptive.enabled=true",
                "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=" + workspace.scaled(SKEW_THRESHOLD_BYTES),
                "spark.sql.adaptive.advisoryPartitionSizeInBytes=" + workspace.scaled(ADVISORY_PARTITION_BYTES)));
        properties.addAll(settings);
        return properties;
    }
}
