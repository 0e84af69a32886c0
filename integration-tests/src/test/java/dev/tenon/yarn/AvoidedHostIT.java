package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A third node, with a host name of its own, on which no Java starts. */
class AvoidedHostIT {
    private Client client;

    @BeforeEach
    void connect() throws Exception {
        Cluster.awaitNoContainers();
        client = new Client();
    }

    @AfterEach
    void disconnect() throws Exception {
        client.close();
        Cluster.awaitNoContainers();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    @Slow
    void yarnIsToldToAvoidAHostWhereContainersKeepFailing() throws Exception {
        Client.finish(client.start("SELECT id FROM users LIMIT 0"));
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
            // Until YARN has been told, only the broken node has room for a worker.
            offer(Cluster.DAEMONS.nodes(), Resource.newInstance(1024, 1));
            Future<JsonObject> statement = client.start(
                    "SET tenon.container.memory=2048; SET tenon.containers.max=1;" + Events.insertInto("/avoided/out"));
            Cluster.await(
                    "YARN has been told",
                    () -> statement.isDone() || attempt.getBlacklistedNodes().contains(host));
            offer(Cluster.DAEMONS.nodes(), room);

            assertThat(Client.finish(statement).get("notes").getAsString()).contains("kept failing on " + host);
            Events.assertPublished("/avoided/out");
            Cluster.await(
                    "the next statement may use the host again",
                    () -> attempt.getBlacklistedNodes().isEmpty());
        } finally {
            offer(Cluster.DAEMONS.nodes(), room);
            // To stop it would end the web pages of all nodes, which share one Guice filter.
            offer(List.of(broken), Resource.newInstance(0, 0));
        }
    }

    private static void offer(List<NodeManager> nodes, Resource room) throws Exception {
        RMContext yarn = Cluster.DAEMONS.resourceManager().getRMContext();
        for (NodeManager node : nodes) {
            var id = node.getNMContext().getNodeId();
            // A node that has just registered reaches the scheduler by an event, and an update before that is dropped.
            Cluster.await(
                    "the scheduler has the node", () -> yarn.getScheduler().getSchedulerNode(id) != null);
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
