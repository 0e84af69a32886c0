package dev.tenon.yarn;

import static dev.tenon.cluster.Hosts.Daemon.NAME_NODE;
import static dev.tenon.cluster.Hosts.Daemon.NODE_MANAGER;
import static dev.tenon.cluster.Hosts.Daemon.RESOURCE_MANAGER;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.cluster.Hosts;
import dev.tenon.cluster.Hosts.Daemon;
import dev.tenon.cluster.Patience;
import dev.tenon.cluster.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A skewed join on three nodes with two of each master, while something happens to the cluster. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ManyHostsIT {
    /** A node has room for one such worker, beside the master. */
    private static final String ONE_ON_EACH_NODE = "tenon.container.memory=2048";

    /** For tests that hold workers still. */
    private static final String LONG_PATIENCE = "tenon.heartbeat.timeout.seconds=600";

    /** Longer than the client waits at an address where nobody is. */
    private static final Duration ELECTION = Duration.ofSeconds(20);

    private static Hosts hosts;

    @BeforeAll
    static void start() throws Exception {
        Release release =
                new Release(System.getProperty("tenon.test.hadoop", "3.4.3"), Path.of(System.getProperty("java.home")));
        hosts = new Hosts("ha", release, List.of("node1", "node2", "node3"), true);
        hosts.start(Map.of(
                "yarn.nodemanager.address", "0.0.0.0:8041",
                "yarn.nodemanager.recovery.enabled", "true",
                "yarn.nodemanager.recovery.supervised", "true",
                "yarn.resourcemanager.connect.retry-interval.ms", "1000",
                "yarn.resourcemanager.nodes.exclude-path",
                        Files.createFile(excluded()).toString()));
        SkewedJoin.load(hosts);
    }

    private static Path excluded() {
        return hosts.directory.resolve("excluded");
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(hosts).ifPresent(Hosts::close);
    }

    @BeforeEach
    void awaitCalm() throws Exception {
        hosts.awaitNodes();
        Patience.await(
                "the containers have gone",
                () -> hosts.javas("yarn.worker.Worker").isEmpty()
                        && hosts.javas("ApplicationMaster").isEmpty());
    }

    private static SkewedJoin join(String... settings) throws Exception {
        return new SkewedJoin(
                hosts,
                1,
                Stream.concat(Stream.of(ONE_ON_EACH_NODE), Stream.of(settings)).toArray(String[]::new));
    }

    private static void assertNothingRedone(JsonObject statement) {
        assertThat(statement.get("failedAttempts").getAsInt()).isZero();
        assertThat(statement.getAsJsonArray("notes")).isEmpty();
    }

    /** The active one has been killed. It comes back as the standby. */
    private static void completeFailover(Daemon master) throws Exception {
        String dead = hosts.active(master);
        hosts.promote(master, hosts.standby(master));
        hosts.start(dead, master);
    }

    private static void failOver(Daemon master) throws Exception {
        hosts.kill(hosts.active(master), master);
        completeFailover(master);
    }

    /** The times are printed and not judged, since they depend on the machine. */
    @Test
    @Order(1)
    void aPulledCable() throws Exception {
        Duration undisturbed = Duration.ZERO;
        // The first run also uploads the jar and the runtime.
        for (int run = 0; run < 2; run++) {
            try (SkewedJoin join = join()) {
                assertNothingRedone(join.finish());
                undisturbed = join.took();
            }
            awaitCalm();
        }
        try (SkewedJoin join = join()) {
            String node = join.awaitOutputsOnANode();
            assertThat(finishWithout(node, join).get("notes").getAsString()).contains(node + " stopped answering");
            System.out.printf(
                    "The join took %d s undisturbed, and %d s with a cable pulled: %.2f times as long.%n",
                    undisturbed.toSeconds(),
                    join.took().toSeconds(),
                    (double) join.took().toMillis() / undisturbed.toMillis());
        }
    }

    @Test
    @Order(2)
    void aPulledCableOfTheApplicationMastersNode() throws Exception {
        try (SkewedJoin join = join()) {
            join.awaitOutputsOnANode();
            String node = hosts.nodes.stream()
                    .filter(host ->
                            !hosts.network.javas(host, "ApplicationMaster").isEmpty())
                    .findFirst()
                    .orElseThrow();
            assertThat(finishWithout(node, join).get("notes").getAsString()).contains("master was lost");
            System.out.printf(
                    "The join took %d s with the master's cable pulled.%n",
                    join.took().toSeconds());
        }
    }

    private static JsonObject finishWithout(String node, SkewedJoin join) throws Exception {
        hosts.network.pullCable(node);
        try {
            Patience.await("the run has ended", () -> !join.client().isAlive());
        } finally {
            hosts.network.plugIn(node);
        }
        return join.finish();
    }

    @Test
    @Order(3)
    void aNodeManagerThatRestartsLosesNothing() throws Exception {
        try (SkewedJoin join = join()) {
            String node = join.awaitOutputsOnANode();
            hosts.kill(node, NODE_MANAGER);
            try {
                long before = refusals(node);
                join.await("readers have been refused again and again", () -> refusals(node) > before + 30);
            } finally {
                hosts.start(node, NODE_MANAGER);
            }
            assertNothingRedone(join.finish());
        }
    }

    private static long refusals(String host) throws Exception {
        Thread.sleep(200);
        String resets = "awk '/^Tcp: [0-9]/ { print $15 }' /proc/net/snmp";
        return Long.parseLong(hosts.network.shell(host, resets).strip());
    }

    @ParameterizedTest
    @EnumSource(names = {"RESOURCE_MANAGER", "NAME_NODE"})
    void aFailoverBeforeSubmission(Daemon master) throws Exception {
        hosts.kill(hosts.active(master), master);
        try (SkewedJoin join = join()) {
            Thread.sleep(ELECTION.toMillis());
            completeFailover(master);
            assertNothingRedone(join.finish());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RESOURCE_MANAGER", "NAME_NODE"})
    void aFailoverWhileQueued(Daemon master) throws Exception {
        // Containers are granted on a node's heartbeat.
        List<ProcessHandle> nodeManagers = hosts.javas("NodeManager");
        Hosts.signal("STOP", nodeManagers);
        try (SkewedJoin join = join()) {
            try {
                hosts.awaitYarn("apps?states=ACCEPTED", "TENON");
                failOver(master);
            } finally {
                Hosts.signal("CONT", nodeManagers);
            }
            assertNothingRedone(join.finish());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RESOURCE_MANAGER", "NAME_NODE"})
    void aFailoverWhileRunning(Daemon master) throws Exception {
        try (SkewedJoin join = join()) {
            join.awaitOutputsOnANode();
            failOver(master);
            assertNothingRedone(join.finish());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RESOURCE_MANAGER", "NAME_NODE"})
    void aFailoverWhilePublishing(Daemon master) throws Exception {
        try (SkewedJoin join = new SkewedJoin(hosts, 50, ONE_ON_EACH_NODE)) {
            join.await("the client renames", () -> renames(join) > 0);
            hosts.kill(hosts.active(master), master);
            long before = renames(join);
            completeFailover(master);
            assertNothingRedone(join.finish());
            if (master == NAME_NODE) {
                assertThat(renames(join))
                        .as("renames, with those on the second NameNode")
                        .isGreaterThan(before);
            }
        }
    }

    /** By the audit logs of both NameNodes. */
    private static long renames(SkewedJoin join) throws IOException {
        long count = 0;
        for (String boss : List.of(hosts.active(NAME_NODE), hosts.standby(NAME_NODE))) {
            try (Stream<String> lines = Files.lines(hosts.logOf(boss, NAME_NODE))) {
                count += lines.filter(
                                line -> line.contains("cmd=rename") && line.contains("dst=" + join.output() + "/"))
                        .count();
            }
        }
        return count;
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void theFirstMastersHostDropsPackets() throws Exception {
        List<Daemon> masters = List.of(NAME_NODE, RESOURCE_MANAGER);
        for (Daemon master : masters) {
            if (!hosts.active(master).equals("boss1")) {
                failOver(master);
            }
            hosts.awaitStandby(master, "boss2");
        }
        hosts.awaitNodes();
        try (SkewedJoin running = join()) {
            running.awaitOutputsOnANode();
            hosts.network.pullCable("boss1");
            for (Daemon master : masters) {
                hosts.kill("boss1", master);
                hosts.promote(master, "boss2");
            }
            Patience.await("the run has ended", () -> !running.client().isAlive());
            try (SkewedJoin later = join()) {
                finishWithout("boss1", later);
            }
            running.finish();
        } finally {
            hosts.network.plugIn("boss1");
            for (Daemon master : masters) {
                hosts.start("boss1", master);
            }
        }
    }

    @Test
    @Order(4)
    void readsGoToAnObserver() throws Exception {
        String observer = hosts.standby(NAME_NODE);
        hosts.awaitStandby(NAME_NODE, observer);
        hosts.administer(NAME_NODE, "-transitionToObserver", observer);
        try (SkewedJoin join = join(
                "dfs.client.failover.proxy.provider.ha=org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider")) {
            assertNothingRedone(join.finish());
            assertThat(Files.readString(hosts.logOf(observer, NAME_NODE)))
                    .containsPattern("cmd=open\tsrc=/tmp/\\S*/skew/");
        } finally {
            hosts.administer(NAME_NODE, "-transitionToStandby", observer);
        }
    }

    @Test
    @Order(5)
    void aNodeThatIsAddedIsUsedAndThenDrained() throws Exception {
        // The plan is for two such workers, which is all that fit.
        try (SkewedJoin join = new SkewedJoin(hosts, 1, "tenon.container.memory=3072", LONG_PATIENCE)) {
            join.await(
                    "two workers run", () -> hosts.javas("yarn.worker.Worker").size() == 2);
            List<ProcessHandle> held = hosts.javas("yarn.worker.Worker");
            Hosts.signal("STOP", held);
            try {
                hosts.start(Hosts.SPARE_NODE, NODE_MANAGER);
                join.await("the new node has run a task", () -> join.hasOutputs(Hosts.SPARE_NODE));
                List<ProcessHandle> added = hosts.network.javas(Hosts.SPARE_NODE, "yarn.worker.Worker");
                Hosts.signal("STOP", added);
                Files.writeString(excluded(), Hosts.SPARE_NODE + "\n");
                hosts.administer(RESOURCE_MANAGER, "-refreshNodes", "-g", "3600", "-server");
                Hosts.signal("CONT", added);
                join.await("its worker has left", () -> !added.get(0).isAlive());
            } finally {
                Hosts.signal("CONT", held);
            }
            assertNothingRedone(join.finish());
        } finally {
            hosts.kill(Hosts.SPARE_NODE, NODE_MANAGER);
        }
    }
}
