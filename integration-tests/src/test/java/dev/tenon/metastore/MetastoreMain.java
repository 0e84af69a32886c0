package dev.tenon.metastore;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's own server, with its database in memory. Its classes are not on the tests' class path, so they are called by name. */
public final class MetastoreMain {
    private static final String HIVE = "org.apache.hadoop.hive.";
    private static final String DATABASE = "jdbc:derby:memory:metastore;create=true";

    /** The local disk, under the scheme by which tests see it when they simulate a process. */
    public static final class SimulatedFiles extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("simulated:///");
        }
    }

    private MetastoreMain() {}

    /** Takes the version, the port, and the folder of its jars. Its other settings are those of the hive-site.xml on the class path. */
    public static void main(String[] arguments) {
        // It ends with the tests, however those end.
        Thread watch = new Thread(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException closed) {
                // That is an end too.
            }
            Runtime.getRuntime().halt(0);
        });
        watch.start();
        try {
            System.setProperty("javax.jdo.option.ConnectionURL", DATABASE);
            if (arguments[0].equals(MetastoreServer.NEWEST)) {
                serve(Integer.parseInt(arguments[1]), Path.of(arguments[2]));
            } else {
                serveOlder(Integer.parseInt(arguments[1]));
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private static void serve(int port, Path jars) throws Exception {
        createSchema(jars);
        call(
                "metastore.HiveMetaStore",
                "startMetaStore",
                port,
                call("metastore.security.HadoopThriftAuthBridge", "getBridge"),
                call("metastore.conf.MetastoreConf", "newMetastoreConf"),
                false,
                null);
    }

    /** Maven has only that of 4.0, whose statistics also name their tables. */
    private static void createSchema(Path jars) throws IOException, SQLException {
        String script;
        try (Stream<Path> files = Files.walk(jars)) {
            script = Files.readString(files.filter(file -> file.toString().endsWith(".sql"))
                    .findFirst()
                    .orElseThrow());
        }
        List<String> statements =
                new ArrayList<>(List.of(script.replaceAll("--.*", "").split(";")));
        statements.addAll(List.of(
                "DROP INDEX TAB_COL_STATS_IDX",
                "DROP INDEX PCS_STATS_IDX",
                "ALTER TABLE PART_COL_STATS DROP COLUMN PARTITION_NAME"));
        for (String table : List.of("TAB_COL_STATS", "PART_COL_STATS")) {
            Stream.of("CAT_NAME", "DB_NAME", "TABLE_NAME")
                    .forEach(column -> statements.add("ALTER TABLE " + table + " DROP COLUMN " + column));
        }
        try (Connection database = DriverManager.getConnection(DATABASE);
                Statement sql = database.createStatement()) {
            for (String statement : statements) {
                if (!statement.isBlank()) {
                    sql.execute(statement);
                }
            }
        }
    }

    /** Their own launchers listen on every address. */
    private static void serveOlder(int port) throws Exception {
        Object settings = Class.forName(HIVE + "conf.HiveConf").getConstructor().newInstance();
        Method prepare = method("metastore.txn.TxnDbUtil", "prepDb", -1);
        prepare.invoke(null, Arrays.copyOf(new Object[] {settings}, prepare.getParameterCount()));
        Object handler = call(
                "metastore.RetryingHMSHandler",
                "getProxy",
                settings,
                make("metastore.HiveMetaStore$HMSHandler", "test", settings, false),
                false);
        ServerSocket socket = new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
        new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(socket))
                        .processor((TProcessor) make("metastore.TSetIpAddressProcessor", handler)))
                .serve();
    }

    /** Of any number of parameters, if that is negative. */
    private static Method method(String type, String name, int parameters) throws ClassNotFoundException {
        return Stream.of(Class.forName(HIVE + type).getMethods())
                .filter(method ->
                        method.getName().equals(name) && (parameters < 0 || method.getParameterCount() == parameters))
                .findFirst()
                .orElseThrow();
    }

    private static Object call(String type, String name, Object... arguments) throws ReflectiveOperationException {
        return method(type, name, arguments.length).invoke(null, arguments);
    }

    private static Object make(String type, Object... arguments) throws ReflectiveOperationException {
        return Stream.of(Class.forName(HIVE + type).getConstructors())
                .filter(constructor -> constructor.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow()
                .newInstance(arguments);
    }
}
