package dev.tenon.benchmark.idle;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** What the master's container and the worker's have in common. */
final class Launch {
    /** Short, so that the time is YARN's and not that of waiting to ask. */
    static final int POLL_MILLIS = 10;

    static final Resource SIZE = Resource.newInstance(512, 1);

    private static final String JAR = "idle.jar";

    private Launch() {}

    /** The container gets the jar's address, size and time as its arguments, so that a master need not ask HDFS. */
    static ContainerLaunchContext of(
            Class<?> main, Configuration configuration, String jar, long bytes, long modified) {
        LocalResource resource = LocalResource.newInstance(
                URL.fromPath(new Path(jar)),
                LocalResourceType.FILE,
                LocalResourceVisibility.APPLICATION,
                bytes,
                modified);
        String classPath = String.join(
                ApplicationConstants.CLASS_PATH_SEPARATOR,
                configuration.getTrimmedStrings(
                        YarnConfiguration.YARN_APPLICATION_CLASSPATH,
                        YarnConfiguration.DEFAULT_YARN_CROSS_PLATFORM_APPLICATION_CLASSPATH));
        String command = "\"$JAVA_HOME\"/bin/java -Xmx256m %s %s %d %d >%5$s/stdout 2>%5$s/stderr"
                .formatted(main.getName(), jar, bytes, modified, ApplicationConstants.LOG_DIR_EXPANSION_VAR);
        return ContainerLaunchContext.newInstance(
                Map.of(JAR, resource),
                Map.of("CLASSPATH", JAR + ApplicationConstants.CLASS_PATH_SEPARATOR + classPath),
                List.of(command),
                null,
                null,
                null);
    }
}
