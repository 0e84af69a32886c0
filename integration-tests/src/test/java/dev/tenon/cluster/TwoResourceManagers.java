package dev.tenon.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;

/**
 * YARN over local files, on loopback, without a shuffle service. It fails over when its first application is queued,
 * only then gets a node, and fails over again when that application runs. Each failover leaves a file.
 */
public final class TwoResourceManagers {
    /** Longer than a client waits at an address that has never answered. */
    private static final long ELECTION_MILLIS = 3000;

    private static final StateChangeRequestInfo BY_HAND = new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);

    private TwoResourceManagers() {}

    public static void main(String[] arguments) {
        try {
            run(Path.of(arguments[0]));
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private static void run(Path directory) throws Exception {
        DefaultMetricsSystem.setMiniClusterMode(true);
        SiteFiles.write(directory.resolve("conf"), settings(directory));
        // The daemons keep no data, and a NodeManager takes ten seconds to stop.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Runtime.getRuntime().halt(0);
        }));
        ResourceManager first = start("one");
        ResourceManager second = start("two");
        first.getRMContext().getRMAdminService().transitionToActive(BY_HAND);
        Files.createFile(directory.resolve("ready"));

        failOver(first, RMAppState.ACCEPTED, second, directory);
        NodeManager node = new NodeManager();
        node.init(new YarnConfiguration());
        node.start();
        failOver(second, RMAppState.RUNNING, first, directory);
    }

    private static ResourceManager start(String id) {
        Configuration configuration = new YarnConfiguration();
        configuration.set(YarnConfiguration.RM_HA_ID, id);
        ResourceManager manager = new ResourceManager();
        manager.init(configuration);
        manager.start();
        return manager;
    }

    private static void failOver(ResourceManager from, RMAppState moment, ResourceManager to, Path directory)
            throws Exception {
        Patience.await(
                "an application is " + moment,
                () -> from.getRMContext().getRMApps().values().stream()
                        .anyMatch(application -> application.getState() == moment));
        from.getRMContext().getRMAdminService().transitionToStandby(BY_HAND);
        Files.createFile(directory.resolve("failed-over-when-" + moment));
        Thread.sleep(ELECTION_MILLIS);
        to.getRMContext().getRMAdminService().transitionToActive(BY_HAND);
    }

    private static Map<String, String> settings(Path directory) throws IOException {
        // YARN's launch scripts break on a path with a space.
        Path data = Files.createTempDirectory("tenon-cluster").resolve("data");
        Files.createSymbolicLink(data, directory);
        Map<String, String> settings = new HashMap<>();
        settings.put("hadoop.tmp.dir", data.resolve("tmp").toString());
        settings.put(
                "yarn.application.classpath",
                data.resolve("conf") + "," + Path.of("target/lib/*").toAbsolutePath());
        settings.put("yarn.scheduler.capacity.root.queues", "default");
        settings.put("yarn.scheduler.capacity.root.default.capacity", "100");
        String manager = "yarn.resourcemanager.";
        settings.put(manager + "ha.enabled", "true");
        settings.put(manager + "ha.rm-ids", "one,two");
        settings.put(manager + "ha.automatic-failover.enabled", "false");
        settings.put(manager + "recovery.enabled", "true");
        settings.put(YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS, Interrupter.class.getName());
        settings.put(manager + "fs.state-store.uri", "file:" + data.resolve("state"));
        settings.put(manager + "work-preserving-recovery.scheduling-wait-ms", "0");
        settings.put(manager + "connect.retry-interval.ms", "250");
        settings.put(manager + "nodemanagers.heartbeat-interval-ms", "100");
        List<ServerSocket> taken = new ArrayList<>();
        for (String id : List.of("one", "two")) {
            settings.put(manager + "hostname." + id, "localhost");
            for (String service : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
                ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                taken.add(socket);
                settings.put(manager + service + "address." + id, "localhost:" + socket.getLocalPort());
            }
        }
        for (ServerSocket socket : taken) {
            socket.close();
        }
        String node = "yarn.nodemanager.";
        settings.put(node + "bind-host", "127.0.0.1");
        for (String service : List.of("", "localizer.", "webapp.")) {
            settings.put(node + service + "address", "localhost:0");
        }
        settings.put(node + "log-dirs", data.resolve("logs").toString());
        settings.put(node + "admin-env", "MALLOC_ARENA_MAX=4,JAVA_HOME=" + System.getProperty("java.home"));
        settings.put(node + "disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
        return settings;
    }
}
