package dev.tenon.yarn.client;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.yarn.launch.Diagnostics;
import dev.tenon.yarn.launch.Failover;
import dev.tenon.yarn.launch.Failover.Call;
import dev.tenon.yarn.launch.Threads;
import dev.tenon.yarn.network.Knock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * The client's calls to the ResourceManager. They wait out a restart or a failover for as long as YARN's settings say,
 * but fail within seconds while nothing shows that the address is right.
 */
public final class ResourceManager implements AutoCloseable {
    private static final Duration FIRST_REFUSAL_LIMIT = Duration.ofSeconds(2);
    private static final Duration FIRST_SILENCE_LIMIT = Duration.ofSeconds(15);
    /** An application that nobody could kill ends by itself, when it misses its files or its client. */
    private static final Duration FAREWELL_LIMIT = Duration.ofSeconds(20);

    /** The least that {@code tenon.container.memory} accepts. */
    private static final int SMALLEST_WORKER_MB = 256;

    private final Configuration configuration;
    private final YarnClient client = YarnClient.createYarnClient();
    /** Only with a new identifier does YARN say how large a container may be. It is kept for the next submission. */
    private @Nullable GetNewApplicationResponse unused;

    private volatile boolean hasAnswered;
    private volatile int runningNodes;

    public ResourceManager(Configuration hadoop) {
        configuration = Failover.configure(hadoop);
        configuration.setLong(YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_INTERVAL_MS, 20);
        // Tenon publishes nothing there, and the timeline client is slow to start.
        configuration.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
        try {
            client.init(configuration);
            client.start();
        } catch (RuntimeException failure) {
            throw unreachable(TenonException.firstLine(failure), failure);
        }
    }

    /** What is left for workers beside the master. */
    public ClusterLimits limits(ApplicationSpec spec) {
        Resource largest = nextApplication().getMaximumResourceCapability();
        List<NodeReport> nodes = call(() -> client.getNodeReports(NodeState.RUNNING));
        runningNodes = nodes.size();
        // A cluster that scales from nothing starts nodes when it is asked for a container.
        List<Resource> sizes = nodes.isEmpty()
                ? List.of(largest)
                : nodes.stream()
                        .filter(node -> spec.nodeLabel().isEmpty()
                                || node.getNodeLabels().contains(spec.nodeLabel()))
                        .map(NodeReport::getCapability)
                        .toList();
        if (sizes.isEmpty()) {
            throw TenonException.usage("No running node has the label " + Spelling.quoted(spec.nodeLabel()) + ". Check "
                    + Settings.NODE_LABEL.name() + ".");
        }
        double share = largestShare(spec.queue(), spec.nodeLabel());
        long memoryMb = sizes.stream().mapToLong(Resource::getMemorySize).sum();
        long vcores = sizes.stream().mapToLong(Resource::getVirtualCores).sum();

        int minimumMb = configuration.getInt(
                YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB,
                YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_MB);
        // The Fair Scheduler has a setting for this. The Capacity Scheduler counts in multiples of the minimum.
        int incrementMb = Math.max(1, configuration.getInt("yarn.scheduler.increment-allocation-mb", minimumMb));
        long masterMb = Units.divideRoundingUp(Math.max(spec.masterMb(), minimumMb), incrementMb) * incrementMb;
        boolean masterIsElsewhere =
                !spec.masterNodeLabel().isEmpty() && !spec.masterNodeLabel().equals(spec.nodeLabel());
        long queueMb = (long) (memoryMb * share);
        // A queue that is nearly too small may still be granted a worker, since schedulers round in its favour.
        long workersMb = Math.max(
                Units.divideRoundingUp(Math.max(minimumMb, SMALLEST_WORKER_MB), incrementMb) * incrementMb,
                queueMb - (masterIsElsewhere ? 0 : masterMb));
        return new ClusterLimits(
                minimumMb,
                incrementMb,
                (int) Math.min(largest.getMemorySize(), workersMb / incrementMb * incrementMb),
                largest.getVirtualCores(),
                workersMb,
                (int) Math.max(1, vcores * share));
    }

    /** As of the last call for the limits. */
    int runningNodes() {
        return runningNodes;
    }

    /** A queue that does not exist is left for the submission to refuse, since a scheduler may create or map it. */
    private double largestShare(String queue, String nodeLabel) {
        QueueInfo info = call(() -> client.getQueueInfo(queue));
        QueueConfigurations capacities = info == null || info.getQueueConfigurations() == null
                ? null
                : info.getQueueConfigurations().get(nodeLabel);
        return capacities == null || capacities.getAbsoluteMaxCapacity() <= 0 ? 1 : capacities.getAbsoluteMaxCapacity();
    }

    private GetNewApplicationResponse nextApplication() {
        if (unused == null) {
            unused = call(() -> client.createApplication().getNewApplicationResponse());
        }
        return unused;
    }

    ApplicationId newApplicationId() {
        ApplicationId id = nextApplication().getApplicationId();
        unused = null;
        return id;
    }

    void submit(ApplicationSubmissionContext context) {
        call(() -> {
            try {
                return client.submitApplication(context);
            } catch (YarnException | IllegalArgumentException refusal) {
                throw new TenonException(
                        TenonException.Category.USAGE,
                        "YARN refused the application: " + Diagnostics.summary(refusal.getMessage())
                                + ". Check mapreduce.job.queuename, mapreduce.job.tags, the node labels and tenon.master.memory.",
                        refusal);
            }
        });
    }

    /** Absent if the ResourceManager has restarted without keeping its applications. */
    Optional<ApplicationReport> report(ApplicationId id) {
        return call(() -> {
            try {
                return Optional.of(client.getApplicationReport(id));
            } catch (ApplicationNotFoundException forgotten) {
                return Optional.empty();
            }
        });
    }

    /** Returns when YARN has ended it. One that has already ended is left as it is. */
    private void kill(ApplicationId id) {
        call(killing(id));
    }

    /** For a client that is about to leave. */
    void tryToKill(ApplicationId id) {
        call(killing(id), FAREWELL_LIMIT);
    }

    private Call<ApplicationId> killing(ApplicationId id) {
        return () -> {
            client.killApplication(id, "Stopped by its client.");
            return id;
        };
    }

    /** Ends the applications that earlier attempts at the same run have left behind. */
    public void killEarlierRuns(String runTag) {
        String user = Tokens.user().getShortUserName();
        call(() -> client.getApplications(
                        Set.of(ApplicationSpec.TYPE),
                        EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING),
                        Set.of(runTag)))
                .stream()
                .filter(earlier -> earlier.getUser().equals(user))
                .forEach(earlier -> kill(earlier.getApplicationId()));
    }

    /** Has YARN start another master, if the application has attempts left. */
    void fail(ApplicationAttemptId attempt) {
        call(() -> {
            client.failApplicationAttempt(attempt);
            return attempt;
        });
    }

    private <T> T call(Call<T> call) {
        return call(call, ChronoUnit.FOREVER.getDuration());
    }

    /** On a thread of its own, where Hadoop keeps trying, while this one decides whether that is worth waiting for. */
    private <T> T call(Call<T> call, Duration limit) {
        FutureTask<T> task = new FutureTask<>(() -> Failover.outlast(call));
        long start = System.nanoTime();
        Threads.daemon("tenon-resource-manager", task).start();
        try {
            while (true) {
                try {
                    T answer = task.get(FIRST_REFUSAL_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
                    hasAnswered = true;
                    return answer;
                } catch (TimeoutException silence) {
                    Duration waited = Duration.ofNanos(System.nanoTime() - start);
                    Optional<String> reason = waited.compareTo(limit) > 0
                            ? Optional.of("no answer in " + limit.toSeconds() + " s")
                            : hasAnswered ? Optional.empty() : reasonToDoubtTheAddress(waited);
                    if (reason.isPresent() && !task.isDone()) {
                        throw unreachable(reason.get(), silence);
                    }
                }
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw Application.cancelled();
        } catch (ExecutionException wrapper) {
            Throwable failure = requireNonNull(wrapper.getCause());
            if (failure instanceof TenonException explained) {
                throw explained;
            }
            throw unreachable(TenonException.firstLine(rootCause(failure)), failure);
        } finally {
            task.cancel(true);
        }
    }

    /** A standby refuses clients, as a wrong address does, but it listens for its administrators. */
    private Optional<String> reasonToDoubtTheAddress(Duration waited) {
        if (!HAUtil.isHAEnabled(configuration)
                && knock(YarnConfiguration.RM_ADDRESS, YarnConfiguration.DEFAULT_RM_PORT)
                        .allMatch(Knock.REFUSED::equals)) {
            return Optional.of("Connection refused");
        }
        if (waited.compareTo(FIRST_SILENCE_LIMIT) < 0
                || (HAUtil.isHAEnabled(configuration)
                        && Stream.concat(
                                        knock(
                                                YarnConfiguration.RM_ADMIN_ADDRESS,
                                                YarnConfiguration.DEFAULT_RM_ADMIN_PORT),
                                        knock(
                                                YarnConfiguration.RM_WEBAPP_ADDRESS,
                                                YarnConfiguration.DEFAULT_RM_WEBAPP_PORT))
                                .anyMatch(Knock.ACCEPTED::equals))) {
            return Optional.empty();
        }
        return Optional.of("no answer in " + FIRST_SILENCE_LIMIT.toSeconds() + " s");
    }

    private Stream<Knock> knock(String setting, int usualPort) {
        return addresses(setting, usualPort).stream()
                .map(address -> NetUtils.createSocketAddr(address, usualPort))
                .map(address -> Knock.at(address.getHostString(), address.getPort()));
    }

    /** Of each ResourceManager. */
    private List<String> addresses(String setting, int usualPort) {
        if (!HAUtil.isHAEnabled(configuration)) {
            return List.of(configuration.getTrimmed(setting));
        }
        return HAUtil.getRMHAIds(configuration).stream()
                .map(id -> configuration.getTrimmed(
                        setting + "." + id,
                        configuration.getTrimmed(YarnConfiguration.RM_HOSTNAME + "." + id, id) + ":" + usualPort))
                .toList();
    }

    private static Throwable rootCause(Throwable thrown) {
        return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
    }

    private TenonException unreachable(String reason, Throwable cause) {
        String settings = HAUtil.isHAEnabled(configuration)
                ? "the addresses for " + YarnConfiguration.RM_HA_IDS + " are"
                : YarnConfiguration.RM_ADDRESS + " is";
        return TenonException.environment(
                "Cannot use the ResourceManager at "
                        + String.join(
                                " or ", addresses(YarnConfiguration.RM_ADDRESS, YarnConfiguration.DEFAULT_RM_PORT))
                        + ": " + reason + ". Check that it is running and that " + settings
                        + " right, or use --mode local.",
                cause);
    }

    @Override
    public void close() {
        client.stop();
    }
}
