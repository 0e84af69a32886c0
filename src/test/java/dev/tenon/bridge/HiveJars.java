package dev.tenon.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Hive's jars, which the build puts in {@code target}, and a user's jar that is compiled against them. */
public final class HiveJars {
    private static Path mine;

    private HiveJars() {}

    /** Of 3.1 or 4.1. */
    public static String classPath(String version) {
        return Path.of("target/hive-" + version).toAbsolutePath() + "/*";
    }

    /** It has the classes of {@code Mine.java}. */
    public static synchronized Path mine() {
        if (mine == null) {
            Path folder =
                    Path.of("target/user-jar-" + ProcessHandle.current().pid()).toAbsolutePath();
            String classes = folder.resolve("classes").toString();
            run(
                    "javac",
                    "-proc:none",
                    "-cp",
                    "target/hive-3.1/hive-exec.jar" + File.pathSeparator + System.getProperty("java.class.path"),
                    "-d",
                    classes,
                    "src/test/resources/dev/tenon/bridge/Mine.java");
            run("jar", "cf", folder.resolve("mine.jar").toString(), "-C", classes, ".");
            mine = folder.resolve("mine.jar");
        }
        return mine;
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
