package dev.tenon.yarn.launch;

import dev.tenon.bridge.Libraries;
import dev.tenon.common.Distribution;
import dev.tenon.fs.FileSystems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What every container of an application is started with.
 *
 * @param runtime an archive of the Java to run, if the nodes' own is not used
 * @param classes Tenon's and Java's, parsed and verified, with which a container starts sooner
 * @param javaHome empty for the NodeManager's own
 * @param variables for the environment, over Tenon's own
 * @param access who besides the user may see the application and its logs, and who may end it
 * @param user as whom files are read and written where there is no Kerberos
 * @param timeZone the client's, so that a query means the same here as in local mode
 */
public record Deployment(
        Upload jar,
        Upload configuration,
        @Nullable Upload runtime,
        @Nullable Upload classes,
        List<Extra> extras,
        String javaHome,
        Map<String, String> variables,
        Map<ApplicationAccessType, String> access,
        String user,
        String timeZone) {
    public static final String JAR = "tenon.jar";
    public static final String CONFIGURATION = "tenon-client.xml";
    /** The status with which {@code -XX:+ExitOnOutOfMemoryError} ends a JVM. */
    public static final int OUT_OF_MEMORY_STATUS = 3;

    /**
     * A file on the shared file system, which a NodeManager fetches only if it is still as described.
     *
     * @param lasting whether the NodeManager should keep it for the user's later applications
     */
    public record Upload(String path, long length, long modified, boolean lasting) {
        LocalResource asResource(LocalResourceType type) {
            return LocalResource.newInstance(
                    URL.fromPath(FileSystems.path(path)),
                    type,
                    lasting ? LocalResourceVisibility.PRIVATE : LocalResourceVisibility.APPLICATION,
                    length,
                    modified);
        }
    }

    /** What users' code needs in the working directory, under this name. */
    public record Extra(String name, Upload upload, boolean unpacked) {}

    /** Describes a container that runs one main class. */
    public ContainerLaunchContext launch(
            List<String> javaOptions,
            Class<?> main,
            List<String> arguments,
            Credentials credentials,
            Configuration hadoop)
            throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                // Loading Hadoop's classes would otherwise set off several full collections.
                "-XX:MetaspaceSize=128m",
                // Java would reserve 1.3 GB for these two, which YARN's check of virtual memory counts.
                "-XX:CompressedClassSpaceSize=128m",
                "-XX:ReservedCodeCacheSize=96m",
                "-Djava.io.tmpdir=./tmp",
                "-Dlog4j.configuration=dev/tenon/yarn/container-log4j.properties",
                "-DHADOOP_USER_NAME=" + user,
                "-Duser.timezone=" + timeZone));
        words.add("-D" + Libraries.SHIPPED + "=true");
        words.addAll(javaOptions);
        words.add(main.getName());
        words.addAll(arguments);

        Map<String, LocalResource> files = new HashMap<>();
        files.put(JAR, jar.asResource(LocalResourceType.FILE));
        files.put(CONFIGURATION, configuration.asResource(LocalResourceType.FILE));
        if (runtime != null) {
            files.put(Distribution.RUNTIME, runtime.asResource(LocalResourceType.ARCHIVE));
        }
        if (classes != null) {
            files.put(ClassArchive.FOLDER, classes.asResource(LocalResourceType.ARCHIVE));
        }
        extras.forEach(extra -> files.putIfAbsent(
                extra.name(),
                extra.upload().asResource(extra.unpacked() ? LocalResourceType.ARCHIVE : LocalResourceType.FILE)));
        Map<String, String> environment = new HashMap<>(environment(hadoop));
        environment.putAll(variables);

        ContainerLaunchContext context = ContainerLaunchContext.newInstance(
                files,
                environment,
                List.of(
                        runtime == null
                                ? CommandLine.java(javaHome, words)
                                : CommandLine.unpackedJava(Distribution.RUNTIME, words)),
                null,
                null,
                access);
        context.setTokens(serialize(credentials));
        return context;
    }

    private static Map<String, String> environment(Configuration hadoop) {
        List<String> classPath = new ArrayList<>(List.of(JAR));
        Collections.addAll(
                classPath,
                hadoop.getTrimmedStrings(
                        YarnConfiguration.YARN_APPLICATION_CLASSPATH,
                        YarnConfiguration.DEFAULT_YARN_CROSS_PLATFORM_APPLICATION_CLASSPATH));
        return Map.of(
                Environment.CLASSPATH.name(),
                String.join(ApplicationConstants.CLASS_PATH_SEPARATOR, classPath),
                Environment.LD_LIBRARY_PATH.name(),
                Environment.HADOOP_COMMON_HOME.$$() + "/lib/native");
    }

    private static ByteBuffer serialize(Credentials credentials) throws IOException {
        Credentials passedOn = new Credentials(credentials);
        // That token would let a container speak to the ResourceManager in the name of whoever started it.
        passedOn.getAllTokens().removeIf(token -> token.getKind().equals(AMRMTokenIdentifier.KIND_NAME));
        DataOutputBuffer bytes = new DataOutputBuffer();
        passedOn.writeTokenStorageToStream(bytes);
        return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
    }
}
