package dev.tenon.install;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only what is committed counts here, so a file that the build needs and Git lacks is noticed. */
class FreshCloneIT {
    @TempDir
    Path folder;

    private Path clone;

    @BeforeEach
    void cloneTheLastCommit() throws Exception {
        clone = folder.resolve("a clone");
        Installation.run(new ProcessBuilder("git", "clone", "--quiet", ".", clone.toString()));
    }

    @Test
    void aNewCloneBuildsATarballThatRuns() throws Exception {
        Installation installation = Installation.build(clone, folder);
        assertThat(FileUtil.fullyDelete(clone.toFile())).isTrue();

        assertThat(installation.shell("tenon -S -e 'SELECT 6 * 7'", folder)).isEqualTo("42\n");
    }

    @Test
    void aNewCloneRunsTheDemoAndTheDevCluster() throws Exception {
        assertThat(Installation.run(Installation.bash("bin/demo", clone)))
                .contains("4,000,000 rows written to hdfs:", "on YARN", "hot key 42: 2,000,002 rows on the left");

        String commands = Files.readString(clone.resolve("docs/testing.md"))
                .lines()
                .filter(line -> line.startsWith("    bin/dev-cluster "))
                .collect(joining("\n"));
        assertThat(Installation.run(Installation.bash("trap 'bin/dev-cluster stop' ERR\n" + commands, clone)))
                .contains("3 rows in", "on YARN", "TENON");
    }
}
