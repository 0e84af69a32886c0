package dev.tenon.benchmark.idle;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Asks for one container, starts the worker in it, and ends when the worker has. */
public final class Master {
    private Master() {}

    public static void main(String[] arguments) throws IOException, YarnException, InterruptedException {
        Configuration configuration = new YarnConfiguration();
        try (AMRMClient<AMRMClient.ContainerRequest> scheduler = AMRMClient.createAMRMClient();
                NMClient nodes = NMClient.createNMClient()) {
            scheduler.init(configuration);
            scheduler.start();
            nodes.init(configuration);
            nodes.start();
            nodes.cleanupRunningContainersOnStop(false);
            scheduler.registerApplicationMaster("", -1, "");
            AMRMClient.ContainerRequest request =
                    new AMRMClient.ContainerRequest(Launch.SIZE, null, null, Priority.newInstance(0));
            scheduler.addContainerRequest(request);
            Container container = await(scheduler, AllocateResponse::getAllocatedContainers);
            scheduler.removeContainerRequest(request);
            nodes.startContainer(
                    container,
                    Launch.of(
                            Worker.class,
                            configuration,
                            arguments[0],
                            Long.parseLong(arguments[1]),
                            Long.parseLong(arguments[2])));
            ContainerStatus worker = await(scheduler, AllocateResponse::getCompletedContainersStatuses);
            scheduler.unregisterApplicationMaster(
                    worker.getExitStatus() == 0 ? FinalApplicationStatus.SUCCEEDED : FinalApplicationStatus.FAILED,
                    worker.getDiagnostics(),
                    "");
        }
    }

    private static <T> T await(AMRMClient<?> scheduler, Function<AllocateResponse, List<T>> news)
            throws IOException, YarnException, InterruptedException {
        while (true) {
            List<T> found = news.apply(scheduler.allocate(0));
            if (!found.isEmpty()) {
                return found.get(0);
            }
            Thread.sleep(Launch.POLL_MILLIS);
        }
    }
}
