package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Another engine, in a process of its own with the class path of its module. */
enum Peer {
    SPARK,
    HIVE,
    DUCKDB;

    private static final List<String> OPENED_PACKAGES = List.of(
            "java.io",
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.regex",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.security.action",
            "sun.util.calendar");

    String className(String simpleName) {
        return "dev.tenon.benchmark." + module() + "." + simpleName;
    }

    private String module() {
        return name().toLowerCase(Locale.ROOT);
    }

    Processes.Ended launch(
            Workspace workspace, String name, String mainClass, List<String> properties, List<String> arguments) {
        return launch(workspace, name, mainClass, properties, arguments, Optional.empty());
    }

    Processes.Ended launch(
            Workspace workspace,
            String name,
            String mainClass,
            List<String> properties,
            List<String> arguments,
            Optional<Cluster> cluster) {
        List<String> classPath = new ArrayList<>(classPath(workspace));
        Map<String, String> environment =
                new HashMap<>(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "localhost"));
        cluster.map(running -> running.configurationFolder().toString()).ifPresent(folder -> {
            classPath.add(folder);
            environment.put("HADOOP_CONF_DIR", folder);
            environment.put("SPARK_SCALA_VERSION", "2.13");
        });
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + Benchmark.HEAP,
                "-Duser.timezone=UTC",
                "-Dfile.encoding=UTF-8",
                "-Djava.net.preferIPv4Stack=true"));
        // Opening a package slows the JVM's start, and DuckDB needs none.
        if (this != DUCKDB) {
            OPENED_PACKAGES.forEach(opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
        }
        properties.forEach(property -> command.add("-D" + property));
        command.addAll(List.of("-cp", String.join(":", classPath), className(mainClass)));
        command.addAll(arguments);
        return Processes.run(command, environment, workspace.fresh(name + ".log"));
    }

    /** Hive has two of several things. Tez needs one class of reload4j that the Log4j bridge lacks, so that jar comes last. */
    List<String> classPath(Workspace workspace) {
        Path build = workspace.project().resolve("integration-tests/benchmark/" + module() + "/target");
        return Stream.of((build.resolve("classes") + ":" + Workspace.read(build.resolve("classpath"))).split(":", -1))
                .filter(jar ->
                        this != HIVE || !(jar.contains("hadoop-client-runtime") || jar.contains("slf4j-reload4j")))
                .sorted(Comparator.comparing(jar -> this == HIVE && jar.contains("reload4j")))
                .toList();
    }
}
