package dev.tenon.yarn;

import dev.tenon.storage.publish.Bench;
import dev.tenon.storage.publish.WholeVersionsContract;
import java.util.UUID;

/** Writers that are killed, and queries that overlap them, on HDFS. */
class WholeVersionsIT extends WholeVersionsContract {
    @Override
    protected Bench bench() {
        return new Bench(Cluster.HDFS, false);
    }

    @Override
    protected String newDirectory() {
        return "/versions/" + UUID.randomUUID();
    }
}
