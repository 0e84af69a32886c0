package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.junit.jupiter.api.Test;

/** Input blocks whose replicas are corrupt or missing. It adds a second DataNode to the cluster, for good. */
class ReplicasIT {
    /** Returns the one block of a copy with two replicas. */
    private static ExtendedBlock copyTwice(String source, String copy) throws IOException {
        try (InputStream in = Cluster.HDFS.open(Cluster.path(source));
                OutputStream out = Cluster.HDFS.create(Cluster.path(copy), (short) 2)) {
            in.transferTo(out);
        }
        return DFSTestUtil.getFirstBlock(Cluster.HDFS, Cluster.path(copy));
    }

    @Test
    void oneSoundReplicaSufficesAndNoneFailsTheStatement() throws Exception {
        Events.tables();
        MiniDFSCluster hdfs = Cluster.DAEMONS.hdfs();
        hdfs.startDataNodes(hdfs.getConfiguration(0), 1, true, null, null, new String[] {"localhost"}, null);
        hdfs.waitActive();
        List<String> files = Cluster.list("/data/events");
        for (int index = 0; index < files.size(); index++) {
            ExtendedBlock block = copyTwice("/data/events/" + files.get(index), "/data/replicated/" + index);
            if (index / 2 % 2 == 0) {
                hdfs.corruptReplica(index % 2, block);
            } else {
                hdfs.getMaterializedReplica(index % 2, block).deleteData();
            }
        }
        String join = Events.insertInto("/replicas/out").replace("FROM events", "FROM replicated");
        // HDFS would pause for seconds between its rounds of the replicas.
        try (Client client = new Client("dfs.client.retry.window.base=1")) {
            Client.finish(client.start("CREATE EXTERNAL TABLE replicated (id bigint, user_id bigint, name string)"
                    + " STORED AS ORC LOCATION '/data/replicated';" + join));
            Events.assertPublished("/replicas/out");

            hdfs.corruptBlockOnDataNodesByDeletingBlockFile(copyTwice("/data/events/0", "/data/replicated/doomed"));
            assertThatThrownBy(() -> Client.finish(client.start(join))).hasMessageContaining("/data/replicated/doomed");
            Events.assertPublished("/replicas/out");
            assertThat(Cluster.list("/replicas")).containsExactly("out");
        }
        Cluster.awaitNoContainers();
    }
}
