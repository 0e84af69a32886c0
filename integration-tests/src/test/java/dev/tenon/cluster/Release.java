package dev.tenon.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A Hadoop from Maven's jars, laid out so that YARN's default class path finds them, and the Java that it runs on. */
public record Release(String version, Path javaHome) {
    Path home() {
        return Path.of("target", "releases", version).toAbsolutePath();
    }

    public String jars() {
        return home().resolve("lib") + "/*";
    }

    public String java() {
        return javaHome.resolve("bin/java").toString();
    }

    /** The daemons' pages use a Guice that defines classes by reflection. */
    List<String> daemonOptions() {
        return Files.exists(javaHome.resolve("lib/modules"))
                ? List.of("--add-opens=java.base/java.lang=ALL-UNNAMED")
                : List.of();
    }

    void fetch() throws IOException, InterruptedException {
        Path common = home().resolve("share/hadoop/common");
        if (Files.exists(common)) {
            return;
        }
        Path jars = home().resolve("lib");
        Network.run(List.of(
                "mvn",
                "--batch-mode",
                "--quiet",
                "--file=integration-tests/hadoop/pom.xml",
                "-Dhadoop.version=" + version,
                "-DoutputDirectory=" + jars,
                "dependency:copy-dependencies"));
        Path tests = jars.resolve("hadoop-hdfs-" + version + "-tests.jar");
        Path pages = Files.createDirectories(home().resolve("pages"));
        String jar = Path.of(System.getProperty("java.home"), "bin", "jar").toString();
        Network.run(List.of(
                "sh", "-ec", "cd \"$1\"; \"$2\" xf \"$3\" webapps", "sh", pages.toString(), jar, tests.toString()));
        Files.delete(tests);
        // The ZooKeeper of Hadoop 3.3 brings a second logging library.
        try (Stream<Path> files = Files.list(jars)) {
            for (Path file : files.toList()) {
                if (version.startsWith("3.3.") && file.getFileName().toString().matches("(slf4j-log4j12|log4j)-1.*")) {
                    Files.delete(file);
                }
            }
        }
        Files.createDirectories(common.getParent());
        Files.createSymbolicLink(common, jars);
    }
}
