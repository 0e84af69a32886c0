package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Distribution;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs the command in a JVM of its own, where the one that was started for it has the wrong Java, or has other releases
 * of Tenon's libraries before them on its class path. It is compiled for Java 8.
 */
final class Relaunch {
    /** Set in the second JVM, to the file in which it leaves the message of a failure. */
    private static final String FAILURE_FILE = "tenon.relaunch.failure.file";

    /** A class of each library that Hive brings too, and that keeps its own names in the jar. */
    private static final String[] SHARED_CLASSES = {
        "org/apache/orc/OrcFile.class",
        "org/apache/hadoop/hive/ql/exec/vector/ColumnVector.class",
        "io/airlift/compress/Compressor.class",
        "org/threeten/extra/chrono/JulianDate.class"
    };

    private Relaunch() {}

    static boolean hasHappened() {
        return System.getProperty(FAILURE_FILE) != null;
    }

    static boolean isNeeded() {
        return !hasHappened() && (!Javas.runningOneIsFit() || librariesAreHidden());
    }

    private static boolean librariesAreHidden() {
        ClassLoader loader = Relaunch.class.getClassLoader();
        String self = "dev/tenon/cli/Relaunch.class";
        String root = String.valueOf(loader.getResource(self)).replace(self, "");
        try {
            for (String name : SHARED_CLASSES) {
                if (!String.valueOf(loader.getResource(name)).equals(root + name)) {
                    for (URL later : Collections.list(loader.getResources(name))) {
                        if (later.toString().equals(root + name)) {
                            return true;
                        }
                    }
                }
            }
            return false;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void tellParent(String failure) {
        if (hasHappened()) {
            try {
                Files.write(Paths.get(System.getProperty(FAILURE_FILE)), failure.getBytes(UTF_8));
            } catch (IOException unwritable) {
                throw new UncheckedIOException(failure, unwritable);
            }
        }
    }

    /** Ends as the command would have: with its exit status or, for Oozie, with its message. */
    static void run(String[] arguments) throws InterruptedException {
        int status = 1;
        String failure;
        try {
            File temporary = Files.createTempDirectory("tenon").toFile();
            File failureFile = new File(temporary, "failure");
            try {
                status = runOn(Javas.find(arguments, temporary), arguments, failureFile);
                failure = failureFile.exists()
                        ? new String(Files.readAllBytes(failureFile.toPath()), UTF_8)
                        : "Tenon ended with the status " + status + ". See the launcher's log.";
            } finally {
                FileUtil.fullyDelete(temporary);
            }
        } catch (IOException cannotStart) {
            failure = cannotStart.getMessage();
            System.err.println("Error: " + failure);
        }
        if (!Distribution.isInOozie()) {
            System.exit(status);
        }
        if (status != 0) {
            throw new IllegalStateException(failure);
        }
    }

    private static int runOn(File home, String[] arguments, File failureFile) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(new File(home, "bin/java").getPath());
        command.addAll(options());
        command.add("-D" + FAILURE_FILE + "=" + failureFile);
        command.add(Main.class.getName());
        Collections.addAll(command, arguments);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        // A launcher's class path can be longer than an argument may be, but has been in the environment before.
        builder.environment()
                .put(
                        "CLASSPATH",
                        Distribution.jar().map(jar -> jar + File.pathSeparator).orElse("")
                                + (Distribution.isInOozie()
                                        ? System.getenv("CLASSPATH")
                                        : System.getProperty("java.class.path")));
        if (Distribution.isInOozie()) {
            // The launcher acts as the workflow's owner. Its tokens are in a file that the environment names.
            builder.environment()
                    .put(
                            "HADOOP_USER_NAME",
                            UserGroupInformation.getCurrentUser().getShortUserName());
            builder.environment().put("MALLOC_ARENA_MAX", "1");
        }
        Process child = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(child, failureFile.getParentFile())));
        return child.waitFor();
    }

    /** Options for the collector and the like are those of another Java, and are left behind. */
    private static List<String> options() {
        Pattern portable =
                Pattern.compile("-Xmx.*|-Xss.*|-D(?!java\\.(ext\\.dirs|endorsed\\.dirs|security\\.manager)).*");
        List<String> options = new ArrayList<>();
        Collections.addAll(options, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+DisplayVMOutputToStderr");
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            if (portable.matcher(option).matches()) {
                options.add(option);
            }
        }
        if (Distribution.isInOozie()) {
            // Both JVMs must fit the launcher's container, in which the first has reserved most of the address space.
            Collections.addAll(
                    options,
                    "-Xmx384m",
                    "-XX:+UseSerialGC",
                    "-XX:CompressedClassSpaceSize=64m",
                    "-XX:ReservedCodeCacheSize=64m");
            for (String name : System.getProperties().stringPropertyNames()) {
                if (name.startsWith("oozie.")) {
                    options.add("-D" + name + "=" + System.getProperty(name));
                }
            }
        }
        if (System.getenv("TENON_HEAP") != null) {
            options.add("-Xmx" + System.getenv("TENON_HEAP"));
        }
        return options;
    }

    /** Gives it the time to end its application. */
    private static void stop(Process child, File temporary) {
        child.destroy();
        try {
            child.waitFor();
            FileUtil.fullyDelete(temporary);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }
}
