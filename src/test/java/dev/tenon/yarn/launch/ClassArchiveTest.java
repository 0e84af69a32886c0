package dev.tenon.yarn.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
    @TempDir
    Path folder;

    /** Every build's jar has the same date in its tarball. */
    @Test
    void theNameGoesByTheJarsContentAndNotByItsSizeOrDate() throws IOException {
        assertThat(nameFor("build A", 0)).isNotEqualTo(nameFor("build B", 0)).isEqualTo(nameFor("build A", 5000));
    }

    private String nameFor(String content, long millis) throws IOException {
        Path jar = Files.writeString(folder.resolve("tenon.jar"), content);
        return ClassArchive.nameFor(
                Files.setLastModifiedTime(jar, FileTime.fromMillis(millis)).toFile());
    }
}
