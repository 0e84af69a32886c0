package dev.tenon.yarn.launch;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.AuxiliaryServiceHelper;

/** What the NodeManager tells a process about the container that it runs in. */
public final class ThisContainer {
    public static final String SHUFFLE_SERVICE = "mapreduce_shuffle";

    private ThisContainer() {}

    /** Takes the client's configuration over the node's, and makes the first uncaught exception end the process. */
    public static Configuration initialize() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> die(thrown));
        Configuration hadoop = new YarnConfiguration();
        hadoop.addResource(new org.apache.hadoop.fs.Path(Deployment.CONFIGURATION));
        MapReduceSite.complete(hadoop);
        // Or else tasks would report closed file systems in the moment between YARN's two signals.
        hadoop.setBoolean("fs.automatic.close", false);
        UserGroupInformation.setConfiguration(hadoop);
        return hadoop;
    }

    /** The life of a container's process. */
    @FunctionalInterface
    public interface Program {
        void run() throws Exception;
    }

    /** Runs it on a deep stack, and then ends the process. */
    public static void run(Program program) {
        Threads.deep("main", () -> {
                    try {
                        program.run();
                        Runtime.getRuntime().halt(0);
                    } catch (Throwable failure) {
                        die(failure);
                    }
                })
                .start();
    }

    /** Ends the process at once, with the cause where YARN's diagnostics will quote it. */
    public static void die(Throwable cause) {
        try {
            // Only the tail is quoted, so the trace goes elsewhere.
            cause.printStackTrace(System.out);
            System.err.println(TenonException.firstLine(cause));
        } finally {
            Runtime.getRuntime().halt(cause instanceof OutOfMemoryError ? Deployment.OUT_OF_MEMORY_STATUS : 1);
        }
    }

    public static Credentials credentials() throws IOException {
        return UserGroupInformation.getCurrentUser().getCredentials();
    }

    public static ContainerId id() {
        return ContainerId.fromString(variable(Environment.CONTAINER_ID));
    }

    public static ApplicationId application() {
        return id().getApplicationAttemptId().getApplicationId();
    }

    public static String host() {
        return variable(Environment.NM_HOST);
    }

    /** The application's folder on each of the node's disks. YARN removes them when the application ends. */
    public static List<Path> localDirectories() {
        return Arrays.stream(variable(Environment.LOCAL_DIRS).split(",", -1))
                .map(Path::of)
                .toList();
    }

    /** The port of the node's shuffle service, if it has one. */
    public static OptionalInt shufflePort() {
        ByteBuffer port = AuxiliaryServiceHelper.getServiceDataFromEnv(SHUFFLE_SERVICE, System.getenv());
        return port == null ? OptionalInt.empty() : OptionalInt.of(port.getInt());
    }

    private static String variable(Environment name) {
        return requireNonNull(System.getenv(name.name()), "Only a NodeManager can start this program");
    }
}
