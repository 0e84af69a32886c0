package dev.tenon.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/**
 * Real daemons on the hosts of a {@link Network}: the masters on {@code boss1} and, for HA, on {@code boss2}, then the nodes, and
 * an {@code edge} for clients. Settings are Hadoop's defaults, but for addresses, folders, sizes and those that are given.
 */
public final class Hosts implements AutoCloseable {
    public static final String EDGE = "edge";
    public static final String SPARE_NODE = "spare";

    public enum Daemon {
        NAME_NODE("hdfs.server.namenode.NameNode"),
        DATA_NODE("hdfs.server.datanode.DataNode"),
        JOURNAL_NODE("hdfs.qjournal.server.JournalNode"),
        RESOURCE_MANAGER("yarn.server.resourcemanager.ResourceManager"),
        NODE_MANAGER("yarn.server.nodemanager.NodeManager");

        private final String main;

        Daemon(String main) {
            this.main = main;
        }
    }

    private static final List<String> BOSSES = List.of("boss1", "boss2");

    public final Path directory;
    public final Network network;
    public final List<String> nodes;

    private final Release release;
    private final boolean ha;
    private final Map<String, Process> daemons = new HashMap<>();
    private final Map<Daemon, String> active =
            new HashMap<>(Map.of(Daemon.NAME_NODE, BOSSES.get(0), Daemon.RESOURCE_MANAGER, BOSSES.get(0)));

    /** Starts nothing but the network. */
    public Hosts(String name, Release release, List<String> nodes, boolean ha) throws Exception {
        this.release = release;
        this.nodes = nodes;
        this.ha = ha;
        directory = Path.of("target", "hosts", name).toAbsolutePath();
        FileUtil.fullyDelete(directory.toFile());
        Files.createDirectories(directory.resolve("logs"));
        network = new Network(
                directory,
                Stream.of(BOSSES, List.of(EDGE, SPARE_NODE), nodes)
                        .flatMap(List::stream)
                        .toList());
    }

    public void start(Map<String, String> chosen) throws Exception {
        release.fetch();
        Map<String, String> settings = settings();
        settings.putAll(chosen);
        SiteFiles.write(configuration(), settings);
        Files.writeString(
                configuration().resolve("log4j.properties"),
                "log4j.logger.org.apache.hadoop.hdfs.server.namenode.FSNamesystem.audit=INFO\n",
                StandardOpenOption.APPEND);
        if (ha) {
            start(EDGE, Daemon.JOURNAL_NODE);
            awaitPage(EDGE + ":8480/jmx", "JournalNode");
        }
        hadoop(BOSSES.get(0), Daemon.NAME_NODE.main, "-format", "-force");
        for (String boss : ha ? BOSSES : BOSSES.subList(0, 1)) {
            if (!boss.equals(BOSSES.get(0))) {
                network.shell(
                        boss,
                        "cp -r \"$1\"/dfs \"$2\"; rm -f \"$2\"/dfs/name/in_use.lock",
                        network.diskOf(BOSSES.get(0)).toString(),
                        network.diskOf(boss).toString());
            }
            start(boss, Daemon.NAME_NODE);
            start(boss, Daemon.RESOURCE_MANAGER);
        }
        if (ha) {
            promote(Daemon.NAME_NODE, BOSSES.get(0));
            promote(Daemon.RESOURCE_MANAGER, BOSSES.get(0));
        }
        for (String node : nodes) {
            start(node, Daemon.DATA_NODE);
            start(node, Daemon.NODE_MANAGER);
        }
        awaitNodes();
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        Path disk = directory.resolve("disk");
        settings.put("hadoop.tmp.dir", disk.toString());
        settings.put("dfs.replication", "2");
        settings.put("dfs.namenode.safemode.extension", "0");
        settings.put("yarn.scheduler.capacity.root.queues", "default");
        settings.put("yarn.scheduler.capacity.root.default.capacity", "100");
        settings.put("yarn.nodemanager.aux-services", "mapreduce_shuffle");
        settings.put("yarn.nodemanager.log-dirs", disk.resolve("logs").toString());
        settings.put("yarn.nodemanager.resource.memory-mb", "3072");
        settings.put("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
        if (!ha) {
            settings.put("fs.defaultFS", "hdfs://boss1:8020");
            settings.put("yarn.resourcemanager.hostname", "boss1");
            return settings;
        }
        settings.put("fs.defaultFS", "hdfs://ha");
        settings.put("dfs.nameservices", "ha");
        settings.put("dfs.ha.namenodes.ha", String.join(",", BOSSES));
        settings.put("dfs.namenode.shared.edits.dir", "qjournal://" + EDGE + ":8485/ha");
        settings.put("dfs.journalnode.edits.dir", disk.resolve("journal").toString());
        settings.put("dfs.ha.tail-edits.in-progress", "true");
        settings.put("dfs.ha.tail-edits.period", "200ms");
        settings.put("dfs.namenode.state.context.enabled", "true");
        // Nothing is fenced by it. The journal admits one writer, and the tests end the ResourceManager themselves.
        settings.put("dfs.ha.fencing.methods", "shell(true)");
        settings.put(
                "dfs.client.failover.proxy.provider.ha",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        settings.put("yarn.resourcemanager.ha.enabled", "true");
        settings.put("yarn.resourcemanager.ha.rm-ids", String.join(",", BOSSES));
        settings.put("yarn.resourcemanager.ha.automatic-failover.enabled", "false");
        settings.put("yarn.resourcemanager.recovery.enabled", "true");
        settings.put("yarn.resourcemanager.fs.state-store.uri", "file:" + directory.resolve("applications"));
        for (String boss : BOSSES) {
            settings.put("dfs.namenode.rpc-address.ha." + boss, boss + ":8020");
            settings.put("dfs.namenode.http-address.ha." + boss, boss + ":9870");
            settings.put("yarn.resourcemanager.hostname." + boss, boss);
        }
        return settings;
    }

    public Path configuration() {
        return directory.resolve("conf");
    }

    /** With the class path and the environment that Hadoop's scripts would give it. */
    public ProcessBuilder java(String host, String main, String... arguments) {
        List<String> command =
                network.on(host, release.java(), "-Xmx400m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
        command.addAll(release.daemonOptions());
        Collections.addAll(
                command,
                "-Djava.net.preferIPv4Stack=true",
                "-Dhadoop.log.dir=" + directory.resolve("logs"),
                "-cp",
                configuration() + ":" + release.jars() + ":" + release.home().resolve("pages"),
                "org.apache.hadoop." + main);
        Collections.addAll(command, arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("HADOOP_") || name.startsWith("TENON_"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", release.javaHome().toString(),
                        "HADOOP_CONF_DIR", configuration().toString(),
                        "HADOOP_COMMON_HOME", release.home().toString(),
                        "MALLOC_ARENA_MAX", "4"));
        return builder;
    }

    private Path hadoop(String host, String main, String... arguments) throws IOException, InterruptedException {
        Path out = directory.resolve("tool.out");
        Path err = directory.resolve("tool.err");
        Process tool = java(host, main, arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        if (tool.waitFor() != 0) {
            throw new IOException(main + " " + List.of(arguments) + " failed: " + Files.readString(err));
        }
        return out;
    }

    /** Returns the file with its output, until the next command. */
    public Path dfs(String... arguments) throws IOException, InterruptedException {
        return hadoop(EDGE, "fs.FsShell", arguments);
    }

    public void administer(Daemon master, String... arguments) throws IOException, InterruptedException {
        hadoop(EDGE, master == Daemon.NAME_NODE ? "hdfs.tools.DFSHAAdmin" : "yarn.client.cli.RMAdminCLI", arguments);
    }

    public Path logOf(String host, Daemon daemon) {
        return directory.resolve("logs").resolve(host + "-" + daemon + ".log");
    }

    public void start(String host, Daemon daemon) throws IOException {
        daemons.put(
                host + daemon,
                java(host, daemon.main)
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                logOf(host, daemon).toFile()))
                        .start());
    }

    public void kill(String host, Daemon daemon) {
        daemons.remove(host + daemon).destroyForcibly().onExit().join();
    }

    public String active(Daemon master) {
        return active.get(master);
    }

    public String standby(Daemon master) {
        return BOSSES.get(1 - BOSSES.indexOf(active(master)));
    }

    /** What an election would end in. The other one must be dead or cut off. */
    public void promote(Daemon master, String boss) throws Exception {
        awaitStandby(master, boss);
        administer(master, "-transitionToActive", "--forceactive", boss);
        active.put(master, boss);
    }

    public void awaitStandby(Daemon master, String boss) throws Exception {
        if (master == Daemon.NAME_NODE) {
            awaitPage(boss + ":9870/jmx?qry=Hadoop:service=NameNode,name=NameNodeStatus", "standby");
        } else {
            awaitPage(boss + ":8088/ws/v1/cluster/info", "STARTED.*STANDBY");
        }
    }

    public void awaitNodes() throws Exception {
        awaitYarn("metrics", "activeNodes\\W+" + nodes.size() + "\\b");
        awaitPage(
                active(Daemon.NAME_NODE) + ":9870/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState",
                "(?s)(?=.*Operational).*NumLiveDataNodes\\W+" + nodes.size() + "\\b");
    }

    /** Waits until a resource of the active ResourceManager's REST interface matches. */
    public void awaitYarn(String resource, String pattern) throws Exception {
        awaitPage(active(Daemon.RESOURCE_MANAGER) + ":8088/ws/v1/cluster/" + resource, pattern);
    }

    private void awaitPage(String page, String pattern) throws Exception {
        Patience.await(page + " shows " + pattern, () -> {
            for (Map.Entry<String, Process> daemon : daemons.entrySet()) {
                if (!daemon.getValue().isAlive()) {
                    throw new IOException(daemon.getKey() + " has ended. See " + directory.resolve("logs"));
                }
            }
            String text = network.shell(EDGE, "curl -s --noproxy '*' -m 20 \"http://$1\" || true", page);
            if (Pattern.compile(pattern).matcher(text).find()) {
                return true;
            }
            Thread.sleep(500);
            return false;
        });
    }

    /** On all nodes. */
    public List<ProcessHandle> javas(String main) {
        List<ProcessHandle> found = new ArrayList<>(network.javas(SPARE_NODE, main));
        nodes.forEach(node -> found.addAll(network.javas(node, main)));
        return found;
    }

    public static void signal(String signal, List<ProcessHandle> processes) throws IOException, InterruptedException {
        for (ProcessHandle process : processes) {
            if (process.isAlive()) {
                Network.run(List.of("sh", "-c", "kill -" + signal + " " + process.pid()));
            }
        }
    }

    @Override
    public void close() {
        network.close();
    }
}
