package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.install.Installation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The shaded jar in a process of its own, started as {@code yarn jar} starts it. */
final class Run implements AutoCloseable {
    private final Path folder = Files.createTempDirectory(Cluster.DIRECTORY, "run");
    private final String scratch = "/scratch/" + folder.getFileName();
    private final Process process;

    private List<String> rows;

    /** Its output is not read before {@link #finish}, so a query with many rows stands still until then. */
    Run(String script, String... options) throws IOException {
        this(yarnJar(false), script, options);
    }

    /** Unpacks the jar first, as {@code yarn jar} does by default. That takes seconds, so the other runs skip it. */
    static Run unpacked(String script, String... options) throws IOException {
        return new Run(yarnJar(true), script, options);
    }

    /** By the tarball's {@code bin/tenon}, which knows of the cluster only through HADOOP_CONF_DIR. */
    static Run installed(String script, String... options) throws IOException, InterruptedException {
        Installation installation = Installation.ofThisBuild();
        ProcessBuilder builder = installation
                .prepare(new ProcessBuilder(installation.command().toString()))
                .directory(installation.folder().toFile());
        builder.environment().put("HADOOP_CONF_DIR", Cluster.CONFIGURATION_DIRECTORY.toString());
        return new Run(builder, script, options);
    }

    private static ProcessBuilder yarnJar(boolean unpack) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Cluster.CONFIGURATION_DIRECTORY + File.pathSeparator + "target/lib/*",
                "org.apache.hadoop.util.RunJar",
                "target/tenon.jar");
        builder.environment().put("HADOOP_CLIENT_SKIP_UNJAR", String.valueOf(!unpack));
        return builder;
    }

    private Run(ProcessBuilder launcher, String script, String[] options) throws IOException {
        List<String> command = new ArrayList<>(launcher.command());
        command.addAll(List.of(
                "--null=\\N",
                "--hiveconf=tenon.container.java.opts=" + Client.SHORT_LIVED,
                "--hiveconf=hive.exec.scratchdir=" + scratch,
                "--report=" + folder.resolve("report.json"),
                "-f",
                Files.writeString(folder.resolve("script.hql"), script).toString()));
        Collections.addAll(command, options);
        if (command.stream().noneMatch(word -> word.startsWith("--mode="))) {
            command.add("--mode=yarn");
        }
        process = launcher.command(command)
                .redirectError(folder.resolve("stderr").toFile())
                .start();
    }

    /** Waits for the end, and checks the exit status and that nothing is left running or in the scratch directory. */
    Run finish(int status) throws Exception {
        CompletableFuture<List<String>> output = CompletableFuture.supplyAsync(
                () -> process.inputReader(UTF_8).lines().toList());
        assertThat(process.waitFor(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("ended in time: %s", messages())
                .isTrue();
        rows = output.get();
        assertThat(process.exitValue()).as("status after: %s", messages()).isEqualTo(status);
        assertThat(Cluster.liveApplications()).isEmpty();
        assertThat(Cluster.list(scratch)).isEmpty();
        return this;
    }

    /** Waits until the first query has run, and its rows have begun to come. */
    void awaitOutput() throws Exception {
        Cluster.await("rows come", () -> process.getInputStream().available() > 0 || !process.isAlive());
        assertThat(process.isAlive()).as("running: %s", messages()).isTrue();
    }

    /** Signals sent through it leave the output open. */
    ProcessHandle client() {
        return process.toHandle();
    }

    String scratch() {
        return scratch;
    }

    String messages() throws IOException {
        return Files.readString(folder.resolve("stderr"));
    }

    List<String> errors() throws IOException {
        return messages().lines().filter(line -> line.startsWith("Error: ")).toList();
    }

    List<String> rows() {
        return rows;
    }

    /** The report's entries. */
    List<JsonObject> statements() throws IOException {
        return objects(
                JsonParser.parseString(Files.readString(folder.resolve("report.json")))
                        .getAsJsonObject(),
                "statements");
    }

    static List<JsonObject> objects(JsonObject parent, String array) {
        return parent.getAsJsonArray(array).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    /** So that a test that fails half way leaves the cluster free for the next. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
