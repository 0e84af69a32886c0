package dev.tenon.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** A running {@code bin/dev-cluster}, whose NodeManagers kill a container that uses more memory than it was granted. */
final class Cluster implements AutoCloseable {
    static final String OUTPUT = "/output";

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Workspace workspace;
    private final Path configurationFolder;
    private final Configuration configuration = new Configuration();
    private final Map<OrcTable, String> uploaded = new HashMap<>();

    Cluster(Workspace workspace) {
        this.workspace = workspace;
        run(List.of("start", "yarn.nodemanager.pmem-check-enabled=true"), "cluster-start");
        configurationFolder =
                Path.of(run(List.of("conf"), "cluster-conf").lines().get(0));
        for (String file : List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml")) {
            configuration.addResource(hadoopPath(configurationFolder.resolve(file)));
        }
    }

    Path configurationFolder() {
        return configurationFolder;
    }

    /** Copies a table to HDFS, unless it is there, and returns its location. */
    String upload(OrcTable table) {
        if (!uploaded.containsKey(table)) {
            String location = "/data/" + uploaded.size() + "/" + table.name();
            try (FileSystem hdfs = FileSystem.newInstance(configuration)) {
                org.apache.hadoop.fs.Path target = hdfs.makeQualified(new org.apache.hadoop.fs.Path(location));
                hdfs.copyFromLocalFile(hadoopPath(table.directory()), target);
                uploaded.put(table, target.toString());
            } catch (IOException failure) {
                throw new RunFailure("Cannot copy " + table.name() + " to HDFS: " + failure, failure);
            }
        }
        return uploaded.get(table);
    }

    /** Runs a jar as {@code yarn jar} does, and waits until the client has ended. */
    Processes.Ended submit(Path jar, List<String> arguments, String name) {
        List<String> command = new ArrayList<>(List.of("jar", jar.toString()));
        command.addAll(arguments);
        awaitQuiet();
        return run(command, name);
    }

    /** Containers outlast their client, and would take cores from the next run. */
    void awaitQuiet() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(configuration);
            yarn.start();
            while (yarn.getNodeReports().stream().anyMatch(node -> node.getNumContainers() > 0)) {
                if (System.nanoTime() - deadline > 0) {
                    throw new RunFailure("The containers of an earlier run have not ended.");
                }
                Thread.sleep(100);
            }
        } catch (IOException | YarnException | InterruptedException failure) {
            throw new RunFailure("Cannot ask the dev cluster for its containers: " + failure, failure);
        }
    }

    /** Moves {@link #OUTPUT} to the local disk. */
    OrcTable takeOutput() {
        Path local = workspace.fresh("cluster-output");
        try (FileSystem hdfs = FileSystem.newInstance(configuration)) {
            hdfs.copyToLocalFile(true, new org.apache.hadoop.fs.Path(OUTPUT), hadoopPath(local), true);
        } catch (IOException failure) {
            throw new RunFailure("Cannot fetch the output from HDFS: " + failure, failure);
        }
        return new OrcTable(local);
    }

    @Override
    public void close() {
        run(List.of("stop"), "cluster-stop");
    }

    private Processes.Ended run(List<String> arguments, String name) {
        List<String> command = new ArrayList<>(List.of(workspace.script("dev-cluster")));
        command.addAll(arguments);
        return Processes.run(command, Map.of(), workspace.fresh(name + ".log"));
    }

    private static org.apache.hadoop.fs.Path hadoopPath(Path local) {
        return new org.apache.hadoop.fs.Path(local.toUri());
    }
}
