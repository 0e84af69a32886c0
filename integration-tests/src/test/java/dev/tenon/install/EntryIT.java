package dev.tenon.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** How the jar starts where it is not at home. */
class EntryIT {
    private static final int VERSION_OFFSET = 6;

    @Test
    void theClassesThatChooseAJavaAreForJava8() throws Exception {
        try (ZipFile jar = new ZipFile("target/tenon.jar")) {
            for (String name : List.of("cli/Main", "cli/Relaunch", "cli/Javas", "common/Distribution")) {
                try (InputStream in = jar.getInputStream(jar.getEntry("dev/tenon/" + name + ".class"))) {
                    assertThat(new ClassReader(in).readUnsignedShort(VERSION_OFFSET))
                            .as(name)
                            .isEqualTo(Opcodes.V1_8);
                }
            }
        }
    }

    @Test
    void anotherOrcEarlierOnTheClassPathDoesNoHarm(@TempDir Path folder) throws Exception {
        ClassWriter older = new ClassWriter(0);
        older.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "org/apache/orc/OrcFile", null, "java/lang/Object", null);
        Files.write(
                Files.createDirectories(folder.resolve("org/apache/orc")).resolve("OrcFile.class"),
                older.toByteArray());
        ProcessBuilder yarnJar = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dlog4j.configuration=file:integration-tests/cluster-log4j.properties",
                "-cp",
                folder + File.pathSeparator + "target/lib/*",
                "org.apache.hadoop.util.RunJar",
                "target/tenon.jar",
                "--silent",
                "--table=t=src/test/resources/peer-tables/h2_int_b4",
                "-e",
                "SELECT max(k) >= min(k) FROM t");
        yarnJar.environment().put("HADOOP_CLIENT_SKIP_UNJAR", "true");

        assertThat(Installation.run(yarnJar)).isEqualTo("true\n");
    }
}
