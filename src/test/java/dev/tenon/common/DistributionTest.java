package dev.tenon.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionTest {
    private static final FileTime BUILT = FileTime.fromMillis(1_700_000_000_000L);

    @Test
    void anArchiveOfClassesCountsOnlyBesideTheJarThatItWasMadeFrom(@TempDir Path folder) throws Exception {
        Path jar = folder.resolve("tenon.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream code = Distribution.class.getResourceAsStream("Distribution.class")) {
            out.putNextEntry(new JarEntry("dev/tenon/common/Distribution.class"));
            code.transferTo(out);
        }
        Files.setLastModifiedTime(jar, BUILT);
        assertThat(archiveOf(jar)).isEmpty();

        Path archive = Files.createFile(folder.resolve("tenon-classes.tar.gz"));
        Files.setLastModifiedTime(archive, BUILT);
        assertThat(archiveOf(jar)).as("one that could not be made").isEmpty();

        Files.setLastModifiedTime(Files.writeString(archive, "classes"), BUILT);
        assertThat(archiveOf(jar)).isEqualTo(Optional.of(archive.toFile()));

        for (long later : new long[] {-1000, 1000}) {
            Files.setLastModifiedTime(jar, FileTime.fromMillis(BUILT.toMillis() + later));
            assertThat(archiveOf(jar)).isEmpty();
        }
    }

    private static Optional<?> archiveOf(Path jar) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return (Optional<?>) loader.loadClass(Distribution.class.getName())
                    .getMethod("classesArchive")
                    .invoke(null);
        }
    }
}
