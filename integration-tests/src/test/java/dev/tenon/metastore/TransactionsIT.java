package dev.tenon.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactional tables, through a real metastore. */
@DisabledIfSystemProperty(named = "tenon.metastore", matches = "2.3")
class TransactionsIT extends InNewDatabase {
    private static final Path OF_HIVE = Path.of("src/test/resources/transactional");
    private static final String FULL = "STORED AS ORC TBLPROPERTIES ('transactional' = 'true')";
    private static final String INSERT_ONLY =
            "TBLPROPERTIES ('transactional' = 'true', 'transactional_properties' = 'insert_only')";
    private static final String IMPATIENT = "hive.lock.numretries=0 hive.metastore.client.connect.retry.delay=0";

    private Path home(String table) {
        return Path.of(
                URI.create(server.table(database, table).getSd().getLocation()).getPath());
    }

    private List<String> sorted(String script) {
        return tenon().run(script).sortedRows();
    }

    private Run through(Relay.Gate gate, String settings, String script) throws IOException {
        try (Relay relay = new Relay(server, gate)) {
            return tenon().set("hive.metastore.uris=" + relay.uri() + " " + settings)
                    .run(script);
        }
    }

    private long open() {
        return server.with(client -> client.open_txns(new OpenTxnRequest(1, "bob", "elsewhere"))
                .getTxn_ids()
                .get(0));
    }

    private long write(String table) {
        long transaction = open();
        AllocateTableWriteIdsRequest request = new AllocateTableWriteIdsRequest(database, table);
        request.setTxnIds(List.of(transaction));
        server.tell(client -> client.allocate_table_write_ids(request));
        return transaction;
    }

    private void end(long transaction, boolean commit) {
        server.tell(client -> {
            if (commit) {
                client.commit_txn(new CommitTxnRequest(transaction));
            } else {
                client.abort_txn(new AbortTxnRequest(transaction));
            }
        });
    }

    /** The table as Hive left it, with all its writes decided but the last, whose transaction is returned. */
    private long restore(String table, String definition, int writes, Set<Integer> aborted) throws IOException {
        rows("CREATE TABLE " + table + " (id INT, k INT, v STRING) " + definition);
        FileUtils.copyDirectory(OF_HIVE.resolve(table).toFile(), home(table).toFile());
        for (int write = 1; write < writes; write++) {
            end(write(table), !aborted.contains(write));
        }
        return write(table);
    }

    private static List<String> ofHive(String table) throws IOException {
        return Files.readAllLines(OF_HIVE.resolve(table + ".tsv")).stream()
                .sorted()
                .toList();
    }

    @AfterEach
    void noLockIsLeft() {
        assertThat(server.locks(database)).isEmpty();
    }

    @Test
    void abortedAndOpenWritesAreLeftOut() throws IOException {
        long last = restore("acid", FULL, 7, Set.of(5, 6));
        end(restore("insert_only", "STORED AS ORC " + INSERT_ONLY, 5, Set.of(4)), true);
        assertThat(sorted("SELECT id, v FROM acid"))
                .isEqualTo(ofHive("acid").stream()
                        .filter(row -> !row.startsWith("41"))
                        .toList());
        end(last, true);
        assertThat(sorted("SELECT id, v FROM acid")).isEqualTo(ofHive("acid"));
        assertThat(sorted("SELECT id, v FROM insert_only")).isEqualTo(ofHive("insert_only"));
        assertThat(rows("SELECT count(*) FROM acid"))
                .containsExactly(String.valueOf(ofHive("acid").size()));
        assertThat(rows("EXPLAIN SELECT count(*) FROM acid")).anyMatch(line -> line.contains("about"));
        assertThatThrownBy(() -> Run.withoutTables().table("t", home("acid")).run("SELECT * FROM t"))
                .hasMessageContainingAll("transactional", "--metastore");
        assertThatThrownBy(() ->
                        rows("CREATE EXTERNAL TABLE plain (id INT) STORED AS ORC LOCATION '${folder}/copy'; dfs -cp "
                                + home("acid") + "/delta_0000001_0000001_0000 ${folder}/copy; SELECT * FROM plain"))
                .hasMessageContaining("transactional");
    }

    @Test
    void aCompactionCountsOnceItIsCommittedAndBucketsStillJoin() throws IOException {
        end(restore("acid_major", "CLUSTERED BY (k) INTO 2 BUCKETS " + FULL, 3, Set.of()), true);
        long compaction = open();
        Path home = home("acid_major");
        Path base = Files.move(
                home.resolve("base_0000002_v0000019"), home.resolve("base_0000002_v%07d".formatted(compaction)));
        Path second = Files.move(base.resolve("bucket_00001"), folder.resolve("unwritten"));
        assertThat(sorted("SELECT id, v FROM acid_major")).isEqualTo(ofHive("acid_major"));
        Files.move(second, base.resolve("bucket_00001"));
        end(compaction, true);
        FileUtils.deleteDirectory(home.resolve("delta_0000001_0000001_0000").toFile());
        assertThat(sorted("SELECT id, v FROM acid_major")).isEqualTo(ofHive("acid_major"));

        String join = "SELECT a.id, b.id FROM acid_major a FULL JOIN acid_major b ON a.k = b.k";
        Run byBuckets = tenon().set(Settings.STRATEGY.name() + "=bucket-map").run(join);
        assertThat(byBuckets.strategies()).singleElement().asString().containsIgnoringCase("bucket");
        assertThat(byBuckets.sortedRows())
                .isEqualTo(tenon().set(Settings.STRATEGY.name() + "=shuffle")
                        .run(join)
                        .sortedRows());
    }

    @Test
    void aReaderHoldsItsLockAndItsTransactionWithHeartbeats() throws IOException {
        rows("CREATE TABLE t " + FULL + " AS SELECT 1 AS k");
        CountDownLatch beats = new CountDownLatch(2);
        List<ShowLocksResponseElement> held = new ArrayList<>();
        try (Relay relay = new Relay(server, message -> {
            if (message.equals("answer heartbeat")) {
                beats.countDown();
            }
        })) {
            tenon().set("hive.txn.timeout=1s hive.metastore.uris=" + relay.uri())
                    .forEachRow(row -> {
                        Uninterruptibles.awaitUninterruptibly(beats, 1, TimeUnit.MINUTES);
                        held.addAll(server.locks(database));
                        assertThatThrownBy(() -> tenon().set(IMPATIENT).run("INSERT OVERWRITE TABLE t VALUES (3)"))
                                .hasMessageContaining("for a lock");
                        rows("INSERT INTO t VALUES (2)");
                    })
                    .run("SELECT * FROM t");
        }
        assertThat(beats.getCount()).isZero();
        assertThat(held).singleElement().matches(lock -> lock.getType() == LockType.SHARED_READ && lock.getTxnid() > 0);
        List<Long> unfinished = server.with(client -> client.get_open_txns().getOpen_txns());
        assertThat(unfinished).doesNotContain(held.get(0).getTxnid());
        assertThat(sorted("SELECT * FROM t")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {FULL, INSERT_ONLY})
    void writesGiveWhatTheyGiveInAnExternalTable(String kind) {
        String script = """
                INSERT INTO %1$s SELECT i, i %% 5, array('a', 'b/c', '', NULL)[i %% 4] FROM (SELECT posexplode(split(space(39), ' ')) AS (i, x)) n;
                INSERT OVERWRITE TABLE %1$s PARTITION (p = 'a') SELECT id + 100, k FROM %1$s WHERE k > 0;
                FROM (SELECT k, max(id) AS id FROM %1$s GROUP BY k) s
                INSERT INTO %1$s PARTITION (p = 'a') SELECT id, k
                INSERT INTO %1$s PARTITION (p) SELECT -id, k, if(k > 2, 'a', 'new')
                INSERT OVERWRITE TABLE %1$s PARTITION (p = 'b/c') SELECT id, k WHERE k = 9;
                SELECT * FROM %1$s;
                INSERT OVERWRITE TABLE %1$s SELECT id, k + 1, p FROM %1$s WHERE p IS NULL OR p = 'new';
                TRUNCATE TABLE %1$s PARTITION (p = 'a');
                SELECT * FROM %1$s WHERE k = 2;
                SHOW PARTITIONS %1$s;
                TRUNCATE TABLE %1$s;
                SELECT count(*) FROM %1$s
                """;
        String shape = " (id INT, k INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 3 BUCKETS ";
        assertThat(sorted("CREATE TABLE t" + shape + kind + ";" + script.formatted("t")))
                .hasSizeGreaterThan(60)
                .isEqualTo(sorted("CREATE EXTERNAL TABLE e" + shape + "TBLPROPERTIES ('external.table.purge' = 'true');"
                        + script.formatted("e")));
    }

    @Test
    void filesHaveTheIdsAndTheKeysThatHiveLooksFor() throws IOException {
        rows(
                "CREATE TRANSACTIONAL TABLE t (k INT, v STRING) STORED AS ORC TBLPROPERTIES ('orc.stripe.size' = '100000')");
        rows(
                "CREATE EXTERNAL TABLE n (i INT); INSERT INTO n SELECT pos FROM (SELECT posexplode(split(space(29999), ' '))) x;"
                        + " INSERT INTO n SELECT i + 30000 FROM n");
        tenon().set(Settings.FILE_SIZE.name() + "=1kb " + Settings.MAX_SPLIT.name() + "=100000")
                .run("INSERT INTO t SELECT i, md5(CAST(i AS STRING)) FROM n");
        Path delta = home("t").resolve("delta_0000001_0000001_0000");
        assertThat(delta.resolve("_orc_acid_version")).hasContent("2");
        long total = 0;
        int number = 0;
        for (; Files.exists(delta.resolve("bucket_%05d".formatted(number))); number++) {
            Path file = delta.resolve("bucket_%05d".formatted(number));
            try (Reader reader = OrcFile.createReader(
                    new org.apache.hadoop.fs.Path(file.toUri()), OrcFile.readerOptions(new Configuration()))) {
                assertThat(reader.getSchema())
                        .hasToString(
                                "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<k:int,v:string>>");
                long writer = 1L << 29 | (long) number << 16;
                StringBuilder index = new StringBuilder();
                long rows = 0;
                for (StripeInformation stripe : reader.getStripes()) {
                    rows += stripe.getNumberOfRows();
                    index.append("1," + writer + "," + (rows - 1) + ";");
                }
                assertThat(UTF_8.decode(reader.getMetadataValue("hive.acid.key.index"))
                                .toString())
                        .isEqualTo(index.toString());
                assertThat(UTF_8.decode(reader.getMetadataValue("hive.acid.stats"))
                                .toString())
                        .isEqualTo(rows + ",0,0");
                assertThat(Stream.of(reader.getStatistics())
                                .skip(1)
                                .limit(5)
                                .map(IntegerColumnStatistics.class::cast)
                                .map(IntegerColumnStatistics::getSum))
                        .containsExactly(0L, rows, rows * writer, rows * (rows - 1) / 2, rows);
                total += rows;
            }
        }
        assertThat(number).isGreaterThan(1);
        assertThat(total).isEqualTo(60_000);
    }

    /** The connection is lost at one message after the other, and is back at once, or never. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStatementSaysWhatBecameOfItsRows(boolean forGood) throws IOException {
        rows("CREATE TABLE t (k INT) PARTITIONED BY (d INT) " + FULL);
        int number = 0;
        for (String lost :
                List.of("answer lock", "answer add_partitions_req", "call commit_txn", "answer commit_txn")) {
            number++;
            AtomicBoolean broken = new AtomicBoolean();
            String script = "INSERT INTO t VALUES (%1$d, %1$d), (%1$d, 0)".formatted(number);
            Throwable failure = catchThrowable(() -> through(
                    message -> {
                        if ((message.equals(lost) && !broken.getAndSet(true)) || (forGood && broken.get())) {
                            throw new IOException("lost");
                        }
                    },
                    IMPATIENT,
                    script));
            boolean committed = lost.equals("answer commit_txn") || (lost.equals("call commit_txn") && !forGood);
            assertThat(rows("SELECT * FROM t WHERE k = " + number)).as(lost).hasSize(committed ? 2 : 0);
            if (lost.contains("commit") && forGood) {
                assertThat(failure).hasMessageContaining("not known whether");
            } else {
                assertThat(failure == null).as(lost).isEqualTo(committed);
            }
            // As the server does when the heartbeats stop.
            server.locks(database).stream()
                    .map(ShowLocksResponseElement::getTxnid)
                    .distinct()
                    .forEach(id -> end(id, false));
            assertThat(rows("SELECT * FROM t WHERE k = " + number)).as(lost).hasSize(committed ? 2 : 0);
        }
    }

    @Test
    void aTransactionThatFailsOrIsAbortedLeavesNothing() throws IOException {
        rows("CREATE TABLE t " + FULL + " AS SELECT 1 AS k");
        assertThatThrownBy(() ->
                        rows("FROM t INSERT INTO t SELECT 2 INSERT INTO t SELECT if(assert_true(k = 0) IS NULL, 3, 4)"))
                .hasMessageContaining("assert_true");
        for (String script :
                List.of("INSERT OVERWRITE TABLE t VALUES (5)", "CREATE TABLE u " + FULL + " AS SELECT * FROM t")) {
            assertThatThrownBy(() -> through(
                            message -> {
                                if (message.equals("call commit_txn")) {
                                    server.locks(database).stream()
                                            .map(ShowLocksResponseElement::getTxnid)
                                            .distinct()
                                            .forEach(id -> end(id, false));
                                }
                            },
                            "",
                            script))
                    .hasMessageContainingAll("aborted", "No rows were published");
        }
        assertThat(rows("SELECT * FROM t; SHOW TABLES")).containsExactly("1", "t");
        assertThat(home("t").toFile().list()).containsExactly("delta_0000001_0000001_0000");
    }

    @Test
    void aWriteThatIsOvertakenByAnOverwriteIsNotLost() throws IOException {
        rows("CREATE TABLE t (k INT) " + FULL);
        AtomicBoolean overtaken = new AtomicBoolean();
        through(
                message -> {
                    if (message.equals("call lock") && !overtaken.getAndSet(true)) {
                        rows("INSERT OVERWRITE TABLE t VALUES (1)");
                    }
                },
                "",
                "INSERT INTO t SELECT k + 1 FROM t");
        assertThat(sorted("SELECT * FROM t")).containsExactly("1", "2");
    }

    @Test
    void theFileOfAnEmptyBaseIsNamedForItsCodec() {
        assertThat(rows("CREATE TABLE t " + INSERT_ONLY + " AS SELECT 1 AS k; SET hive.exec.compress.output=true;"
                        + " TRUNCATE TABLE t; SELECT * FROM t"))
                .isEmpty();
        assertThat(home("t").resolve("base_0000002/000000_0.deflate")).exists();
    }

    @Test
    void aRepeatedRunAppendsOnce() {
        rows("CREATE TABLE t (k INT) " + FULL);
        for (String run : List.of("a", "a", "b")) {
            tenon().set(Settings.RUN_ID.name() + "=" + run).run("INSERT INTO t VALUES (1)");
        }
        assertThat(rows("SELECT * FROM t")).hasSize(2);
    }

    @Test
    void nothingVouchesForOldStatistics() {
        rows("CREATE TABLE t " + FULL + " AS SELECT 1 AS k");
        Table table = server.table(database, "t");
        table.getParameters().put("COLUMN_STATS_ACCURATE", "{\"BASIC_STATS\":\"true\"}");
        if (MetastoreServer.VERSION.equals(MetastoreServer.NEWEST)) {
            table.setWriteId(1);
            AlterTableRequest request = new AlterTableRequest(database, "t", table);
            request.setEnvironmentContext(MetastoreServer.leavingStatistics());
            request.setWriteId(1);
            request.setValidWriteIdList(database + ".t:1:" + Long.MAX_VALUE + "::");
            server.tell(client -> client.alter_table_req(request));
        } else {
            server.alter(database, "t", same -> same.setParameters(table.getParameters()));
        }
        assertThat(server.table(database, "t").getParameters()).containsKey("COLUMN_STATS_ACCURATE");
        rows("INSERT INTO t VALUES (2), (3)");
        assertThat(server.table(database, "t").getParameters())
                .doesNotContainKey("COLUMN_STATS_ACCURATE")
                .containsEntry("numRows", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {FULL, INSERT_ONLY})
    void partitionsAreAddedAndDroppedInTransactions(String kind) throws IOException {
        assertThat(rows("CREATE TABLE t (k INT) PARTITIONED BY (d INT) " + kind + ";" + """
                        INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
                        ALTER TABLE t ADD IF NOT EXISTS PARTITION (d = 3) PARTITION (d = 4) LOCATION '${folder}/far';
                        ALTER TABLE t DROP IF EXISTS PARTITION (d < 3), PARTITION (d = 9);
                        INSERT INTO t VALUES (10, 1), (40, 4);
                        SELECT * FROM t ORDER BY k
                        """))
                .containsExactly("3\t3", "10\t1", "40\t4");
        assertThat(home("t").resolve("d=2")).doesNotExist();
        // Each of the statements had a write id.
        assertThat(folder.resolve("far/delta_0000004_0000004_0000")).exists();

        Files.writeString(Files.createDirectory(home("t").resolve("d=5")).resolve("000000_0"), "5");
        assertThatThrownBy(() -> rows("ALTER TABLE t ADD PARTITION (d = 5)")).hasMessageContaining("is not empty");
        String drop = "ALTER TABLE t DROP PARTITION (d = 3)";
        assertThatThrownBy(() ->
                        tenon().set("hive.acid.lockless.reads.enabled=true").run(drop))
                .hasMessageContaining("without locks");
        lock("t", LockType.SHARED_READ, "hive");
        assertThatThrownBy(() -> tenon().set(IMPATIENT).run(drop)).hasMessageContaining("for a lock");
        unlockAll();
        assertThat(server.partitionNames(database, "t")).containsExactly("d=1", "d=3", "d=4");
    }

    @Test
    void whatIsLeftToHiveIsRefusedByName() {
        rows("CREATE TABLE t " + FULL + " AS SELECT 1 AS k; CREATE EXTERNAL TABLE e (k INT)");
        Map.of(
                        "UPDATE t SET k = 2", "UPDATE",
                        "DELETE FROM t", "DELETE",
                        "MERGE INTO t USING e ON t.k = e.k WHEN MATCHED THEN DELETE", "MERGE",
                        "LOAD DATA INPATH '${folder}' INTO TABLE t", "LOAD DATA",
                        "ANALYZE TABLE t COMPUTE STATISTICS", "ANALYZE",
                        "ALTER TABLE t ADD COLUMNS (v INT)", "ALTER TABLE",
                        "FROM t INSERT INTO t SELECT k INSERT INTO e SELECT k", "another target",
                        "FROM t INSERT OVERWRITE TABLE t SELECT k INSERT INTO t SELECT k", "add to it too",
                        "CREATE TABLE u TBLPROPERTIES ('transactional' = 'true') AS SELECT 1 AS k", "insert_only")
                .forEach((script, words) ->
                        assertThatThrownBy(() -> rows(script)).hasMessageContaining(words));
        assertThat(rows("SELECT * FROM t; SELECT * FROM e")).containsExactly("1");
    }
}
