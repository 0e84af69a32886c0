package dev.tenon.yarn.master;

import dev.tenon.common.TenonException;
import dev.tenon.yarn.launch.Failover;
import dev.tenon.yarn.launch.ThisContainer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The master's dealings with the ResourceManager and the NodeManagers.
 *
 * <p>It has its own heartbeat because that of {@code AMRMClientAsync} cannot be woken: a new request would wait for the
 * rest of an idle interval.
 */
final class Containers {
    private static final long SHORTEST_INTERVAL_MILLIS = 20;
    private static final long LONGEST_INTERVAL_MILLIS = 1000;
    private static final int LAUNCHING_THREADS = 32;

    private final AMRMClient<ContainerRequest> resourceManager = AMRMClient.createAMRMClient();
    private final NMClient nodeManagers = NMClient.createNMClient();
    private final Executor launcher = Executors.newFixedThreadPool(LAUNCHING_THREADS);
    private final Semaphore changes = new Semaphore(0);
    private final RegisterApplicationMasterResponse registration;
    private final Listener listener;

    /** Hadoop runs the site's topology script for each new host in a request, and heartbeats must not wait for that. */
    private final Executor requester = Executors.newSingleThreadExecutor();
    /** Those not yet granted, oldest first. */
    private final List<ContainerRequest> requests = new ArrayList<>();

    private final Set<String> avoidedHosts = new HashSet<>();
    private volatile int nodes;
    private volatile float progress;
    private volatile boolean finishing;

    /** Hears from YARN, on any thread. */
    interface Listener {
        void granted(Container container);

        void failedToStart(ContainerId container, String reason);

        void completed(ContainerStatus status);

        void nodeLost(String host);

        /** It is being decommissioned, and serves its shuffle outputs until the application ends or its time is up. */
        void nodeLeaving(NodeId node);
    }

    /** Registers the master, which tells the client where to call. */
    Containers(Configuration hadoop, String host, int port, String trackingUrl, Listener listener)
            throws IOException, YarnException {
        this.listener = listener;
        Configuration configuration = new Configuration(hadoop);
        // Another node will do as well, so a silent one does not get the minutes that are the default.
        configuration.setLong(YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, 10_000);
        resourceManager.init(Failover.configure(hadoop));
        resourceManager.start();
        registration = Failover.outlast(() -> resourceManager.registerApplicationMaster(host, port, trackingUrl));
        nodeManagers.init(configuration);
        nodeManagers.start();
    }

    void startHeartbeat() {
        new Thread(this::beat, "heartbeat").start();
    }

    private void beat() {
        long lastChange = System.nanoTime();
        try {
            while (!finishing) {
                AllocateResponse response = Failover.outlast(() -> resourceManager.allocate(progress));
                response.getAllocatedContainers().forEach(listener::granted);
                response.getCompletedContainersStatuses().forEach(listener::completed);
                nodes = response.getNumClusterNodes();
                for (NodeReport node : response.getUpdatedNodes()) {
                    if (node.getNodeState().isUnusable()) {
                        listener.nodeLost(node.getNodeId().getHost());
                    } else if (node.getNodeState() == NodeState.DECOMMISSIONING) {
                        listener.nodeLeaving(node.getNodeId());
                    }
                }
                // An answer is never late by more than a tenth of the time that it took anyway.
                long interval = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastChange) / 10;
                interval = Math.max(SHORTEST_INTERVAL_MILLIS, Math.min(interval, LONGEST_INTERVAL_MILLIS));
                if (changes.tryAcquire(interval, TimeUnit.MILLISECONDS)) {
                    changes.drainPermits();
                    lastChange = System.nanoTime();
                }
            }
        } catch (IOException | YarnException | InterruptedException failure) {
            if (!finishing) {
                ThisContainer.die(failure);
            }
        }
    }

    String queue() {
        return registration.getQueue();
    }

    /** The largest container that the queue allows. */
    Resource maximum() {
        return registration.getMaximumResourceCapability();
    }

    void setProgress(float progress) {
        this.progress = progress;
    }

    /** How many the cluster has now. */
    int nodes() {
        return nodes;
    }

    int requested() {
        return requests.size();
    }

    /**
     * The hosts are a preference. The Capacity Scheduler waits for them only as long as there are requests with the same
     * identifier, so all of one size share theirs.
     */
    void request(int memoryMb, int vcores, List<String> hosts) {
        ContainerRequest request = ContainerRequest.newBuilder()
                .capability(Resource.newInstance(memoryMb, vcores))
                .nodes(hosts.toArray(String[]::new))
                .priority(Priority.newInstance(1))
                .allocationRequestId(((long) vcores << Integer.SIZE) | memoryMb)
                .build();
        requests.add(request);
        requester.execute(() -> {
            resourceManager.addContainerRequest(request);
            changes.release();
        });
    }

    /** Withdraws the newest requests, until at most {@code kept} are left. */
    void withdrawAllBut(int kept) {
        while (requests.size() > kept) {
            withdraw(requests.remove(requests.size() - 1));
        }
    }

    private void withdraw(ContainerRequest request) {
        requester.execute(() -> {
            resourceManager.removeContainerRequest(request);
            changes.release();
        });
    }

    /** Asks YARN to grant no more containers there. */
    void avoid(String host) {
        if (avoidedHosts.add(host)) {
            updateBlacklist(Set.of(host), Set.of());
        }
    }

    void avoidNoHost() {
        if (!avoidedHosts.isEmpty()) {
            updateBlacklist(Set.of(), avoidedHosts);
            avoidedHosts.clear();
        }
    }

    private void updateBlacklist(Set<String> added, Set<String> removed) {
        // Hadoop changes the lists that it is given.
        resourceManager.updateBlacklist(new ArrayList<>(added), new ArrayList<>(removed));
        changes.release();
    }

    /** Whether a granted container is still wanted. If not, it is given back. */
    boolean accept(Container container) {
        Optional<ContainerRequest> request = answeredBy(container, requests);
        request.ifPresentOrElse(
                answered -> {
                    requests.remove(answered);
                    withdraw(answered);
                },
                () -> release(container));
        return request.isPresent();
    }

    /** One for its host, or else one for any host, so that those for other hosts can still be met. */
    static Optional<ContainerRequest> answeredBy(Container container, List<ContainerRequest> requests) {
        String host = container.getNodeId().getHost();
        return requests.stream()
                .filter(request -> request.getAllocationRequestId() == container.getAllocationRequestId())
                .min(Comparator.comparingInt(request -> request.getNodes().contains(host)
                        ? 0
                        : request.getNodes().isEmpty() ? 1 : 2));
    }

    /** Returns at once. */
    void start(Container container, ContainerLaunchContext context) {
        launcher.execute(() -> {
            try {
                nodeManagers.startContainer(container, context);
            } catch (IOException | YarnException failure) {
                listener.failedToStart(container.getId(), TenonException.firstLine(failure));
            }
        });
    }

    /** YARN kills what still runs in it. */
    void release(Container container) {
        resourceManager.releaseAssignedContainer(container.getId());
        changes.release();
    }

    void unregister(FinalApplicationStatus status, String diagnostics) throws IOException, YarnException {
        finishing = true;
        Failover.outlast(() -> {
            resourceManager.unregisterApplicationMaster(status, diagnostics, "");
            return status;
        });
    }
}
