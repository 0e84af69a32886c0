package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.yarn.control.ControlClient;
import dev.tenon.yarn.control.Request;
import dev.tenon.yarn.launch.Secret;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.junit.jupiter.api.Test;

/** What is refused, and with which words. */
class BadInputIT {
    private static void assertRefused(String script, int status, String... words) throws Exception {
        try (Run run = new Run(script, "--progress=none").finish(status)) {
            assertThat(run.messages()).startsWith("Error: ").contains(words).doesNotContain("\tat ");
            assertThat(run.messages().lines()).hasSizeLessThan(5);
        }
    }

    @Test
    void aContainerLargerThanTheQueueAllows() throws Exception {
        assertRefused("SET tenon.container.memory=64g; SELECT 1", 2, "65536 MB", "8192 MB", "tenon.container.memory");
    }

    @Test
    void anUnknownQueue() throws Exception {
        assertRefused(
                "SET mapreduce.job.queuename=nightly; SELECT 1",
                2,
                "unknown queue: nightly",
                "mapreduce.job.queuename");
    }

    @Test
    void aResourceManagerThatIsDown() throws Exception {
        // A port that is ours, and on which nobody listens.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + closed.getLocalPort();
            assertRefused(
                    "SET yarn.resourcemanager.address=" + address + "; SELECT 1",
                    1,
                    "ResourceManager at " + address,
                    "Connection refused");
        }
    }

    @Test
    @Slow
    void aResourceManagerThatSaysNothing() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            assertRefused(
                    "SET yarn.resourcemanager.address=127.0.0.1:" + silent.getLocalPort() + "; SELECT 1",
                    1,
                    "no answer");
        }
    }

    @Test
    @Slow
    void aJavaHomeThatTheNodesLack() throws Exception {
        assertRefused("SET tenon.java.home=/no/jdk; SELECT 1", 1, "/no/jdk/bin/java", "tenon.java.home");
    }

    @Test
    void aJavaArchiveThatIsNotThere() throws Exception {
        assertRefused("SET tenon.java.archive=/no/jdk.tar.gz; SELECT 1", 2, "/no/jdk.tar.gz", "tenon.java.archive");
    }

    @Test
    void aFailingJobLeavesTheOldOutput() throws Exception {
        String tables = Events.tables();
        // The footer is sound, so the fault shows only when a task reads the stripe.
        byte[] orc;
        try (var in = Cluster.HDFS.open(Cluster.path("/data/users/0"))) {
            orc = in.readAllBytes();
        }
        Arrays.fill(orc, orc.length / 10, orc.length * 9 / 10, (byte) 0xff);
        try (FSDataOutputStream out = Cluster.HDFS.create(Cluster.path("/data/damaged/part-7"))) {
            out.write(orc);
        }
        Events.write("/failing/out/old", 0, 10, id -> "old");
        FileStatus old = Cluster.HDFS.getFileStatus(Cluster.path("/failing/out/old"));

        assertRefused(tables.replace("/data/users", "/data/damaged") + Events.insertInto("/failing/out"), 1, "part-7");
        assertThat(Cluster.list("/failing")).containsExactly("out");
        assertThat(Cluster.list("/failing/out")).containsExactly("old");
        assertThat(Cluster.HDFS.getFileStatus(old.getPath()).getModificationTime())
                .isEqualTo(old.getModificationTime());
    }

    @Test
    void controlCallsWithoutTheSecret() throws Exception {
        try (Run run = new Run(Events.tables() + Events.SELECT + "; SELECT 1 WHERE false;")) {
            run.awaitOutput();
            ApplicationReport master = Cluster.liveApplications().get(0);

            try (ControlClient stranger =
                    new ControlClient(master.getHost(), master.getRpcPort(), Secret.random(), Cluster.PATIENCE)) {
                assertThatThrownBy(() -> stranger.call(new Request.Finish()))
                        .hasMessageContaining("does not know the application's secret");
            }

            Events.assertRows(run.finish(0).rows());
            assertThat(run.statements())
                    .extracting(statement -> statement.get("applicationId").getAsString())
                    .containsOnly(master.getApplicationId().toString());
        }
    }
}
