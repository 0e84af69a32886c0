package dev.tenon.yarn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Scratch;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Alice, Bob and Carol share tables on HDFS. */
class TwoUsersIT {
    private static final int DAYS = 4;

    @FunctionalInterface
    private interface Hook {
        void beforeRename(Path source, Path destination) throws Exception;
    }

    /** The real client, with a hook for Alice's renames. */
    public static final class Watched extends DistributedFileSystem {
        private static volatile Hook hook = (source, destination) -> {};

        @Override
        public boolean rename(Path source, Path destination) throws IOException {
            try {
                if (UserGroupInformation.getCurrentUser().getUserName().equals("alice")) {
                    hook.beforeRename(source, destination);
                }
            } catch (Exception failure) {
                throw new IOException(failure);
            }
            return super.rename(source, destination);
        }
    }

    @AfterEach
    void removeTheHook() {
        Watched.hook = (source, destination) -> {};
    }

    private static Configuration configuration(String umask) {
        Configuration configuration = FileSystems.newConfiguration();
        configuration.addResource(Cluster.CONFIGURATION);
        configuration.setClass("fs.hdfs.impl", Watched.class, FileSystem.class);
        configuration.set("fs.permissions.umask-mode", umask);
        return configuration;
    }

    private static <T> T as(String user, PrivilegedExceptionAction<T> action) throws Exception {
        UserGroupInformation identity = UserGroupInformation.createRemoteUser(user);
        try {
            return identity.doAs(action);
        } finally {
            FileSystem.closeAllForUGI(identity);
        }
    }

    /** Everybody may write to its folders. With a strict umask, nobody may touch what another has made in them. */
    private static String sharedTable(String name) throws Exception {
        String table = "/shared/" + name + "/t";
        FileSystem.mkdirs(Cluster.HDFS, new Path(table), new FsPermission("777"));
        write("carol", "000", table, "OVERWRITE");
        return table;
    }

    private static List<String> run(String user, String umask, String table, String statement) throws Exception {
        return as(
                user,
                () -> dev.tenon.api.Run.withoutTables()
                        .hadoop(configuration(umask))
                        .run("CREATE EXTERNAL TABLE t (writer STRING) PARTITIONED BY (day INT) LOCATION '" + table
                                + "';" + statement)
                        .rows());
    }

    /** One row for each day. */
    private static List<String> write(String user, String umask, String table, String kind) throws Exception {
        return run(
                user,
                umask,
                table,
                "INSERT " + kind + " TABLE t PARTITION (day) VALUES "
                        + IntStream.range(0, DAYS)
                                .mapToObj(day -> "('" + user + "', " + day + ")")
                                .collect(joining(", ")));
    }

    private static List<String> read(String user, String table) throws Exception {
        return run(user, "022", table, "SELECT writer FROM t");
    }

    private static boolean commits(Path destination) {
        return destination.getName().endsWith(".committed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INTO", "OVERWRITE"})
    void aWriterWaitsForAnotherUsersWhoIsHalfWay(String alices) throws Exception {
        String table = sharedTable(alices);
        FutureTask<List<String>> bob = new FutureTask<>(() -> write("bob", "022", table, "OVERWRITE"));
        Watched.hook = (source, destination) -> {
            if (destination.toString().contains("/t/day=2/0")) {
                new Thread(bob).start();
                assertThatThrownBy(() -> bob.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            }
        };
        write("alice", "022", table, alices);

        bob.get(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(read("carol", table)).hasSize(DAYS).containsOnly("bob");
        assertThat(Cluster.list(table)).noneMatch(name -> name.startsWith("."));
    }

    private static void dieBeforeCommitting(String umask, String table) {
        Watched.hook = (source, destination) -> {
            if (commits(destination) || destination.getName().endsWith(".aborted")) {
                throw new IOException("Dead");
            }
        };
        assertThatThrownBy(() -> write("alice", umask, table, "OVERWRITE")).hasMessageContaining("Dead");
        Watched.hook = (source, destination) -> {};
    }

    @Test
    void othersReadTheOldRowsOfADeadWritersTableAndCannotWriteItUntilThatIsUndone() throws Exception {
        String table = sharedTable("dead");
        dieBeforeCommitting("022", table);

        assertThat(read("bob", table)).hasSize(DAYS).containsOnly("carol");
        assertThatThrownBy(() -> write("bob", "022", table, "INTO"))
                .hasMessageContaining("A run of alice stopped while it was publishing");
        assertThat(read("alice", table)).hasSize(DAYS).containsOnly("carol");
        write("bob", "022", table, "OVERWRITE");
        assertThat(read("carol", table)).hasSize(DAYS).containsOnly("bob");
        assertThat(Cluster.list(table)).noneMatch(name -> name.startsWith("."));
    }

    @Test
    void whoeverMayChangeADeadWritersFilesUndoesItsWork() throws Exception {
        String table = sharedTable("open");
        dieBeforeCommitting("000", table);

        write("bob", "000", table, "INTO");
        assertThat(read("carol", table)).hasSize(2 * DAYS).containsOnly("bob", "carol");
    }

    @Test
    void aScratchDirectoryThatAnotherUserMadeFirstIsRefused() throws Exception {
        as("bob", () -> FileSystem.get(configuration("000")).mkdirs(new Path("/tmp/tenon-alice")));

        assertThatThrownBy(() ->
                        as("alice", () -> Scratch.create(Settings.DEFAULTS, true, configuration("000"), warning -> {})))
                .hasMessageContainingAll("/tmp/tenon-alice", "it belongs to bob", "hive.exec.scratchdir");
        assertThat(Cluster.list("/tmp/tenon-alice")).isEmpty();
    }
}
