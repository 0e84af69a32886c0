package dev.tenon.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static final List<String> WORDS = List.of(
            "-Dplain=1",
            "two  words",
            "$HOME ${HOME} $(echo no) `echo no`",
            "it's \"quoted\" \\ \\\\ \\\"",
            "a;b&c|d>e<f *?[x] ~ #!",
            "{{HOME}} <LOG_DIR> <CPS> <ADD_OPENS>",
            "first\nsecond");

    @TempDir
    Path folder;

    @Test
    void wordsAndTheJavaHomeReachTheProgramAsTheyAre() throws Exception {
        String command = CommandLine.java(echoingJava("it's $my \"jdk\"").toString(), WORDS);
        assertThat(run(command, Map.of())).isEqualTo(WORDS);
    }

    @Test
    void theNodesJavaHomeMayHaveASpace() throws Exception {
        String command = CommandLine.java("", WORDS);
        assertThat(run(command, Map.of("JAVA_HOME", echoingJava("node jdk").toString())))
                .isEqualTo(WORDS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"runtime", "runtime/jdk 17"})
    void anArchiveMayHaveAFolderAtItsTop(String home) throws Exception {
        echoingJava(home);
        assertThat(run(CommandLine.unpackedJava("runtime", WORDS), Map.of())).isEqualTo(WORDS);
    }

    @Test
    void theArchiveOfClassesIsOnlyForTheJavaThatMadeIt() throws Exception {
        FileTime made = FileTime.fromMillis(1_700_000_000_000L);
        Path release =
                Files.createDirectory(folder.resolve(ClassArchive.FOLDER)).resolve("release");
        Files.setLastModifiedTime(Files.writeString(release, "JAVA_VERSION=\"17.0.9\"\n"), made);
        Path fetched = Files.createFile(folder.resolve("fetched.jar"));
        Files.createSymbolicLink(folder.resolve(Deployment.JAR), fetched);
        Path home = echoingJava("my jdk");
        String command = CommandLine.java(home.toString(), List.of("Main"));
        assertThat(run(command, Map.of())).containsExactly("Main");

        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.10\"\n");
        assertThat(run(command, Map.of())).containsExactly("Main");

        Files.writeString(home.resolve("release"), Files.readString(release));
        assertThat(run(command, Map.of())).containsExactly("-XX:SharedArchiveFile=tenon-classes/classes.jsa", "Main");
        assertThat(Files.getLastModifiedTime(fetched)).isEqualTo(made);
    }

    @Test
    void noWordLooksLikeAMarkerOfTheNodeManager() {
        String command = CommandLine.java("", WORDS);
        assertThat(command.substring(0, command.indexOf(" 1>")))
                .doesNotContain("{{", "}}", "<LOG_DIR>", "<CPS>", "<ADD_OPENS>");
    }

    private Path echoingJava(String name) throws IOException {
        Path java = Files.createDirectories(folder.resolve(name).resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nprintf '%s\\0' \"$@\"\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        return folder.resolve(name);
    }

    /** In a script of the form that a NodeManager writes. */
    private List<String> run(String command, Map<String, String> environment) throws Exception {
        Path script = folder.resolve("launch_container.sh");
        Files.writeString(script, "exec /bin/bash -c \"" + command.replace("<LOG_DIR>", ".") + "\"\n");
        ProcessBuilder shell = new ProcessBuilder("/bin/bash", script.toString()).directory(folder.toFile());
        shell.environment().putAll(environment);
        assertThat(shell.start().waitFor()).isZero();
        return List.of(Files.readString(folder.resolve("stdout"), UTF_8).split("\0"));
    }
}
