package dev.tenon.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;

/** A tarball unpacked as the manual says, outside the checkout, in a path with a space, and reached through a symbolic link. */
public record Installation(Path folder) {
    /** The commands under "Install" in the manual: the first builds, and the others unpack. */
    private static final Pattern INSTALL = Pattern.compile("(?s)## Install\n.*?\n {4}(mvn [^\n]*)\n(.*?)\n\n");

    private static Installation shared;

    /** Of this build, for all tests. */
    public static synchronized Installation ofThisBuild() throws IOException, InterruptedException {
        if (shared == null) {
            Path folder = Files.createTempDirectory("tenon");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtil.fullyDelete(folder.toFile())));
            shared = unpack(Path.of("").toAbsolutePath(), folder);
        }
        return shared;
    }

    static Installation build(Path checkout, Path folder) throws IOException, InterruptedException {
        run(bash(installCommands().group(1), checkout));
        return unpack(checkout, folder);
    }

    private static Installation unpack(Path checkout, Path folder) throws IOException, InterruptedException {
        ProcessBuilder install = bash(installCommands().group(2) + "\ncommand -v tenon", checkout);
        install.environment()
                .put(
                        "HOME",
                        Files.createDirectory(folder.resolve("my programs")).toString());
        Path unpacked = Path.of(run(install).strip());
        assertThat(unpacked).startsWithRaw(folder);
        Installation installation = new Installation(folder);
        Files.createDirectory(installation.command().getParent());
        Files.createSymbolicLink(installation.command(), unpacked);
        return installation;
    }

    private static MatchResult installCommands() throws IOException {
        return INSTALL.matcher(Files.readString(Path.of("docs/getting-started.md")))
                .results()
                .findFirst()
                .orElseThrow();
    }

    public Path command() {
        return folder.resolve("links/tenon");
    }

    /** Puts it on the PATH, and takes away any Hadoop that the environment names. */
    public ProcessBuilder prepare(ProcessBuilder builder) {
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("HADOOP_"));
        environment.put("PATH", command().getParent() + File.pathSeparator + environment.get("PATH"));
        environment.put("TENON_OPTS", "-XX:TieredStopAtLevel=1");
        return builder;
    }

    String shell(String commands, Path directory) throws IOException, InterruptedException {
        return run(prepare(bash(commands, directory)));
    }

    static ProcessBuilder bash(String commands, Path directory) {
        return new ProcessBuilder("bash", "-euo", "pipefail", "-c", commands).directory(directory.toFile());
    }

    /** Returns all that it printed, once it has ended well. */
    static String run(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor())
                .as("the status of %s, after: %s", builder.command(), output)
                .isZero();
        return output;
    }
}
