package dev.tenon.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Settings;
import dev.tenon.plan.WorkerSize;
import dev.tenon.yarn.launch.Deployment;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.shuffle.ServiceShuffleStore;
import dev.tenon.yarn.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workers that are starting or ready. They outlive jobs. */
final class WorkerPool {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    private final Containers containers;
    private final Configuration hadoop;
    private final Credentials credentials;
    private final int masterPort;
    private final Duration timeout;
    private final Supplier<List<String>> goneHosts;
    /** The master's own node speaks for all, since every worker must be able to read what any other wrote. */
    private final boolean shuffleService;

    private final Map<Integer, RemoteWorker> byNumber = new LinkedHashMap<>();
    private final Map<ContainerId, RemoteWorker> byContainer = new HashMap<>();
    private int lastNumber;
    private Duration idleLimit = Duration.ZERO;
    private int keptWarm;

    WorkerPool(
            Containers containers,
            Configuration hadoop,
            Credentials credentials,
            int masterPort,
            Duration timeout,
            Supplier<List<String>> goneHosts) {
        this.goneHosts = goneHosts;
        this.containers = containers;
        this.hadoop = hadoop;
        this.credentials = credentials;
        this.masterPort = masterPort;
        this.timeout = timeout;
        this.shuffleService = ThisContainer.shufflePort().isPresent();
    }

    boolean hasShuffleService() {
        return shuffleService;
    }

    int size() {
        return byNumber.size();
    }

    long memoryMb() {
        return byNumber.values().stream()
                .mapToLong(worker -> worker.shape().memoryMb())
                .sum();
    }

    /** Holds from a job's start until the next one's. */
    void keep(int warmWorkers, Duration othersWhileIdleFor) {
        keptWarm = warmWorkers;
        idleLimit = othersWhileIdleFor;
    }

    /** Those that have had nothing to do for too long. Their shuffle outputs do not need them. */
    List<RemoteWorker> spare() {
        return byNumber.values().stream()
                .filter(worker -> worker.isIdleFor(idleLimit))
                .limit(Math.max(0, size() - keptWarm))
                .toList();
    }

    /** A copy, oldest first. */
    List<RemoteWorker> all() {
        return List.copyOf(byNumber.values());
    }

    Optional<RemoteWorker> find(int number) {
        return Optional.ofNullable(byNumber.get(number));
    }

    Optional<RemoteWorker> find(ContainerId container) {
        return Optional.ofNullable(byContainer.get(container));
    }

    /** The NodeManager's page, which later leads on to the aggregated logs. */
    String logsOf(RemoteWorker worker, Deployment deployment) {
        Container container = worker.container();
        return WebAppUtils.getHttpSchemePrefix(hadoop) + container.getNodeHttpAddress() + "/node/containerlogs/"
                + container.getId() + "/" + URLEncoder.encode(deployment.user(), UTF_8);
    }

    /** Starts a worker whose heap suits the memory that was really granted. */
    void start(Container container, RemoteWorker.Shape wanted, Deployment deployment) {
        RemoteWorker.Shape shape =
                wanted.withMemory(Math.toIntExact(container.getResource().getMemorySize()));
        RemoteWorker worker = new RemoteWorker(++lastNumber, container, shape, goneHosts);
        ContainerLaunchContext context = launchContext(worker, deployment);
        byNumber.put(worker.number(), worker);
        byContainer.put(container.getId(), worker);
        LOG.info("Starting {} with {} MB", worker, shape.memoryMb());
        containers.start(container, context);
    }

    private ContainerLaunchContext launchContext(RemoteWorker worker, Deployment deployment) {
        RemoteWorker.Shape shape = worker.shape();
        List<String> options = new ArrayList<>(
                Worker.javaOptions(WorkerSize.container(shape.memoryMb(), shape.slots(), Settings.DEFAULTS)));
        if (!shape.javaOptions().isEmpty()) {
            Collections.addAll(options, shape.javaOptions().split("\\s+"));
        }
        Worker.Arguments arguments =
                new Worker.Arguments(worker.number(), ThisContainer.host(), masterPort, timeout, shuffleService);
        try {
            ContainerLaunchContext context =
                    deployment.launch(options, Worker.class, arguments.toWords(), credentials, hadoop);
            if (shuffleService) {
                context.setServiceData(Map.of(
                        ThisContainer.SHUFFLE_SERVICE, ServiceShuffleStore.serviceData(Secret.from(credentials))));
            }
            return context;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Tells the worker to exit, in case it can still hear, and gives its container back. */
    void remove(RemoteWorker worker, String reason) {
        LOG.info("Removing {}: {}", worker, reason);
        byNumber.remove(worker.number());
        byContainer.remove(worker.container().getId());
        worker.dismiss();
        containers.release(worker.container());
    }
}
