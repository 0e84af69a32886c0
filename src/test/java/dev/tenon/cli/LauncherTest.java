package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/tenon} as if from a tarball, with a Java that prints its arguments and an archive that is a copy of the jar. */
class LauncherTest {
    @TempDir
    private Path root;

    private Path archive;

    @BeforeEach
    void install() throws IOException {
        root = root.toRealPath();
        archive = root.resolve("lib/tenon.jsa");
        script("lib/tenon-java/bin/java", "printf '%s\\n' \"$@\"");
        script("bin/archive-classes", "cat \"${1%.jsa}.jar\" >>\"$1\"");
        for (String name : List.of("bin/tenon", "bin/common.sh")) {
            Files.copy(Path.of(name), root.resolve(name));
        }
        unpackJar("first;");
    }

    @Test
    void theArchiveIsMadeOnce() throws Exception {
        launch();
        assertThat(launch()).contains("-XX:SharedArchiveFile=" + archive);
        assertThat(archive).hasContent("first;");
    }

    @Test
    void anotherJarOfTheSameSizeAndDateGetsAnotherArchive() throws Exception {
        launch();
        unpackJar("later;");
        assertThat(launch()).contains("-XX:SharedArchiveFile=" + archive);
        assertThat(archive).hasContent("first;later;");
    }

    @Test
    void anOldArchiveThatCannotBeRemadeIsNotUsed() throws Exception {
        launch();
        unpackJar("later;");
        script("bin/archive-classes", "exit 1");
        assertThat(launch()).contains(Main.class.getName()).noneMatch(word -> word.contains("SharedArchiveFile"));
    }

    private void unpackJar(String content) throws IOException {
        Path jar = root.resolve("lib/tenon.jar");
        // The file system's clock moves in steps, and must have passed the making of the archive.
        do {
            Files.setLastModifiedTime(Files.writeString(jar, content), FileTime.fromMillis(0));
        } while (Files.exists(archive)
                && Files.getAttribute(jar, "unix:ctime").equals(Files.getLastModifiedTime(archive)));
    }

    private void script(String name, String line) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + line + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private List<String> launch() throws IOException, InterruptedException {
        ProcessBuilder command =
                new ProcessBuilder("bash", root.resolve("bin/tenon").toString()).redirectErrorStream(true);
        command.environment().keySet().retainAll(List.of("PATH"));
        command.environment().put("HADOOP_HOME", root.resolve("no-hadoop").toString());
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().toList();
    }
}
