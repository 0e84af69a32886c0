package dev.tenon.yarn;

import static dev.tenon.yarn.Cluster.HDFS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.fs.FileSystems;
import dev.tenon.operator.exchange.FileShuffleStore;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.storage.publish.Bench;
import java.io.IOException;
import java.io.InputStream;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.CreateEncryptionZoneFlag;
import org.apache.hadoop.hdfs.client.HdfsAdmin;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What HDFS attaches to a table's directory outlasts every statement, and encrypted rows stay in their zone. */
class DirectoriesIT {
    private static final String KEY = "tables";
    private static final String SECRET = "a secret salary";

    @BeforeAll
    static void createTheKey() throws Exception {
        KeyProvider keys = Cluster.DAEMONS.nameNode().getNamesystem().getProvider();
        keys.createKey(KEY, new KeyProvider.Options(Cluster.CONFIGURATION));
        keys.flush();
        HDFS.getClient().setKeyProvider(keys);
    }

    private static Configuration configuration() {
        Configuration configuration = FileSystems.newConfiguration();
        configuration.addResource(Cluster.CONFIGURATION);
        configuration.set("fs.trash.interval", "1440");
        return configuration;
    }

    private static Run runAs(String user, Configuration configuration, String script) throws Exception {
        UserGroupInformation identity = UserGroupInformation.createUserForTesting(user, new String[] {"finance"});
        try {
            return identity.doAs((PrivilegedExceptionAction<Run>)
                    () -> Run.withoutTables().hadoop(configuration).run(script));
        } finally {
            FileSystem.closeAllForUGI(identity);
        }
    }

    private static Run runAs(String user, String script) throws Exception {
        return runAs(user, configuration(), script);
    }

    private static Path directory(String name, String owner, String mode) throws IOException {
        Path directory = new Path(name);
        FileSystem.mkdirs(HDFS, directory, new FsPermission(mode));
        HDFS.setOwner(directory, owner, "finance");
        return directory;
    }

    private static Path zone(Path directory) throws IOException {
        new HdfsAdmin(HDFS.getUri(), Cluster.CONFIGURATION)
                .createEncryptionZone(directory, KEY, EnumSet.of(CreateEncryptionZoneFlag.PROVISION_TRASH));
        return directory;
    }

    private static List<Object> attributes(Path directory) throws IOException {
        return List.of(
                ((org.apache.hadoop.hdfs.protocol.HdfsFileStatus) HDFS.getFileStatus(directory)).getFileId(),
                HDFS.getAclStatus(directory),
                HDFS.getFileStatus(directory).getPermission(),
                HDFS.getEZForPath(directory),
                HDFS.getQuotaUsage(directory).getQuota(),
                HDFS.getStoragePolicy(directory).getName());
    }

    /** The content of the files below a directory that have any. */
    private static List<String> texts(String directory) throws IOException {
        List<String> texts = new ArrayList<>();
        for (String name : new Bench(HDFS, false).tree(directory)) {
            Path file = new Path(directory + "/" + name);
            if (HDFS.getFileStatus(file).getLen() > 0) {
                try (InputStream in = HDFS.open(file)) {
                    texts.add(new String(in.readAllBytes(), UTF_8).strip());
                }
            }
        }
        return texts;
    }

    @Test
    void anOrcFileHasTheBlocksThatItsStripesArePaddedFor() throws Exception {
        directory("/padded", "owner", "770");

        runAs("owner", "SET orc.block.size=3145728; INSERT OVERWRITE DIRECTORY '/padded/t' STORED AS ORC SELECT 1");

        assertThat(HDFS.listStatus(
                        new Path("/padded/t"), file -> !file.getName().matches("[._].*")))
                .extracting(FileStatus::getBlockSize)
                .containsExactly(3145728L);
    }

    @Test
    void aTaskOpensAShuffleFileOnceForAllItsPartitions() throws Exception {
        try (FileShuffleStore store = new FileShuffleStore(HDFS.getUri() + "/shuffled", configuration())) {
            ShuffleFile file =
                    store.write("a", List.of(List.of(new byte[] {7}), List.of(), List.of(new byte[] {8, 9})));
            StorageStatistics calls = FileSystem.getGlobalStorageStatistics().get("DFSOpsCountStatistics");
            long opened = calls.getLong("op_open");
            List<String> segments = new ArrayList<>();

            for (int partition : List.of(2, 0, 1)) {
                store.read(
                        List.of(file),
                        partition,
                        (unused, in, length) -> segments.add(Arrays.toString(in.readNBytes((int) length))));
            }

            assertThat(segments).containsExactly("[8, 9]", "[7]", "[]");
            assertThat(calls.getLong("op_open") - opened).isEqualTo(1);
        }
    }

    @Test
    void zoneGroupAclsQuotaAndSnapshotsStayAndNewFilesInheritThem() throws Exception {
        // Its writer may neither list nor write to the parent.
        FileSystem.mkdirs(HDFS, new Path("/kept"), new FsPermission("711"));
        Path table = zone(directory("/kept/t", "owner", "770"));
        HDFS.modifyAclEntries(
                table, AclEntry.parseAclSpec("user:auditor:r-x,default:user:auditor:r-x,default:group::rwx", true));
        HDFS.setQuota(table, 1000, Long.MAX_VALUE);
        HDFS.setStoragePolicy(table, "WARM");
        HDFS.allowSnapshot(table);
        String define = "CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (day INT) LOCATION '/kept/t';";
        runAs("owner", define + "INSERT INTO t PARTITION (day) VALUES ('old', 1), ('old', 2)");
        Path partition = new Path(table, "day=1");
        HDFS.modifyAclEntries(partition, AclEntry.parseAclSpec("user:guest:r-x", true));
        HDFS.createSnapshot(table, "before");
        List<List<Object>> before = List.of(attributes(table), attributes(partition));

        Run run = runAs("writer", define + """
                INSERT OVERWRITE TABLE t PARTITION (day) VALUES ('first', 1), ('first', 3);
                INSERT OVERWRITE TABLE t PARTITION (day = 1) VALUES ('second');
                INSERT INTO t PARTITION (day) VALUES ('added', 2);
                SELECT * FROM t""");
        assertThat(run.sortedRows()).containsExactly("added\t2", "first\t3", "old\t2", "second\t1");
        assertThat(List.of(attributes(table), attributes(partition))).isEqualTo(before);
        for (String file : List.of("day=1/000000_0", "day=2/000000_0_copy_1", "day=3/000000_0")) {
            FileStatus status = HDFS.getFileStatus(new Path(table, file));
            assertThat(List.of(status.isEncrypted(), status.getGroup()))
                    .as(file)
                    .containsExactly(true, "finance");
            assertThat(HDFS.getAclStatus(status.getPath()).getEntries())
                    .extracting(AclEntry::getName)
                    .contains("auditor");
        }

        runAs("writer", "INSERT OVERWRITE DIRECTORY '/kept/t' SELECT 'last'");
        assertThat(attributes(table)).isEqualTo(before.get(0));
        assertThat(Cluster.list("/kept/t")).containsExactly(".Trash", "000000_0", "_SUCCESS");
        assertThat(texts("/kept/t/.snapshot/before")).containsExactly("old", "old");
        assertThat(texts("/kept/t/.Trash/writer"))
                .containsExactlyInAnyOrder("old", "old", "first", "first", "second", "added");
    }

    @Test
    void whatIsReplacedOrDroppedGoesToTheTrashUnlessItIsPurged() throws Exception {
        directory("/user/tidy", "tidy", "700");
        runAs("tidy", """
                SET hive.metastore.warehouse.dir=/user/tidy/warehouse;
                CREATE TABLE a AS SELECT 'replaced' v; INSERT OVERWRITE TABLE a SELECT 'dropped'; DROP TABLE a;
                CREATE TABLE b AS SELECT 'purged' v; DROP TABLE b PURGE;
                CREATE TABLE c TBLPROPERTIES ('auto.purge'='true') AS SELECT 'gone' v; INSERT OVERWRITE TABLE c SELECT 'too'; DROP TABLE c;
                CREATE TEMPORARY TABLE d AS SELECT 'brief' v; INSERT OVERWRITE TABLE d SELECT 'briefer'; DROP TABLE d""");

        assertThat(texts("/user/tidy/.Trash")).containsExactlyInAnyOrder("replaced", "dropped");
        assertThat(Cluster.list("/user/tidy/warehouse")).isEmpty();
    }

    @Test
    void oldFilesThatCannotGoToTheTrashStayHiddenAndTheUserHearsOfIt() throws Exception {
        directory("/homeless", "homeless", "700");
        Run run = runAs("homeless", """
                CREATE EXTERNAL TABLE t (v STRING) LOCATION '/homeless';
                INSERT OVERWRITE TABLE t SELECT 'old'; INSERT OVERWRITE TABLE t SELECT 'new'; SELECT * FROM t""");

        assertThat(run.rows()).containsExactly("new");
        assertThat(run.messages()).anyMatch(message -> message.contains("could not go to the Trash"));
        assertThat(texts("/homeless")).containsExactly("old", "new");
    }

    @Test
    void aMountPointIsWritten() throws Exception {
        directory("/mounted", "owner", "700");
        Configuration mounts = configuration();
        mounts.set("fs.viewfs.mounttable.tables.link./warehouse/t", HDFS.getUri() + "/mounted");
        mounts.set("fs.trash.interval", "0");

        assertThat(runAs("owner", mounts, """
                        CREATE EXTERNAL TABLE t (v STRING) LOCATION 'viewfs://tables/warehouse/t';
                        INSERT INTO t SELECT 'old'; INSERT OVERWRITE TABLE t SELECT 'new'; INSERT INTO t SELECT 'added'; SELECT * FROM t""").sortedRows()).containsExactly("added", "new");
    }

    @Test
    void statisticsGoToTheGroupOnlyIfAllTheRowsDo() throws Exception {
        directory("/counted", "owner", "755");
        Cluster.upload("/counted/f", SECRET);
        Path file = new Path("/counted/f");
        String analyze =
                "CREATE EXTERNAL TABLE t (v STRING) LOCATION '/counted'; ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS";
        Path statistics = new Path("/counted/_tenon_statistics.json");

        HDFS.setPermission(file, new FsPermission("640"));
        runAs("owner", analyze);
        assertThat(HDFS.getFileStatus(statistics).getPermission()).isEqualTo(new FsPermission("640"));

        HDFS.modifyAclEntries(file, AclEntry.parseAclSpec("group::---,user:owner:r--", true));
        runAs("owner", analyze);
        assertThat(HDFS.getFileStatus(statistics).getPermission()).isEqualTo(new FsPermission("600"));
    }

    @Test
    void rowsFromAZoneAreNeverWrittenOutsideIt() throws Exception {
        zone(directory("/secret", System.getProperty("user.name"), "700"));
        Cluster.upload(
                "/secret/t/f",
                IntStream.range(0, 1000)
                        .mapToObj(key -> key + "\u0001" + SECRET + key + "\n")
                        .collect(joining()));
        try (Client client = new Client()) {
            Cluster.NewFiles created = new Cluster.NewFiles();
            Client.finish(client.start("""
                    CREATE EXTERNAL TABLE t (k INT, v STRING) LOCATION '/secret/t';
                    CREATE EXTERNAL TABLE o (v STRING) PARTITIONED BY (p INT) LOCATION '/secret/o';
                    CREATE TEMPORARY TABLE filled (v STRING); INSERT INTO filled SELECT v FROM t WHERE k = 1;
                    CREATE TEMPORARY TABLE made AS SELECT v FROM filled; DROP TABLE filled;
                    SET tenon.join.strategy=shuffle; SET tenon.hashtable.budget=1; SET tenon.batch.rows=16;
                    FROM (SELECT min(a.k) k, b.v FROM t a JOIN t b ON a.k = b.k GROUP BY b.v) s
                    INSERT OVERWRITE TABLE o PARTITION (p = 1) SELECT v WHERE k < 10
                    INSERT OVERWRITE TABLE o PARTITION (p = 2) SELECT v WHERE k >= 10;
                    SELECT v FROM made"""));
            assertThat(created.soFar())
                    .anyMatch(path -> path.contains("/spill-"))
                    .anyMatch(path -> path.contains("/shuffle/"))
                    .filteredOn(path -> !path.startsWith("/secret/"))
                    .allMatch(
                            path -> path.matches(".*/(lease-1|_TENON_MANAGED|application_[^/]*/.*|\\.tenon/jars/.*)"));
        }
        assertThat(texts("/secret/o/p=1").stream().flatMap(String::lines))
                .hasSize(10)
                .contains(SECRET + 9);
        assertThat(Cluster.list("/secret/t")).containsExactly("f");
    }

    @Test
    void aReaderWhoMayNotWriteToTheZoneNeedsEncryptedScratchSpace() throws Exception {
        zone(directory("/shown", "owner", "755"));
        Cluster.upload("/shown/f", SECRET);
        String query = "CREATE EXTERNAL TABLE t (v STRING) LOCATION '/shown'; SELECT * FROM t";
        assertThatThrownBy(() -> runAs("reader", query))
                .hasMessageContainingAll("/shown is encrypted", "hive.exec.scratchdir");

        zone(directory("/own", "reader", "700"));
        assertThat(runAs("reader", "SET hive.exec.scratchdir=/own;" + query).rows())
                .containsExactly(SECRET);
    }
}
