package dev.tenon.benchmark.idle;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** {@code Client JAR} uploads its jar, submits the master and waits. It fails unless the worker ran and succeeded. */
public final class Client {
    private Client() {}

    public static void main(String[] arguments) throws IOException, YarnException, InterruptedException {
        Configuration configuration = new YarnConfiguration();
        configuration.setLong(
                YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_INTERVAL_MS, Launch.POLL_MILLIS);
        try (YarnClient yarn = YarnClient.createYarnClient();
                FileSystem files = FileSystem.get(configuration)) {
            yarn.init(configuration);
            yarn.start();
            ApplicationSubmissionContext application = yarn.createApplication().getApplicationSubmissionContext();
            Path jar = files.makeQualified(new Path("/tmp/" + application.getApplicationId() + ".jar"));
            files.copyFromLocalFile(new Path(arguments[0]), jar);
            FileStatus status = files.getFileStatus(jar);
            application.setApplicationName("idle");
            application.setResource(Launch.SIZE);
            application.setMaxAppAttempts(1);
            application.setAMContainerSpec(Launch.of(
                    Master.class, configuration, jar.toString(), status.getLen(), status.getModificationTime()));
            ApplicationReport report = awaitEnd(yarn, yarn.submitApplication(application));
            files.delete(jar, false);
            if (report.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED) {
                throw new IOException("The idle application failed: " + report.getDiagnostics());
            }
        }
    }

    private static ApplicationReport awaitEnd(YarnClient yarn, ApplicationId id)
            throws IOException, YarnException, InterruptedException {
        while (true) {
            ApplicationReport report = yarn.getApplicationReport(id);
            if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
                return report;
            }
            Thread.sleep(Launch.POLL_MILLIS);
        }
    }
}
