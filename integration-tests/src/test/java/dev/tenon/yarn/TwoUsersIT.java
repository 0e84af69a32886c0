package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.storage.FileSystems;
import dev.tenon.storage.OutputFormat;
import dev.tenon.storage.Scratch;
import dev.tenon.storage.Table;
import dev.tenon.storage.TableDirectories;
import dev.tenon.storage.WrittenFile;
import dev.tenon.storage.publish.StagedOutput;
import dev.tenon.storage.publish.Target;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Alice and Bob share directories on HDFS, which keeps each out of the other's staging directories. */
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

    private static Configuration configuration() {
        Configuration configuration = FileSystems.newConfiguration();
        configuration.addResource(Cluster.CONFIGURATION);
        configuration.setClass("fs.hdfs.impl", Watched.class, FileSystem.class);
        configuration.set("fs.permissions.umask-mode", "000");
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

    private static String sharedTable(String name) throws Exception {
        FileSystem.mkdirs(Cluster.HDFS, new Path("/shared/" + name), new FsPermission("777"));
        String table = "/shared/" + name + "/t";
        write("carol", table, Target.Existing.REPLACED);
        return table;
    }

    /** One file for each day. */
    private static boolean write(String user, String table, Target.Existing existing) throws Exception {
        OutputFormat format = new OutputFormat(List.of(new Field("id", Type.INT)), Table.Format.TEXT, Map.of());
        Target target = new Target(table, format, List.of(new Field("day", Type.INT)), null, existing);
        return as(user, () -> {
            Configuration configuration = configuration();
            try (StagedOutput output = StagedOutput.begin(target, List.of(), "/scratch", configuration)) {
                List<WrittenFile> files = new ArrayList<>();
                for (long day = 0; day < DAYS; day++) {
                    Path file = new Path(output.directory(), "file" + day);
                    try (OutputStream out = FileSystems.of(file, configuration).create(file)) {
                        out.write('1');
                    }
                    files.add(new WrittenFile(file.toString(), List.of(new Literal(Type.INT, day)), 0, 1, 1));
                }
                output.publish(files);
                return true;
            }
        });
    }

    private static boolean read(String user, String table) throws Exception {
        return as(user, () -> TableDirectories.holdsFiles(table, configuration()));
    }

    private static List<String> ownersOfFiles(String table) throws IOException {
        List<String> owners = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> files = Cluster.HDFS.listFiles(new Path(table), true);
                files.hasNext(); ) {
            LocatedFileStatus file = files.next();
            if (file.getLen() > 0) {
                owners.add(file.getOwner());
            }
        }
        return owners;
    }

    private static boolean isHalfWay(Path source, Path destination) {
        return source.getName().startsWith(".ready") && destination.toString().contains("/t/day=2");
    }

    @ParameterizedTest
    @EnumSource(names = {"KEPT", "REPLACED_BY_PARTITION"})
    void aWriterWaitsForAnotherUsersWhoIsHalfWay(Target.Existing alices) throws Exception {
        String table = sharedTable(alices.name());
        FutureTask<Boolean> bob = new FutureTask<>(() -> write("bob", table, Target.Existing.REPLACED_BY_PARTITION));
        Watched.hook = (source, destination) -> {
            if (isHalfWay(source, destination)) {
                new Thread(bob).start();
                assertThatThrownBy(() -> bob.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            }
        };
        write("alice", table, alices);

        assertThat(bob.get(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        assertThat(ownersOfFiles(table)).hasSize(DAYS).containsOnly("bob");
        assertThat(Cluster.list("/shared/" + alices.name())).containsExactly("t");
    }

    @Test
    void nobodyUsesWhatAnotherUsersDeadWriterLeftUntilItIsUndone() throws Exception {
        String table = sharedTable("dead");
        Watched.hook = (source, destination) -> {
            if (isHalfWay(source, destination) || source.getName().startsWith(".replaced")) {
                throw new IOException("Dead");
            }
        };
        assertThatThrownBy(() -> write("alice", table, Target.Existing.REPLACED_BY_PARTITION))
                .hasMessageContaining("Dead");
        removeTheHook();

        String refusal = "A run of alice stopped while it was publishing";
        assertThatThrownBy(() -> read("bob", table)).hasMessageContaining(refusal);
        assertThatThrownBy(() -> write("bob", table, Target.Existing.KEPT)).hasMessageContaining(refusal);
        assertThat(read("alice", table)).isTrue();
        assertThat(ownersOfFiles(table)).hasSize(DAYS).containsOnly("carol");
        write("bob", table, Target.Existing.REPLACED);
        assertThat(ownersOfFiles(table)).hasSize(DAYS).containsOnly("bob");
        assertThat(Cluster.list("/shared/dead")).containsExactly("t");
    }

    @Test
    void aScratchDirectoryThatAnotherUserMadeFirstIsRefused() throws Exception {
        as("bob", () -> FileSystem.get(configuration()).mkdirs(new Path("/tmp/tenon-alice")));

        assertThatThrownBy(() -> as("alice", () -> Scratch.create(Settings.DEFAULTS, true, configuration())))
                .hasMessageContainingAll("/tmp/tenon-alice", "it belongs to bob", "hive.exec.scratchdir");
        assertThat(Cluster.list("/tmp/tenon-alice")).isEmpty();
    }
}
