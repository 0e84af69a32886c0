package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.cluster.Patience;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Oozie's engine in a JVM of its own, serving a cluster that has its share library. */
final class Oozie implements AutoCloseable {
    private static final Path JARS = Path.of("target", "oozie-lib");

    static final String SHARE_LIBRARY = "share/lib/lib_20200101000000/oozie";

    private final Path home;
    private final Process engine;
    private final BufferedReader answers;
    private final Writer commands;

    /** {@code host} is the command by which a program runs on the cluster's edge, and may be empty. */
    Oozie(Path folder, Path configuration, String hadoopJars, List<String> host) throws IOException {
        home = Files.createTempDirectory(folder, "oozie");
        writeSettings(configuration);
        // The callback server listens on whatever this machine's name resolves to.
        Files.writeString(
                home.resolve("hosts"),
                "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n"
                        + (host.isEmpty() ? "" : Files.readString(folder.resolve("hosts"))));
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        Client.SHORT_LIVED,
                        "-Djdk.net.hosts.file=" + home.resolve("hosts"),
                        "-Doozie.home.dir=" + home,
                        "-Doozie.data.dir=" + home,
                        "-Doozielocal.log=" + home.resolve("oozie.log"),
                        "-Dderby.stream.error.file=" + home.resolve("derby.log"),
                        "integration-tests/oozie/Engine.java")
                .redirectError(home.resolve("stderr").toFile());
        // Hadoop has an older expression language than Oozie needs, and a newer version of all else.
        builder.environment()
                .put(
                        "CLASSPATH",
                        String.join(
                                File.pathSeparator,
                                configuration.toString(),
                                jar("apache-el"),
                                hadoopJars,
                                JARS + "/*"));
        builder.command().addAll(0, host);
        engine = builder.start();
        answers = engine.inputReader(UTF_8);
        commands = engine.outputWriter(UTF_8);
    }

    static String jar(String name) throws IOException {
        try (Stream<Path> jars = Files.list(JARS)) {
            return jars.filter(jar -> jar.getFileName().toString().startsWith(name))
                    .findFirst()
                    .orElseThrow()
                    .toAbsolutePath()
                    .toString();
        }
    }

    private void writeSettings(Path configuration) throws IOException {
        Configuration site = new Configuration(false);
        Map.of(
                        "JPAService.create.db.schema", "true",
                        "JPAService.jdbc.url", "jdbc:derby:memory:oozie;create=true",
                        "HadoopAccessorService.hadoop.configurations", "*=" + configuration,
                        "ActionCheckerService.action.check.interval", "1",
                        "ActionCheckerService.action.check.delay", "3")
                .forEach((name, value) -> site.set("oozie.service." + name, value));
        site.set("oozie.launcher.javaopts", Client.SHORT_LIVED + " -XX:+UseSerialGC");
        Files.createDirectories(home.resolve("conf/action-conf"));
        try (OutputStream out = Files.newOutputStream(home.resolve("conf/oozie-site.xml"))) {
            site.writeXml(out);
        }
    }

    /** Starts a workflow or a coordinator, and returns its identifier. */
    String run(Properties job) throws IOException {
        Path file = Files.createTempFile(home, "job", ".properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            job.store(out, null);
        }
        return ask("run", file.toString()).get("id").getAsString();
    }

    JsonObject ask(String command, String argument) throws IOException {
        commands.write(command + " " + argument + "\n");
        commands.flush();
        String answer = answers.readLine();
        if (answer == null) {
            throw new IOException("Oozie has ended: " + Files.readString(home.resolve("stderr")));
        }
        return JsonParser.parseString(answer).getAsJsonObject();
    }

    /** Returns the workflow's status and, by name, its actions. */
    JsonObject awaitEnd(String workflow) throws Exception {
        Patience.await("the workflow has ended", () -> {
            Thread.sleep(250);
            return !Set.of("PREP", "RUNNING")
                    .contains(ask("workflow", workflow).get("status").getAsString());
        });
        return ask("workflow", workflow);
    }

    @Override
    public void close() {
        engine.destroyForcibly();
        engine.onExit().join();
    }
}
