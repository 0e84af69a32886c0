package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.cluster.Hosts;
import dev.tenon.cluster.Network;
import dev.tenon.cluster.Patience;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run, by the Linux tarball on the edge of {@link Hosts}, of a left join in which one user has half the events. */
final class SkewedJoin implements AutoCloseable {
    private static final int EVENTS = Integer.getInteger("tenon.test.events", 2_400_000);
    private static final int USERS = 200_000;
    private static final int FILES = 24;
    private static final int HOT_USER = 7;

    private static int runs;

    private final Hosts hosts;
    private final String output = "/out/" + ++runs;
    private final Path messages;
    private final Path report;
    private final Process client;
    private final long start = System.nanoTime();
    private final CompletableFuture<Long> end;

    /** By {@code yarn jar}. The output has that many partitions. */
    SkewedJoin(Hosts hosts, int partitions, String... settings) throws Exception {
        this(
                hosts,
                hosts.java(Hosts.EDGE, "util.RunJar", distribution(hosts) + "/lib/tenon.jar"),
                partitions,
                settings);
    }

    SkewedJoin(Hosts hosts, ProcessBuilder launcher, int partitions, String... settings) throws IOException {
        this.hosts = hosts;
        messages = hosts.directory.resolve("join-" + runs + ".log");
        report = hosts.directory.resolve("join-" + runs + ".json");
        List<String> command = new ArrayList<>(launcher.command());
        Collections.addAll(command, "--mode=yarn", "--report=" + report, "-e", script(output, partitions));
        Stream.of(settings).forEach(setting -> command.add("--hiveconf=" + setting));
        launcher.environment().put("HADOOP_CLIENT_SKIP_UNJAR", "true");
        client = launcher.command(command)
                .redirectErrorStream(true)
                .redirectOutput(messages.toFile())
                .start();
        end = client.onExit().thenApply(ended -> System.nanoTime());
    }

    /** The Linux tarball, unpacked. */
    static Path distribution(Hosts hosts) throws IOException, InterruptedException {
        Path folder = hosts.directory.resolve("distribution");
        if (!Files.exists(folder)) {
            String unpack = "mkdir \"$1\"; tar -xzf target/tenon-*-linux-*.tar.gz --strip-components=1 -C \"$1\"";
            Network.run(List.of("sh", "-ec", unpack, "sh", folder.toString()));
        }
        return folder;
    }

    /** One in eleven of the other events has a user that does not exist. */
    private static long userOf(long event) {
        return event % 2 == 0 ? HOT_USER : 10 + event * 7919 % (USERS + USERS / 10);
    }

    static void load(Hosts hosts) throws IOException, InterruptedException {
        Path data = hosts.directory.resolve("data");
        Path events = Files.createDirectories(data.resolve("events"));
        for (int file = 0; file < FILES; file++) {
            Files.write(
                    events.resolve("part-" + file),
                    IntStream.range(EVENTS / FILES * file, file == FILES - 1 ? EVENTS : EVENTS / FILES * (file + 1))
                            .mapToObj(id -> id + "\1" + userOf(id))
                            .toList());
        }
        Files.write(
                Files.createDirectories(data.resolve("users")).resolve("part-0"),
                IntStream.range(0, USERS).mapToObj(id -> id + "\1user " + id).toList());
        hosts.dfs("-mkdir", "-p", "/user/" + System.getProperty("user.name"));
        hosts.dfs("-put", data.toString(), "/data");
    }

    static String script(String output, int partitions) {
        return """
                CREATE EXTERNAL TABLE events (id BIGINT, user_id BIGINT) LOCATION '/data/events';
                CREATE EXTERNAL TABLE users (id BIGINT, name STRING) LOCATION '/data/users';
                SET tenon.join.strategy=shuffle;
                SET mapreduce.job.reduces=16;
                SET mapreduce.input.fileinputformat.split.maxsize=2000000;
                SET hive.exec.dynamic.partition.mode=nonstrict;
                CREATE EXTERNAL TABLE joined (id BIGINT, name STRING) PARTITIONED BY (part INT) LOCATION '%s';
                INSERT OVERWRITE TABLE joined PARTITION (part)
                SELECT e.id, u.name, CAST(e.id * %d DIV %d AS INT) FROM events e LEFT JOIN users u ON e.user_id = u.id;
                """.formatted(output, partitions, EVENTS);
    }

    /** Fails if the run ends first. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Patience.await(what, () -> {
            assertThat(client.isAlive())
                    .as("running until %s: %s", what, messages())
                    .isTrue();
            return condition.call();
        });
    }

    /**
     * Returns a node, other than the master's, once it holds shuffle outputs of this run. Until then the workers beside the
     * master are held still, since they start first and might do all the work.
     */
    String awaitOutputsOnANode() throws Exception {
        List<String> found = new ArrayList<>();
        List<ProcessHandle> held = new ArrayList<>();
        await("a node has shuffle outputs", () -> {
            for (String node : hosts.nodes) {
                if (!hosts.network.javas(node, "ApplicationMaster").isEmpty()) {
                    List<ProcessHandle> workers = new ArrayList<>(hosts.network.javas(node, "yarn.worker.Worker"));
                    workers.removeAll(held);
                    Hosts.signal("STOP", workers);
                    held.addAll(workers);
                } else if (hasOutputs(node)) {
                    found.add(node);
                }
            }
            return !found.isEmpty();
        });
        Hosts.signal("CONT", held);
        return found.get(0);
    }

    boolean hasOutputs(String node) {
        File[] applications = hosts.network
                .diskOf(node)
                .resolve("nm-local-dir/usercache/" + System.getProperty("user.name") + "/appcache")
                .toFile()
                .listFiles();
        return Stream.ofNullable(applications)
                .flatMap(Arrays::stream)
                .anyMatch(application ->
                        new File(application, "output").exists() && messages().contains(application.getName()));
    }

    String output() {
        return output;
    }

    ProcessHandle client() {
        return client.toHandle();
    }

    String messages() {
        try {
            return Files.readString(messages);
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Waits for the end, checks every row, and returns the statement's report. */
    JsonObject finish() throws Exception {
        assertThat(client.waitFor(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS))
                .as("ended in time: %s", messages())
                .isTrue();
        assertThat(client.exitValue()).as(messages()).isZero();
        assertThat(messages()).contains("on YARN as application_", "hot key " + HOT_USER);
        assertRows(hosts, output);
        return JsonParser.parseString(Files.readString(report))
                .getAsJsonObject()
                .getAsJsonArray("statements")
                .get(0)
                .getAsJsonObject();
    }

    Duration took() {
        return Duration.ofNanos(end.join() - start);
    }

    static void assertRows(Hosts hosts, String output) throws IOException, InterruptedException {
        BitSet seen = new BitSet();
        try (Stream<String> rows = Files.lines(hosts.dfs("-cat", output + "/part=*/[^._]*"))) {
            rows.forEach(row -> {
                int id = Integer.parseInt(row.substring(0, row.indexOf('\1')));
                if (seen.get(id) || !row.equals(id + "\1" + (userOf(id) < USERS ? "user " + userOf(id) : "\\N"))) {
                    throw new AssertionError("This row is wrong or comes twice: " + row);
                }
                seen.set(id);
            });
        }
        assertThat(seen.cardinality()).isEqualTo(EVENTS);
        assertThat(seen.length()).isEqualTo(EVENTS);
    }

    @Override
    public void close() {
        client.destroyForcibly();
    }
}
