package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Listener;
import dev.tenon.api.Mode;
import dev.tenon.api.Tenon;
import dev.tenon.bridge.HiveJars;
import dev.tenon.metastore.MetastoreServer;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.junit.jupiter.api.Test;

/** The main job as a warehouse has it: from the metastore's tables to a new partition, with one changed command. */
class WarehouseIT {
    @Test
    void aSkewedJoinOfTheMetastoresTablesFillsANewPartition() throws Exception {
        MetastoreServer server = MetastoreServer.shared();
        String database = server.newDatabase(Cluster.HDFS.getUri() + "/warehouse/web.db");
        try (Tenon setup = Tenon.builder()
                .hadoop(Cluster.CONFIGURATION)
                .mode(Mode.LOCAL)
                .setting("tenon.catalog", "metastore")
                .setting("hive.metastore.uris", server.uri())
                .setting("tenon.hive.classpath", HiveJars.classPath("4.1"))
                .database(database)
                .build()) {
            String jar = Cluster.HDFS.getUri() + "/warehouse/functions.jar";
            Cluster.HDFS.copyFromLocalFile(Cluster.path(HiveJars.mine().toString()), Cluster.path(jar));
            setup.run(
                    "function",
                    "CREATE FUNCTION same AS 'example.Mine$Same' USING JAR '" + jar + "'",
                    new Listener() {});
            setup.run("setup", Events.tables() + """
                    CREATE TABLE people STORED AS PARQUET AS SELECT id, name FROM users;
                    CREATE TABLE joined (id BIGINT, event STRING, person STRING) PARTITIONED BY (day DATE) STORED AS ORC
                    """, new Listener() {});
        }
        String job = SkewIT.SETTINGS + """
                INSERT OVERWRITE TABLE joined PARTITION (day = '2026-01-31')
                SELECT e.id, same(e.name), same(p.name) FROM events e LEFT JOIN people p ON e.user_id = p.id
                """;

        try (Run run = new Run(
                        job,
                        "--metastore",
                        "--database=" + database,
                        "--hiveconf=hive.metastore.uris=" + server.uri(),
                        "--hiveconf=tenon.hive.classpath=" + HiveJars.classPath("4.1"))
                .finish(0)) {
            JsonObject statement = run.statements().get(0);
            SkewIT.assertHotKeyFollowedUp(statement);
            assertThat(statement.get("mode").getAsString()).isEqualTo("yarn");
            assertThat(statement.get("partitionsWritten").getAsString()).isEqualTo("day=2026-01-31");
        }
        Partition partition = server.partition(database, "joined", "day=2026-01-31");
        assertThat(partition.getParameters()).containsEntry("numRows", String.valueOf(Events.EVENTS));
        Events.assertFiles(partition.getSd().getLocation());
        assertThat(Cluster.list("/warehouse/web.db/joined")).containsExactly("day=2026-01-31");
        assertThat(server.locks(database)).isEmpty();
    }
}
