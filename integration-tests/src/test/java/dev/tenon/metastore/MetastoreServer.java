package dev.tenon.metastore;

import static java.util.stream.Collectors.joining;

import dev.tenon.api.Run;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** A metastore of the version in the property {@code tenon.metastore}, from the jars that the build has fetched. */
public final class MetastoreServer implements AutoCloseable {
    public static final String NEWEST = "4.1";
    public static final String VERSION = System.getProperty("tenon.metastore", NEWEST);

    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static MetastoreServer shared;

    private final Path folder;
    private final int port = freePort();
    private final Process process;

    /** The one that all tests share, started by the first that needs it. */
    public static synchronized MetastoreServer shared() {
        if (shared == null) {
            try {
                shared = new MetastoreServer(Path.of("target", "test-metastore").toAbsolutePath(), Map.of(), List.of());
                shared.awaitPort();
                // It answers only when its database is ready.
                shared.with(ThriftHiveMetastore.Client::get_all_databases);
            } catch (IOException | InterruptedException failure) {
                throw new IllegalStateException("The metastore did not start", failure);
            }
        }
        return shared;
    }

    /** The folder is emptied first. */
    MetastoreServer(Path folder, Map<String, String> more, List<String> javaOptions) throws IOException {
        this.folder = folder;
        FileUtil.fullyDelete(folder.toFile());
        Map<String, String> settings = new HashMap<>(Map.of(
                "hive.metastore.thrift.bind.host",
                "127.0.0.1",
                "hive.metastore.warehouse.dir",
                folder.resolve("managed").toUri().toString(),
                "hive.metastore.warehouse.external.dir",
                folder.resolve("external").toUri().toString(),
                "hive.metastore.schema.verification",
                "false",
                "datanucleus.schema.autoCreateAll",
                String.valueOf(!VERSION.equals(NEWEST)),
                "datanucleus.connectionPoolingType",
                "HikariCP",
                "hive.metastore.expression.proxy",
                "org.apache.hadoop.hive.ql.optimizer.ppr.PartitionExpressionForMetastore",
                "fs.simulated.impl",
                MetastoreMain.SimulatedFiles.class.getName()));
        settings.putAll(more);
        writeSite(folder.resolve("conf/hive-site.xml"), settings);
        Files.copy(folder.resolve("conf/hive-site.xml"), folder.resolve("conf/core-site.xml"));
        process = java(
                        javaOptions,
                        MetastoreMain.class,
                        VERSION,
                        String.valueOf(port),
                        jars(VERSION).toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    public static void writeSite(Path file, Map<String, String> settings) throws IOException {
        Configuration site = new Configuration(false);
        settings.forEach(site::set);
        Files.createDirectories(file.getParent());
        try (OutputStream out = Files.newOutputStream(file)) {
            site.writeXml(out);
        }
    }

    private static Path jars(String name) {
        return Path.of("target", "metastore-" + name).toAbsolutePath();
    }

    /** A JVM with the server's jars and settings. */
    ProcessBuilder java(List<String> options, Class<?> main, String... arguments) {
        String classPath = Stream.concat(
                        Stream.of(
                                folder.resolve("conf").toString(),
                                jars(VERSION) + "/*",
                                VERSION.equals(NEWEST) ? jars(VERSION) + "/*" : jars("older") + "/*"),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> !entry.matches(".*/(hive-[^/]*|libthrift[^/]*|orc-[^/]*|tenon)\\.jar"))
                                .map(entry -> Path.of(entry).toAbsolutePath().toString()))
                .distinct()
                .collect(joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.net=ALL-UNNAMED",
                "-cp",
                classPath));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("HIVE_") || name.startsWith("METASTORE_"));
        return builder;
    }

    /** One on which nothing listens. */
    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    void awaitPort() throws IOException, InterruptedException {
        for (long start = System.nanoTime(); ; Thread.sleep(50)) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                if (!process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException(Files.readString(folder.resolve("log")), notYet);
                }
            }
        }
    }

    int port() {
        return port;
    }

    public String uri() {
        return "thrift://127.0.0.1:" + port;
    }

    /** What makes a run use it, as {@link Run.Builder#set} takes it. */
    public String settings() {
        return "tenon.catalog=metastore hive.metastore.uris=" + uri();
    }

    /** Creates a database that no other test uses. */
    public String newDatabase(String location) {
        String name = "test" + DATABASES.incrementAndGet();
        tell(client -> client.create_database(new Database(name, null, location, Map.of())));
        return name;
    }

    @FunctionalInterface
    public interface Question<T> {
        T ask(ThriftHiveMetastore.Client client) throws TException;
    }

    @FunctionalInterface
    public interface Order {
        void give(ThriftHiveMetastore.Client client) throws TException;
    }

    /** Through Hive's own client. */
    public <T> T with(Question<T> question) {
        try (TSocket socket = new TSocket("127.0.0.1", port)) {
            socket.open();
            return question.ask(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
        } catch (TException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public void tell(Order order) {
        with(client -> {
            order.give(client);
            return true;
        });
    }

    public Table table(String database, String name) {
        GetTableRequest request = new GetTableRequest(database, name);
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return with(client -> client.get_table_req(request).getTable());
    }

    /** Changes a table as another program would. */
    public void alter(String database, String name, Consumer<Table> change) {
        Table table = table(database, name);
        change.accept(table);
        tell(client -> client.alter_table_with_environment_context(database, name, table, leavingStatistics()));
    }

    public static EnvironmentContext leavingStatistics() {
        return new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));
    }

    public List<String> partitionNames(String database, String table) {
        return with(client -> client.get_partition_names(database, table, (short) -1));
    }

    public Partition partition(String database, String table, String name) {
        return with(client ->
                client.get_partitions_by_names(database, table, List.of(name)).get(0));
    }

    public List<ShowLocksResponseElement> locks(String database) {
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(database);
        return with(client -> client.show_locks(request).getLocks());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
