package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.cluster.TwoResourceManagers;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FailoverIT {
    @Test
    void aStatementOutlastsFailoversWhileQueuedAndRunningOnAClusterThatGrowsFromNothing() throws Exception {
        try (ForkedCluster cluster = new ForkedCluster("failover", TwoResourceManagers.class)) {
            String script = ForkedCluster.TABLES.replace("/tmp/data", cluster.directory + "/data")
                    + ForkedCluster.ON_YARN + "SET tenon.containers.max=1;" + ForkedCluster.LOAD + ForkedCluster.JOIN
                    + "SET tenon.shuffle=service; SELECT 1;";

            ForkedCluster.Result result = cluster.tenon(
                    Map.of(),
                    script,
                    "--mode=yarn",
                    "--hiveconf=hive.exec.scratchdir=" + cluster.directory.resolve("scratch"));

            result.assertJoinedOnYarn(2);
            assertThat(result.messages())
                    .doesNotContain("master was lost")
                    .contains("offers no mapreduce_shuffle", "tenon.shuffle=auto");
            assertThat(cluster.directory.resolve("failed-over-when-ACCEPTED")).exists();
            assertThat(cluster.directory.resolve("failed-over-when-RUNNING")).exists();
        }
    }
}
