package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Progress;
import dev.tenon.yarn.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Workers and nodes that are bad before a statement starts. One application with two workers serves all. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UnsoundClusterIT {

    private static Client client;

    @BeforeAll
    static void connect() throws Exception {
        Cluster.awaitNoContainers();
        client = new Client("tenon.containers.max=2", "tenon.container.vcores=1", "tenon.container.idle.seconds=1000");
    }

    @AfterAll
    static void disconnect() throws Exception {
        client.close();
        Cluster.awaitNoContainers();
    }

    /** It comes first because its many tasks leave both workers ready. */
    @Test
    @Order(1)
    void manyConsumersReadTheListOfTheirProducersFromOneFile() throws Exception {
        Cluster.upload(
                "/data/numbers/0",
                IntStream.range(0, 2400).mapToObj(number -> number + "\n").collect(Collectors.joining()));
        Cluster.NewFiles created = new Cluster.NewFiles();

        JsonObject statement = Client.finish(client.start("""
                CREATE EXTERNAL TABLE numbers (n BIGINT) LOCATION '/data/numbers';
                SET mapreduce.job.reduces=240;
                SELECT count(*) FROM (
                  SELECT n % 1200 AS rest FROM (SELECT n FROM numbers GROUP BY n) singles
                  GROUP BY n % 1200 HAVING count(*) = 2 AND max(n) - min(n) = 1200) pairs
                HAVING count(*) = 1200"""));

        assertThat(statement.get("rows").getAsInt()).isEqualTo(1);
        assertThat(created.soFar()).filteredOn(file -> file.contains("-list-")).hasSize(1);
    }

    /** The slow attempt goes on after its twin has won, and must not be heard. */
    @Test
    @Order(2)
    void theTwinOfASlowAttemptWins() throws Exception {
        String copy = "SET mapred.max.split.size=1; SET hive.merge.mapfiles=false; SET tenon.speculation.seconds=1;"
                + "CREATE EXTERNAL TABLE copied (id bigint, user_id bigint, name string) STORED AS ORC LOCATION '/twins/copied';"
                + "INSERT OVERWRITE TABLE copied SELECT * FROM events;";
        List<ProcessHandle> workers = Cluster.processes(Worker.class);
        assertThat(workers).hasSize(2);
        Cluster.signal(workers.get(0), "STOP");
        Future<JsonObject> statement = client.start(copy);
        try {
            Cluster.await(
                    "the other worker has done it all",
                    () -> statement.isDone() || client.progress().stream().anyMatch(UnsoundClusterIT::isCopied));
        } finally {
            Cluster.signal(workers.get(0), "CONT");
        }
        JsonObject report = Client.finish(statement);

        assertThat(report.get("speculativeAttempts").getAsInt()).isPositive();
        assertThat(report.get("failedAttempts").getAsInt()).isZero();
        Client.finish(client.start(Events.insertInto("/twins/joined").replace("FROM events", "FROM copied")));
        Events.assertPublished("/twins/joined");
    }

    private static boolean isCopied(Progress progress) {
        return progress.stages().stream().anyMatch(stage -> stage.rows() == Events.EVENTS);
    }

    @Test
    @Order(3)
    @EnabledOnOs(OS.LINUX)
    void yarnIsToldToAvoidAHostWhereContainersKeepFailing() throws Exception {
        RMContext yarn = Cluster.DAEMONS.resourceManager().getRMContext();
        SchedulerApplicationAttempt attempt = ((AbstractYarnScheduler<?, ?>) yarn.getScheduler())
                .getApplicationAttempt(yarn.getRMApps()
                        .get(client.application())
                        .getCurrentAppAttempt()
                        .getAppAttemptId());
        NodeManager model = Cluster.DAEMONS.nodes().get(0);
        Resource room = yarn.getRMNodes().get(model.getNMContext().getNodeId()).getTotalCapability();
        NodeManager broken = Cluster.DAEMONS.startNode(
                model, "127.0.0.2", Map.of("yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption"));
        String host = broken.getNMContext().getNodeId().getHost();
        try {
            // Until YARN has been told, only the broken node has room for the larger worker.
            offerOnSoundNodes(Resource.newInstance(1024, 1));
            Future<JsonObject> statement = client.start(
                    "SET tenon.container.memory=2048; SET tenon.containers.max=1;" + Events.insertInto("/avoided/out"));
            Cluster.await(
                    "YARN has been told",
                    () -> statement.isDone() || attempt.getBlacklistedNodes().contains(host));
            offerOnSoundNodes(room);

            assertThat(Client.finish(statement).get("notes").getAsString()).contains("kept failing on " + host);
            Events.assertPublished("/avoided/out");
            Cluster.await(
                    "the next statement may use the host again",
                    () -> attempt.getBlacklistedNodes().isEmpty());
        } finally {
            offerOnSoundNodes(room);
            Cluster.DAEMONS.stopNode(broken);
        }
    }

    private static void offerOnSoundNodes(Resource room) throws Exception {
        RMContext yarn = Cluster.DAEMONS.resourceManager().getRMContext();
        for (NodeManager node : Cluster.DAEMONS.nodes()) {
            var id = node.getNMContext().getNodeId();
            yarn.getDispatcher()
                    .getEventHandler()
                    .handle(new RMNodeResourceUpdateEvent(
                            id, ResourceOption.newInstance(room, ResourceOption.OVER_COMMIT_TIMEOUT_MILLIS_DEFAULT)));
            Cluster.await(
                    "the scheduler knows",
                    () -> yarn.getScheduler()
                            .getSchedulerNode(id)
                            .getTotalResource()
                            .equals(room));
        }
    }
}
