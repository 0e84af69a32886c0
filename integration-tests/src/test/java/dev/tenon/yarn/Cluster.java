package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.cluster.DevCluster;
import dev.tenon.cluster.Patience;
import dev.tenon.yarn.master.ApplicationMaster;
import dev.tenon.yarn.worker.Worker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSInotifyEventInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.inotify.Event;
import org.apache.hadoop.hdfs.inotify.EventBatch;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/** The one cluster that all the integration tests share, started by the first that needs it. */
final class Cluster {
    static final Path DIRECTORY = Path.of("target", "test-cluster").toAbsolutePath();
    static final Path CONFIGURATION_DIRECTORY;
    static final Configuration CONFIGURATION = new YarnConfiguration();
    static final DistributedFileSystem HDFS;
    static final DevCluster DAEMONS;
    static final YarnClient YARN = YarnClient.createYarnClient();

    static final Duration PATIENCE = Patience.LIMIT;

    static {
        try {
            DAEMONS = new DevCluster(DIRECTORY, settings());
            CONFIGURATION_DIRECTORY = DAEMONS.configurationDirectory();
            for (String file : List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml")) {
                CONFIGURATION.addResource(
                        CONFIGURATION_DIRECTORY.resolve(file).toUri().toURL());
            }
            HDFS = (DistributedFileSystem) FileSystem.get(CONFIGURATION);
            YARN.init(CONFIGURATION);
            YARN.start();
        } catch (Exception failure) {
            throw new IllegalStateException("The cluster did not start", failure);
        }
    }

    private Cluster() {}

    private static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        // Short runs must not be over before the memory check has looked at them.
        settings.put(YarnConfiguration.NM_CONTAINER_MON_INTERVAL_MS, "500");
        // For encryption zones. Every process reads the keys from this file, so no key server is needed.
        settings.put(
                "hadoop.security.key.provider.path",
                "jceks://file"
                        + DIRECTORY.resolve("cluster-data/keys.jks").toUri().getRawPath());
        // Oozie acts in the name of a workflow's owner.
        settings.put("hadoop.proxyuser." + System.getProperty("user.name") + ".hosts", "127.0.0.1");
        settings.put("hadoop.proxyuser." + System.getProperty("user.name") + ".users", System.getProperty("user.name"));
        settings.put(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, "10");
        settings.put(YarnConfiguration.NODE_LABELS_ENABLED, "true");
        settings.put(
                YarnConfiguration.FS_NODE_LABELS_STORE_ROOT_DIR, "file:" + DIRECTORY.resolve("cluster-data/labels"));
        // The queue named small holds 2048 MB, and all of any node labelled blue.
        Map.of(
                        "queues", "default,small",
                        "default.capacity", "87.5",
                        "default.user-limit-factor", "2",
                        "small.capacity", "12.5",
                        "small.maximum-capacity", "12.5",
                        "accessible-node-labels.blue.capacity", "100",
                        "small.accessible-node-labels", "blue",
                        "small.accessible-node-labels.blue.capacity", "100")
                .forEach((name, value) -> settings.put("yarn.scheduler.capacity.root." + name, value));
        return settings;
    }

    static void upload(String file, String text) throws IOException {
        try (OutputStream out = HDFS.create(path(file))) {
            out.write(text.getBytes(UTF_8));
        }
    }

    /** Those that the ResourceManager has granted to an application, but for its master's. */
    static List<RMContainer> workerContainers(ApplicationId application) {
        ApplicationAttemptId attempt = DAEMONS.resourceManager()
                .getRMContext()
                .getRMApps()
                .get(application)
                .getCurrentAppAttempt()
                .getAppAttemptId();
        return DAEMONS
                .resourceManager()
                .getResourceScheduler()
                .getSchedulerAppInfo(attempt)
                .getLiveContainers()
                .stream()
                .filter(container -> !container.isAMContainer())
                .toList();
    }

    static void awaitNoContainers() throws Exception {
        await(
                "the applications and their containers have gone",
                () -> liveApplications().isEmpty()
                        && processes(Worker.class).isEmpty()
                        && processes(ApplicationMaster.class).isEmpty());
    }

    static org.apache.hadoop.fs.Path path(String name) {
        return new org.apache.hadoop.fs.Path(name);
    }

    /** The names in a directory of HDFS, hidden ones included; none if it does not exist. */
    static List<String> list(String directory) throws IOException {
        return !HDFS.exists(path(directory))
                ? List.of()
                : Arrays.stream(HDFS.listStatus(path(directory)))
                        .map(file -> file.getPath().getName())
                        .toList();
    }

    static List<ApplicationReport> liveApplications() throws Exception {
        return YARN.getApplications(EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING));
    }

    /** The containers' JVMs that run a main class. The NodeManagers are in this JVM, so these descend from it. */
    static List<ProcessHandle> processes(Class<?> main) {
        return processes(main.getName());
    }

    static List<ProcessHandle> processes(String main) {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info().commandLine().orElse("").contains(main))
                .toList();
    }

    static void signal(ProcessHandle process, String signal) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        Patience.await(what, condition);
    }

    /** The files that are created on HDFS from now on, by the NameNode's edit log. */
    static final class NewFiles {
        private final DFSInotifyEventInputStream edits;
        private final List<String> paths = new ArrayList<>();

        NewFiles() throws IOException {
            // Each look reads the open segment of the log from its start, and must be quick enough to catch a join half
            // way.
            HDFS.rollEdits();
            edits = HDFS.getInotifyEventStream();
        }

        List<String> soFar() throws Exception {
            for (EventBatch batch = edits.poll(); batch != null; batch = edits.poll()) {
                for (Event event : batch.getEvents()) {
                    if (event instanceof Event.CreateEvent created
                            && created.getiNodeType() == Event.CreateEvent.INodeType.FILE) {
                        paths.add(created.getPath());
                    }
                }
            }
            return paths;
        }
    }
}
