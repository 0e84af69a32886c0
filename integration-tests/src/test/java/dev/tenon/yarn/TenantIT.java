package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How much of a shared cluster an application takes, where, and for how long. */
class TenantIT {
    private static final String SMALL_JOIN = "SELECT a.id FROM users a JOIN users b ON a.id = b.id WHERE a.id = 1";

    @AfterEach
    void awaitTheEnd() throws Exception {
        Cluster.awaitNoContainers();
    }

    /** The queue has room for two masters and one worker. */
    @Test
    @Slow
    void aFullQueueEndsAStatementUntilAnIdleWorkerIsGivenBack() throws Exception {
        String[] small = {"tez.queue.name=small", "tenon.master.memory=512", "tenon.container.memory=1024"};
        try (Client first = new Client(small);
                Client second = new Client(small)) {
            Client.finish(
                    first.start("SET tenon.container.idle.seconds=1000;" + Events.insertInto("/tenant/one-worker")));
            Events.assertPublished("/tenant/one-worker");

            // The limit also holds for the master's start, which so must be over before it is lowered.
            Client.finish(second.start("SELECT id FROM users LIMIT 0"));
            assertThatThrownBy(() -> Client.finish(second.start("SET tenon.container.wait.seconds=1;" + SMALL_JOIN)))
                    .hasMessageContaining("Waited 1 s in vain for a container of 1024 MB in queue small");

            Client.finish(first.start("SET tenon.container.idle.seconds=1;" + SMALL_JOIN));
            assertThat(Client.finish(second.start(SMALL_JOIN)).get("rows").getAsInt())
                    .isEqualTo(1);
            assertThat(Cluster.workerContainers(first.application())).isEmpty();
        }
    }

    @Test
    void priorityLabelsAccessAndPrewarmingReachYarn() throws Exception {
        RMNodeLabelsManager labels =
                Cluster.DAEMONS.resourceManager().getRMContext().getNodeLabelManager();
        NodeId blue = Cluster.DAEMONS.nodes().get(1).getNMContext().getNodeId();
        labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance("blue")));
        labels.replaceLabelsOnNode(Map.of(blue, Set.of("blue")));
        try (Client client = new Client(
                "tez.queue.name=small",
                "mapreduce.job.priority=HIGH",
                "mapreduce.job.node-label-expression=blue",
                "mapreduce.job.acl-view-job= analysts",
                "yarn.acl.enable=true",
                "yarn.admin.acl=operator",
                "mapreduce.job.acl-modify-job=carol",
                "mapreduce.job.tags=t1",
                "hive.prewarm.enabled=true",
                "hive.prewarm.numcontainers=2",
                "tenon.container.vcores=1",
                "tenon.container.idle.seconds=1")) {
            // One task, which by itself would get one worker.
            JsonObject statement = Client.finish(client.start("SELECT id FROM users WHERE id = 1"));

            JsonObject containers = statement.getAsJsonObject("containers");
            assertThat(containers.get("started").getAsInt()).isEqualTo(2);
            assertThat(containers.get("memoryMbSeconds").getAsLong())
                    .isBetween(1L, 2 * 1024 * statement.get("millis").getAsLong() / 1000);
            assertThat(statement.get("locality").toString()).isEqualTo("{\"tasks\":1,\"nodeLocal\":1}");
            ApplicationReport report = Cluster.YARN.getApplicationReport(client.application());
            assertThat(report.getPriority().getPriority()).isEqualTo(4);
            assertThat(report.getApplicationTags()).contains("t1");
            assertThat(Cluster.DAEMONS
                            .resourceManager()
                            .getRMContext()
                            .getRMApps()
                            .get(client.application())
                            .getApplicationSubmissionContext()
                            .getAMContainerSpec()
                            .getApplicationACLs())
                    .isEqualTo(Map.of(
                            ApplicationAccessType.VIEW_APP, " analysts", ApplicationAccessType.MODIFY_APP, "carol"));
            // The proxy takes a viewer whom nobody has authenticated for dr.who.
            assertThat(Pages.ask("GET", report.getTrackingUrl()).statusCode()).isEqualTo(403);
            assertThat(Pages.ask("GET", report.getOriginalTrackingUrl()).statusCode())
                    .isEqualTo(403);
            assertThat(Pages.ask("GET", report.getOriginalTrackingUrl(), "Cookie", "proxy-user=operator")
                            .body())
                    .contains("SELECT id FROM users");

            // Longer than the workers may be idle.
            Thread.sleep(1500);
            assertThat(Cluster.workerContainers(client.application()))
                    .extracting(RMContainer::getAllocatedNode)
                    .containsExactly(blue, blue);
        } finally {
            labels.replaceLabelsOnNode(Map.of(blue, Set.of()));
        }
    }
}
