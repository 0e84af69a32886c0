package dev.tenon.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;

/**
 * One DataNode and two NodeManagers, whose containers are real processes with a stock class path: Hadoop's client jars,
 * without MapReduce. A JVM can host one such cluster, until it ends. Its working directory must be the checkout.
 */
public final class DevCluster {
    private static final int NODE_MANAGERS = 2;
    private static final Path HADOOP_JARS = Path.of("target", "lib").toAbsolutePath();

    private final Path directory;
    private final MiniDFSCluster hdfs;
    private final MiniYARNCluster yarn;
    private final List<NodeManager> nodes = new ArrayList<>();

    /** Takes the directory, then settings as {@code KEY=VALUE}, and runs until it is stopped by a signal. */
    public static void main(String[] arguments) {
        try {
            Map<String, String> settings = new HashMap<>();
            for (String setting : Arrays.asList(arguments).subList(1, arguments.length)) {
                String[] parts = setting.split("=", 2);
                settings.put(parts[0], parts[1]);
            }
            new DevCluster(Path.of(arguments[0]), settings).announce();
            new CountDownLatch(1).await();
        } catch (Throwable failure) {
            failure.printStackTrace();
            // The daemons that did start would keep the JVM alive.
            System.exit(1);
        }
    }

    public DevCluster(Path directory, Map<String, String> overrides)
            throws IOException, YarnException, InterruptedException, IllegalAccessException {
        this.directory = directory.toAbsolutePath();
        Loopback.confineHadoop();
        Path data = emptyDataDirectory();
        Map<String, String> settings = settings(data);
        settings.putAll(overrides);
        Configuration configuration = new YarnConfiguration(new HdfsConfiguration());
        settings.forEach(configuration::set);

        hdfs = new MiniDFSCluster.Builder(configuration, hdfsDirectory(data).toFile())
                .hosts(new String[] {"localhost"})
                .build();
        settings.put(FileSystem.FS_DEFAULT_NAME_KEY, hdfs.getURI().toString());
        makeSharedTemporaryDirectory(hdfs.getFileSystem());
        hdfs.getFileSystem().mkdirs(hdfs.getFileSystem().getHomeDirectory());

        // MiniYARNCluster takes its directory from nowhere else.
        System.setProperty("test.build.data", data.toString());
        yarn = new MiniYARNCluster("yarn", NODE_MANAGERS, 1, 1);
        ShutdownHookManager.get().addShutdownHook(this::endContainers, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
        yarn.init(configuration);
        yarn.start();
        if (!yarn.waitForNodeManagersToConnect(60_000)) {
            throw new IOException("The NodeManagers did not reach the ResourceManager within a minute.");
        }
        for (String address : List.of(
                YarnConfiguration.RM_ADDRESS,
                YarnConfiguration.RM_SCHEDULER_ADDRESS,
                YarnConfiguration.RM_ADMIN_ADDRESS,
                YarnConfiguration.RM_WEBAPP_ADDRESS)) {
            settings.put(address, yarn.getConfig().get(address));
        }
        // The ResourceManager noted its proxy's address before it had a port, and would give tracking URLs with port 0.
        FieldUtils.writeField(
                resourceManager().getRMContext(),
                "proxyHostAndPort",
                settings.get(YarnConfiguration.RM_WEBAPP_ADDRESS),
                true);
        IntStream.range(0, NODE_MANAGERS).mapToObj(yarn::getNodeManager).forEach(nodes::add);
        SiteFiles.write(configurationDirectory(), settings);
    }

    public NameNode nameNode() {
        return hdfs.getNameNode();
    }

    /** They would outlive this JVM. The daemons keep no data, and a NodeManager takes ten seconds to stop. */
    private void endContainers() {
        resourceManager().stop();
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    static void makeSharedTemporaryDirectory(FileSystem fileSystem) throws IOException {
        FileSystem.mkdirs(fileSystem, new org.apache.hadoop.fs.Path("/tmp"), new FsPermission("1777"));
    }

    /** A link to it, among the temporary files, since YARN's launch scripts break on a path with a space. */
    private Path emptyDataDirectory() throws IOException {
        Path data = directory.resolve("cluster-data");
        FileUtil.fullyDelete(data.toFile(), true);
        Files.createDirectories(data);
        Path folder = Files.createTempDirectory("tenon-cluster");
        Path link = Files.createSymbolicLink(folder.resolve("data"), data);
        folder.toFile().deleteOnExit();
        link.toFile().deleteOnExit();
        return link;
    }

    /** A DataNode follows the link, and takes the URI of its folder for a format string, in which %20 is an error. */
    private static Path hdfsDirectory(Path data) throws IOException {
        if (!data.toRealPath().toUri().toString().contains("%")) {
            return data.resolve("hdfs");
        }
        Path folder = Files.createTempDirectory("tenon-hdfs");
        ShutdownHookManager.get().addShutdownHook(() -> FileUtil.fullyDelete(folder.toFile()), 0);
        return folder;
    }

    private Map<String, String> settings(Path data) {
        Map<String, String> settings = new TreeMap<>();
        Configuration documented = new Configuration(false);
        for (String file : List.of("yarn-site.xml", "capacity-scheduler.xml")) {
            documented.addResource(
                    new org.apache.hadoop.fs.Path(Path.of("yarn-conf", file).toUri()));
        }
        documented.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));

        settings.put("hadoop.tmp.dir", data.resolve("tmp").toString());
        settings.put("dfs.replication", "1");
        // Otherwise every client but Tenon would sleep for 400 ms at the end of most small files.
        settings.put("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
        settings.put("dfs.client.block.write.locateFollowingBlock.retries", "16");
        settings.put("yarn.application.classpath", configurationDirectory() + "," + HADOOP_JARS + "/*");
        // Containers inherit the variable. The setting is second best, since it is appended to a container's own value.
        if (System.getenv("JAVA_HOME") == null) {
            settings.put("yarn.nodemanager.admin-env.JAVA_HOME", System.getProperty("java.home"));
        }

        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            settings.put(daemon + ".hostname", "localhost");
            settings.put(daemon + ".bind-host", "127.0.0.1");
        }
        settings.put("mapreduce.shuffle.port", "0");

        settings.put("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "8192");
        settings.put(
                "yarn.nodemanager.resource.cpu-vcores",
                String.valueOf(Runtime.getRuntime().availableProcessors()));
        settings.put("yarn.scheduler.minimum-allocation-mb", "128");
        settings.put("yarn.scheduler.capacity.root.queues", "default");
        settings.put("yarn.scheduler.capacity.root.default.capacity", "100");

        // Otherwise the mini cluster turns the memory check off.
        settings.put("yarn.minicluster.control-resource-monitoring", "true");
        // Containers are granted on a node's heartbeat, and two nodes can afford many.
        settings.put("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
        // A developer's disk is often fuller than the 90% at which a node gives up.
        settings.put("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
        return settings;
    }

    void announce() throws IOException {
        String addresses = "HDFS is at " + hdfs.getURI() + " and the ResourceManager's pages at http://"
                + yarn.getConfig().get(YarnConfiguration.RM_WEBAPP_ADDRESS) + "/\n";
        Files.move(Files.writeString(directory.resolve("ready.new"), addresses), directory.resolve("ready"));
    }

    public List<NodeManager> nodes() {
        return List.copyOf(nodes);
    }

    public ResourceManager resourceManager() {
        return yarn.getResourceManager();
    }

    /** Stops a node, with its containers and its shuffle service, and starts one with empty disks in its place. */
    public void replaceNode(NodeManager old) throws IOException {
        stopNode(old);
        nodes.set(nodes.indexOf(old), startNode(old, "localhost", Map.of()));
    }

    private void stopNode(NodeManager node) {
        NodeId id = node.getNMContext().getNodeId();
        node.getNMContext().getAuxServices().stop();
        new Thread(node::stop, "stopping-node").start();
        // The ResourceManager would come to this by itself, in ten minutes.
        resourceManager()
                .getRMContext()
                .getDispatcher()
                .getEventHandler()
                .handle(new RMNodeEvent(id, RMNodeEventType.EXPIRE));
    }

    /** Starts a node like another, with empty disks. The host must be a loopback address, of which Linux has many. */
    public NodeManager startNode(NodeManager model, String host, Map<String, String> settings) throws IOException {
        Configuration configuration = new YarnConfiguration(model.getConfig());
        for (String disks : List.of(YarnConfiguration.NM_LOCAL_DIRS, YarnConfiguration.NM_LOG_DIRS)) {
            configuration.set(
                    disks,
                    Files.createDirectory(Path.of(configuration.get(disks) + "-" + host))
                            .toString());
        }
        for (String address : List.of(
                YarnConfiguration.NM_ADDRESS,
                YarnConfiguration.NM_LOCALIZER_ADDRESS,
                YarnConfiguration.NM_WEBAPP_ADDRESS)) {
            configuration.set(address, host + ":0");
        }
        configuration.set(
                YarnConfiguration.NM_BIND_HOST, InetAddress.getByName(host).getHostAddress());
        configuration.set("mapreduce.shuffle.port", "0");
        configuration.set(
                YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS,
                yarn.getConfig().get(YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS));
        settings.forEach(configuration::set);
        NodeManager fresh = new NodeManager();
        fresh.init(configuration);
        fresh.start();
        return fresh;
    }

    public MiniDFSCluster hdfs() {
        return hdfs;
    }

    /** The folder of the {@code *-site.xml} files. */
    public Path configurationDirectory() {
        return directory.resolve("conf");
    }
}
