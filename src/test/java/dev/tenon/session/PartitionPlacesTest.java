package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.engine.TestTables;
import dev.tenon.expression.Literal;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.Playground;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is decided by where a query's files lie goes by each partition's place, and what it costs to find them. */
class PartitionPlacesTest {
    private static final List<Field> COLUMNS = List.of(new Field("k", Type.INT));
    private static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();

    /** Local folders under any authority. Those named {@code secret} pass for encryption zones. */
    public static final class Remote extends RawLocalFileSystem {
        private URI name;

        @Override
        public void initialize(URI uri, Configuration configuration) throws IOException {
            super.initialize(uri, configuration);
            name = URI.create("remote://" + uri.getAuthority());
        }

        @Override
        public URI getUri() {
            return name == null ? super.getUri() : name;
        }

        @Override
        public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
            FileStatus plain = super.getFileStatus(path);
            return new FileStatus(
                    plain.getLen(),
                    plain.isDirectory(),
                    1,
                    plain.getBlockSize(),
                    plain.getModificationTime(),
                    0,
                    null,
                    null,
                    null,
                    null,
                    path,
                    false,
                    path.toString().contains("/secret"),
                    false);
        }

        @Override
        public FileStatus[] listStatus(org.apache.hadoop.fs.Path path) throws IOException {
            CALLS.add("list " + path.getName());
            return super.listStatus(path);
        }

        @Override
        public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize) throws IOException {
            CALLS.add("open " + path.getName());
            return super.open(path, bufferSize);
        }
    }

    @TempDir
    Path folder;

    private final Configuration hadoop = new Configuration();

    @BeforeEach
    void configure() {
        hadoop.setClass("fs.remote.impl", Remote.class, FileSystem.class);
        // Only a sign that there is a cluster: nothing here connects.
        hadoop.set("yarn.resourcemanager.address", "localhost:1");
        CALLS.clear();
    }

    private String withRows(String fileSystem, String name) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve(name)).resolve("000000_0"), "1\n");
        return fileSystem + folder.resolve(name);
    }

    private Request query() {
        ScriptCatalog catalog = new ScriptCatalog();
        catalog.register(
                "t",
                () -> new Table(
                        "t",
                        "remote://a" + folder.resolve("t"),
                        TextFileFormat.NAME,
                        COLUMNS,
                        List.of(new Field("day", Type.INT)),
                        Map.of(),
                        null,
                        null));
        Settings settings = Settings.DEFAULTS.with(Settings.AUTO_LOCAL.name(), "false");
        Statement.Fetch fetch = (Statement.Fetch) Playground.parse("SELECT sum(k) FROM t");
        return new Request(Binder.bind(fetch.query(), new Namespace(catalog), settings), null, settings, hadoop);
    }

    private PreparedQuery.Inputs list(List<String> locations) {
        Tables tables = new Tables((table, filter) -> IntStream.range(0, locations.size())
                .mapToObj(day ->
                        new Partition(List.of(new Literal(Type.INT, (long) day)), locations.get(day), table.storage()))
                .toList());
        return PreparedQuery.list(List.of(query()), List.of(), tables, new Warnings());
    }

    private static TableFiles filesOf(PreparedQuery.Inputs inputs) {
        return inputs.queries().get(0).files().values().iterator().next();
    }

    @Test
    void everyFileSystemAndEncryptionZoneIsSeen() throws IOException {
        String secret = withRows("remote://b", "secret/old");
        PreparedQuery.Inputs inputs =
                list(List.of(withRows("remote://a", "t/day=0"), secret, withRows("file:", "here")));

        assertThat(filesOf(inputs).fileSystems()).containsExactly("file:/", "remote://a/", "remote://b/");
        assertThat(inputs.snapshot().encryptedFolders()).containsExactly(secret);
    }

    @Test
    void onePartitionOnThisMachineKeepsAQueryHere() throws IOException {
        String remote = withRows("remote://a", "t/day=0");
        Supplier<ClusterLimits> cluster = () -> {
            throw new IllegalStateException("It is to run on YARN");
        };
        PreparedQuery.Listed allRemote = list(List.of(remote)).queries().get(0);
        PreparedQuery.Listed mixed =
                list(List.of(remote, withRows("file:", "here"))).queries().get(0);

        assertThatThrownBy(() -> PreparedQuery.of(query(), allRemote, Venue.CHOSEN_BY_INPUT, cluster))
                .hasMessageContaining("on YARN");
        assertThat(PreparedQuery.of(query(), mixed, Venue.CHOSEN_BY_INPUT, cluster)
                        .onYarn())
                .isFalse();
    }

    @Test
    void manyPartitionsShareOneListingOfTheirParentAndOneStorage() throws IOException {
        List<String> locations = new ArrayList<>();
        for (int day = 0; day < 200; day++) {
            locations.add(withRows("remote://a", "t/day=" + day));
        }
        List<Chunk> chunks = filesOf(list(locations)).chunks();

        assertThat(chunks)
                .hasSize(200)
                .allSatisfy(chunk ->
                        assertThat(chunk.storage()).isSameAs(chunks.get(0).storage()));
        assertThat(CALLS)
                .containsOnlyOnce("list t")
                .filteredOn("list day=7"::equals)
                .hasSize(2);
    }

    @Test
    void theFootersThatDefineATableAreNotReadAgainToListIt() {
        TestTables.writeKeys(folder.resolve("orc"), List.of(1, 2, 3), 3);
        Tables tables = Fixtures.tables();
        Table table = tables.discover("t", "remote://a" + folder.resolve("orc"), hadoop);
        assertThat(CALLS).containsOnlyOnce("open 000002_0");
        CALLS.clear();

        assertThat(tables.list(table.under(Settings.DEFAULTS), Literal.TRUE, hadoop)
                        .rows())
                .isEqualTo(3);
        assertThat(CALLS).noneMatch(call -> call.startsWith("open 0"));
    }
}
