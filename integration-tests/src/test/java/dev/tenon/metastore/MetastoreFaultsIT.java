package dev.tenon.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import dev.tenon.storage.publish.Bench;
import dev.tenon.storage.publish.Simulated;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs that die, metastores that fail, and other programs that get in the way. */
class MetastoreFaultsIT extends InNewDatabase {
    private static final String QUICKLY = "hive.metastore.client.connect.retry.delay=0";

    private final Bench bench = Bench.onLocalFiles(false);

    @Override
    String scheme() {
        return "simulated:";
    }

    @Override
    Run.Builder tenon() {
        return super.tenon()
                .hadoop(bench.process())
                .set(QUICKLY + " hive.exec.scratchdir=file:" + folder.resolve("scratch"));
    }

    private Run through(Relay.Gate gate, String settings, String script) throws IOException {
        try (Relay relay = new Relay(server, gate)) {
            return tenon().set("hive.metastore.uris=" + relay.uri() + " " + settings)
                    .run(script);
        }
    }

    /** A statement, what it needs, and what a query finds before and after it. Each has {@code %1$s} for its table. */
    enum Change {
        /** Overwrites a partition that lies elsewhere and has another format, and adds one. */
        PARTITIONS(
                """
                CREATE TABLE %1$s (k INT) PARTITIONED BY (d INT);
                ALTER TABLE %1$s ADD PARTITION (d = 1) LOCATION 'simulated:${folder}/%1$s';
                INSERT INTO %1$s VALUES (1, 1);
                ALTER TABLE %1$s SET FILEFORMAT ORC
                """,
                "INSERT OVERWRITE TABLE %1$s VALUES (10, 1), (20, 2)",
                "SELECT * FROM %1$s ORDER BY k",
                List.of("1\t1")),
        TABLE(
                "",
                "CREATE TABLE %1$s PARTITIONED BY (d) AS SELECT 10 AS k, 1 AS d UNION ALL SELECT 20, 2",
                "CREATE TABLE IF NOT EXISTS %1$s (k INT) PARTITIONED BY (d INT); SELECT * FROM %1$s ORDER BY k",
                List.of());

        private static final List<String> AFTER = List.of("10\t1", "20\t2");

        final String setup;
        final String statement;
        final String query;

        @SuppressWarnings("ImmutableEnumChecker")
        final List<String> before;

        Change(String setup, String statement, String query, List<String> before) {
            this.setup = setup;
            this.statement = statement;
            this.query = query;
            this.before = before;
        }
    }

    /** Runs a change in a database of its own, with both the files and the metastore under a fate. Returns whether it succeeded. */
    private boolean attempt(Change change, String table, Simulated.Fate fate) throws IOException {
        // A writer also clears up after the dead ones beside it, which would add to its steps.
        database = server.newDatabase(scheme() + folder.resolve("home-" + table));
        rows(change.setup.formatted(table));
        try (Relay relay = new Relay(server, fate::step)) {
            tenon().hadoop(bench.process(fate))
                    .set("hive.metastore.uris=" + relay.uri())
                    .run(change.statement.formatted(table));
            return true;
        } catch (TenonException died) {
            return false;
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterADeathAtAnyStepTheNextRunFindsAllOrNothing(Change change) throws IOException {
        Simulated.Fate whole = new Simulated.Fate();
        assertThat(attempt(change, "whole", whole)).isTrue();
        List<String> steps = whole.changes();
        int commit = IntStream.range(0, steps.size())
                .filter(step -> steps.get(step).matches("rename .*committed"))
                .findFirst()
                .orElseThrow();
        Set<List<String>> outcomes = new HashSet<>();
        for (int step = 0; step < steps.size(); step++) {
            boolean decisive = step == commit
                    || step == commit + 1
                    || steps.get(step).matches("(answer create_table|call add_partitions).*");
            if (!decisive && !Soak.takes(step + 1, 30)) {
                continue;
            }
            String table = "t" + step;
            Simulated.Fate fate = new Simulated.Fate();
            fate.dieAfter(step);
            boolean succeeded = attempt(change, table, fate);
            boolean committed = fate.changes().stream().anyMatch(done -> done.matches("rename .*committed"));
            for (String staging : fate.stagings()) {
                bench.letHoursPassFor(staging);
            }
            unlockAll();

            List<String> found = rows(change.query.formatted(table));
            String when = "dead before " + step + ", " + steps.get(step);
            assertThat(found).as(when).isEqualTo(committed ? Change.AFTER : change.before);
            assertThat(committed || !succeeded).as(when).isTrue();
            assertThat(server.partitionNames(database, table)).as(when).hasSameSizeAs(found);
            assertThat(bench.tree(folder.resolve("home-" + table + "/" + table).toString()))
                    .as(when)
                    .noneMatch(path -> path.startsWith(".tenon-notes/metastore"));
            outcomes.add(found);
        }
        assertThat(outcomes).hasSize(2);
    }

    @Test
    void aQueryThatAPublicationOvertakesSeesAllOfIt() throws IOException {
        Change change = Change.PARTITIONS;
        rows("CREATE TABLE t (k INT) PARTITIONED BY (d INT); INSERT INTO t VALUES (1, 1)");
        AtomicBoolean written = new AtomicBoolean();
        Run run = through(
                message -> {
                    if (message.startsWith("answer get_partitions") && !written.getAndSet(true)) {
                        tenon().set("hive.support.concurrency=false").run(change.statement.formatted("t"));
                    }
                },
                "",
                change.query.formatted("t"));
        assertThat(run.rows()).isEqualTo(Change.AFTER);
    }

    @Test
    void statisticsAreInDoubtBeforeTheFirstFileChanges() throws IOException {
        rows("CREATE TABLE t STORED AS ORC AS SELECT 1 AS k; ANALYZE TABLE t COMPUTE STATISTICS");
        assertThat(server.table(database, "t").getParameters()).containsKey("COLUMN_STATS_ACCURATE");
        Simulated.Fate fate = new Simulated.Fate();
        fate.dieBefore("rename .*/t/000000_0_copy_1");

        assertThatThrownBy(() -> tenon().hadoop(bench.process(fate)).run("INSERT INTO t VALUES (2)"))
                .hasMessageContaining("Cannot publish");
        assertThat(server.table(database, "t").getParameters()).doesNotContainKey("COLUMN_STATS_ACCURATE");
    }

    @Test
    void aServerThatIsDownIsNamedOrPassedOver() throws IOException {
        String down = "thrift://127.0.0.1:" + MetastoreServer.freePort();
        assertThatThrownBy(() -> tenon().set("hive.metastore.uris=" + down).run("SHOW TABLES"))
                .hasMessageContainingAll("Cannot reach the metastore at " + down, "Connection refused");
        Run run = tenon().set(
                        "hive.metastore.uri.selection=SEQUENTIAL hive.metastore.uris=" + down + "," + server.uri())
                .run("SHOW DATABASES LIKE 'default'");
        assertThat(run.rows()).containsExactly("default");
        assertThat(run.messages()).isEmpty();
        assertThatThrownBy(() -> tenon().set("hive.metastore.uris=127.0.0.1:1").run("SHOW TABLES"))
                .hasMessageContaining("Give thrift://HOST:PORT");
    }

    @Test
    void aSlowServerIsGivenUpOn() {
        Relay.Gate slow = message -> Thread.sleep(message.equals("call get_all_tables") ? 600_000 : 0);
        assertThatThrownBy(() -> through(
                        slow,
                        "hive.metastore.client.socket.timeout=1500ms hive.metastore.failure.retries=0",
                        "SHOW TABLES"))
                .hasMessageContainingAll(
                        "gave no answer to get_all_tables", "raise hive.metastore.client.socket.timeout");
    }

    /** Loses each of these messages once. */
    private static Relay.Gate losing(List<String> heard, String... messages) {
        Set<String> toLose = Collections.synchronizedSet(new HashSet<>(List.of(messages)));
        return message -> {
            heard.add(message);
            if (toLose.remove(message)) {
                throw new IOException("Lost");
            }
        };
    }

    @Test
    void aQuestionIsAskedAgainButAChangeIsNeverRepeatedBlindly() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        Run run = through(
                losing(heard, "answer get_table_req", "answer create_table", "call get_partition_names"),
                "",
                "CREATE TABLE t PARTITIONED BY (d) AS SELECT 1 AS k, 2 AS d; SELECT * FROM t");
        assertThat(run.rows()).containsExactly("1\t2");
        assertThatThrownBy(
                        () -> through(losing(heard, "answer drop_table_with_environment_context"), "", "DROP TABLE t"))
                .hasMessageContaining("may have been made");
        assertThat(heard).containsOnlyOnce("call create_table", "call drop_table_with_environment_context");
    }

    @Test
    void anAppendThatCouldNotBeRegisteredSaysSoAndIsNotAddedTwiceByARetry() throws IOException {
        rows("CREATE TABLE t (k INT) PARTITIONED BY (d INT)");
        Relay.Gate deaf = message -> {
            if (message.equals("call add_partitions_req")) {
                throw new IOException("Lost");
            }
        };
        String append = "INSERT INTO t VALUES (1, 1)";
        assertThatThrownBy(() -> through(deaf, "tenon.run.id=one", append))
                .hasMessageContainingAll("are published", "The next run");
        assertThat(server.partitionNames(database, "t")).isEmpty();
        assertThat(rows("SHOW PARTITIONS t")).containsExactly("d=1");
        assertThat(tenon().set("tenon.run.id=one")
                        .run(append + "; SELECT * FROM t")
                        .rows())
                .containsExactly("1\t1");
    }

    @Test
    void aTableThatTheMetastoreRefusesLeavesNoRows() {
        assertThatThrownBy(() -> rows("CREATE TABLE `no§good` LOCATION 'simulated:${folder}/x' AS SELECT 1 AS k"))
                .hasMessageContainingAll("refused create_table", "not a valid", "Nothing was published");
        assertThat(folder.resolve("x")).isEmptyDirectory();
    }

    /** The server's database takes two names for one if they differ only by blanks at the end. */
    @Test
    void aPartitionThatTheMetastoreWillNeverTakeIsNamedAndLeavesTheTableUsable() {
        rows("CREATE TABLE t (k INT) PARTITIONED BY (d STRING); INSERT INTO t VALUES (1, 'a')");
        assertThatThrownBy(() -> rows("INSERT INTO t VALUES (2, 'a '), (3, 'b')"))
                .hasMessageContainingAll("does not take 1 new partition", "'d=a '", "/t/d=a '", "All other rows");
        assertThat(server.partitionNames(database, "t")).containsExactly("d=a", "d=b");

        Relay.Gate deaf = message -> {
            if (message.equals("call add_partitions_req")) {
                throw new IOException("Lost");
            }
        };
        assertThatThrownBy(() -> through(deaf, "", "INSERT INTO t VALUES (4, 'b '), (5, 'c')"))
                .hasMessageContaining("The next run");
        Run next = tenon().run("INSERT INTO t VALUES (6, 'd'); SELECT k FROM t ORDER BY k; DROP TABLE t");
        assertThat(next.rows()).containsExactly("1", "3", "5", "6");
        assertThat(next.messages())
                .filteredOn(message -> message.contains("'d=b '"))
                .hasSize(1);
    }

    @Test
    void aNoteStaysWhileTheMetastoreRefusesEveryChange() throws IOException {
        rows("CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (d INT) LOCATION 'simulated:${folder}/t'");
        AtomicBoolean away = new AtomicBoolean();
        Relay.Gate hiding = message -> {
            if (message.equals("call add_partitions_req") && !away.getAndSet(true)) {
                server.alter(database, "t", table -> table.setTableName("hidden"));
            }
        };
        assertThatThrownBy(() -> through(hiding, "", "INSERT INTO t VALUES (1, 1)"))
                .hasMessageContainingAll("refused add_partitions_req", "The next run");
        server.alter(database, "hidden", table -> table.setTableName("t"));
        assertThat(rows("SELECT * FROM t")).containsExactly("1\t1");
    }

    @Test
    void aPartitionThatGetsFilesHasTheirColumnsOnRecord() {
        rows("""
                CREATE TABLE t (k INT) PARTITIONED BY (d INT) STORED AS PARQUET;
                INSERT INTO t VALUES (1, 1), (2, 2);
                ALTER TABLE t CHANGE k k BIGINT;
                INSERT OVERWRITE TABLE t VALUES (10000000000, 1)
                """);
        assertThat(server.<List<String>>with(client -> client.get_partitions(database, "t", (short) -1).stream()
                        .map(partition -> partition.getSd().getCols().get(0).getType())
                        .toList()))
                .containsExactly("bigint", "int");
    }

    @Test
    void aTableThatIsAlteredMeanwhileGetsNoFilesOfItsOldForm() {
        rows("CREATE EXTERNAL TABLE t (k INT) LOCATION 'simulated:${folder}/home/t'");
        Relay.Gate altering = message -> {
            if (message.equals("call lock")) {
                server.alter(
                        database, "t", table -> table.getSd().getSerdeInfo().putToParameters("field.delim", "|"));
            }
        };
        assertThatThrownBy(() -> through(altering, "", "INSERT INTO t VALUES (1)"))
                .hasMessageContainingAll("dropped or altered", "Nothing was published");
        assertThat(folder.resolve("home/t")).isEmptyDirectory();
    }

    @Test
    void aWriterWaitsForHivesLocksAndGivesItsOwnBack() throws IOException {
        rows("CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (d INT) LOCATION 'simulated:${folder}/home/t'");
        long hives = lock("t", LockType.SHARED_READ, "hive");
        assertThatThrownBy(() -> tenon().set("hive.lock.numretries=0").run("INSERT INTO t VALUES (1, 1)"))
                .hasMessageContainingAll("for a lock", "bob on elsewhere has the lock " + hives);
        assertThat(folder.resolve("home/t")).isEmptyDirectory();

        List<ShowLocksResponseElement> held = new CopyOnWriteArrayList<>();
        AtomicBoolean released = new AtomicBoolean();
        through(
                message -> {
                    if (message.equals("answer heartbeat") && !released.getAndSet(true)) {
                        server.tell(client -> client.unlock(new UnlockRequest(hives)));
                    } else if (message.equals("call add_partitions_req")) {
                        held.addAll(server.locks(database));
                    }
                },
                "hive.txn.timeout=1s",
                "INSERT INTO t VALUES (1, 1)");
        assertThat(held)
                .extracting("type", "state", "partname")
                .containsExactly(tuple(LockType.EXCLUSIVE, LockState.ACQUIRED, "d=1"));
        assertThat(server.locks(database)).isEmpty();
    }

    @Test
    void aReaderWaitsWhereHiveWouldButNotForADeadRunOfTenon() {
        rows("CREATE EXTERNAL TABLE t AS SELECT 1 AS k");
        lock("t", LockType.EXCLUSIVE, "Tenon");
        assertThat(tenon().set("hive.lock.numretries=0").run("SELECT * FROM t").rows())
                .containsExactly("1");
        assertThatThrownBy(() -> tenon().set("hive.lock.numretries=0 hive.txn.ext.locking.enabled=true")
                        .run("SELECT * FROM t"))
                .hasMessageContaining("for a lock");
        assertThat(tenon().set("hive.txn.timeout=1s hive.txn.ext.locking.enabled=true")
                        .run("SELECT * FROM t")
                        .rows())
                .containsExactly("1");
        assertThat(server.locks(database)).isEmpty();
    }
}
