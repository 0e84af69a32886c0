package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.cluster.Patience;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/** A cluster in a JVM of its own, for what the shared one cannot be: secure, or with two ResourceManagers. */
final class ForkedCluster implements AutoCloseable {
    static final int EVENTS = 2000;

    /** Defines and fills two tables, from local files and so without YARN. Half the events have one user. */
    static final String LOAD = """
            CREATE EXTERNAL TABLE lines (id BIGINT) LOCATION '${lines}';
            INSERT OVERWRITE TABLE events SELECT id, IF(id % 2 = 0, 7, id) FROM lines;
            INSERT OVERWRITE TABLE users SELECT id, -id FROM lines WHERE id < 1000;
            """;

    static final String TABLES = """
            CREATE EXTERNAL TABLE events (id BIGINT, user_id BIGINT) STORED AS ORC LOCATION '/tmp/data/events';
            CREATE EXTERNAL TABLE users (id BIGINT, score BIGINT) STORED AS ORC LOCATION '/tmp/data/users';
            """;

    static final String ON_YARN = """
            SET hive.exec.mode.local.auto=false; SET tenon.join.strategy=shuffle; SET hive.skewjoin.key=100;
            SET tenon.container.java.opts=-XX:TieredStopAtLevel=1;
            """;

    static final String JOIN = "SELECT e.id, u.score FROM events e LEFT JOIN users u ON e.user_id = u.id;";

    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final Duration PATIENCE = Patience.LIMIT;

    record Result(int status, List<String> rows, String messages) {
        void assertJoinedOnYarn() {
            assertJoinedOnYarn(0);
        }

        void assertJoinedOnYarn(int expectedStatus) {
            assertThat(status).as(messages).isEqualTo(expectedStatus);
            assertThat(messages).contains("on YARN as application_", "hot key 7: 1,001 rows on the left");
            assertThat(rows.stream().sorted().toList())
                    .isEqualTo(IntStream.range(0, EVENTS)
                            .mapToObj(id -> id + "\t" + (id % 2 == 0 ? "-7" : id < 1000 ? "-" + id : "NULL"))
                            .sorted()
                            .toList());
        }
    }

    final Path directory;
    private final Process process;

    ForkedCluster(String name, Class<?> main) throws Exception {
        directory = Path.of("target", "test-cluster-" + name).toAbsolutePath();
        FileUtil.fullyDelete(directory.toFile());
        Path configuration = Files.createDirectories(directory.resolve("conf"));
        Files.write(
                directory.resolve("lines"),
                IntStream.range(0, EVENTS).mapToObj(String::valueOf).toList());
        ProcessBuilder builder = new ProcessBuilder(
                        JAVA, "@integration-tests/cluster-jvm.options", main.getName(), directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("cluster.log").toFile());
        builder.environment()
                .put(
                        "CLASSPATH",
                        String.join(
                                File.pathSeparator,
                                configuration.toString(),
                                "target/test-classes",
                                Files.readString(Path.of("target", "test.classpath"))));
        process = builder.start();
        long start = System.nanoTime();
        while (!Files.exists(directory.resolve("ready"))) {
            if (process.waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() - start > PATIENCE.toNanos()) {
                close();
                throw new IOException(
                        "The cluster did not start: " + Files.readString(directory.resolve("cluster.log")));
            }
        }
    }

    Result tenon(Map<String, String> environment, String script, String... options) throws Exception {
        return tenon(environment, Duration.ZERO, script, options);
    }

    /** Leaves the first rows unread for a while, so that a script whose first query has many stands still after it. */
    Result tenon(Map<String, String> environment, Duration pause, String script, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                // On local files, the jar would be kept in the home of whoever runs the tests.
                "-Duser.home=" + directory,
                "-Djava.security.krb5.conf=" + directory.resolve("krb5.conf"),
                "-cp",
                directory.resolve("conf") + File.pathSeparator + "target/lib/*",
                "org.apache.hadoop.util.RunJar",
                "target/tenon.jar",
                "--hivevar=lines=file:" + directory.resolve("lines"),
                "-e",
                script));
        Collections.addAll(command, options);

        Path err = Files.createTempFile(directory, "client", ".err");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(err.toFile());
        builder.environment().put("HADOOP_CLIENT_SKIP_UNJAR", "true");
        // Or else the client would find the ticket of whoever runs the tests.
        builder.environment().put("KRB5CCNAME", directory.resolve("no.ticket").toString());
        builder.environment().putAll(environment);
        Process client = builder.start();
        FutureTask<List<String>> rows = new FutureTask<>(() -> {
            BufferedReader out = client.inputReader(UTF_8);
            String first = out.readLine();
            Thread.sleep(pause.toMillis());
            return Stream.concat(Stream.ofNullable(first), out.lines()).toList();
        });
        new Thread(rows).start();
        try {
            assertThat(client.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended in time")
                    .isTrue();
            return new Result(client.exitValue(), rows.get(), Files.readString(err));
        } finally {
            client.destroy();
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
