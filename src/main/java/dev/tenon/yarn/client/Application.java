package dev.tenon.yarn.client;

import dev.tenon.bridge.Libraries;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.yarn.control.ControlClient;
import dev.tenon.yarn.control.Reply;
import dev.tenon.yarn.control.Request;
import dev.tenon.yarn.launch.Deployment;
import dev.tenon.yarn.launch.Diagnostics;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.Threads;
import dev.tenon.yarn.master.ApplicationMaster;
import dev.tenon.yarn.network.GoneHosts;
import dev.tenon.yarn.network.Knock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.util.Records;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One submitted application. One thread runs jobs in it, and any thread may close it. */
public final class Application implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Application.class);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(25);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final ApplicationSpec spec;
    private final List<Libraries.Parcel> parcels;
    private final ResourceManager resourceManager;
    private final Configuration hadoop;
    private final ApplicationId id;
    private final Staging staging;
    private final Secret secret = Secret.random();
    private final Deployment deployment;
    private final CountDownLatch closed = new CountDownLatch(1);

    private volatile @Nullable Master master;
    /** One that has never answered may merely be behind a firewall. */
    private volatile @Nullable Master lastToAnswer;

    private volatile long lastAnswerNanos;
    private final GoneHosts goneHosts;

    /** YARN starts another attempt of the master when one dies. */
    private record Master(int attempt, String host, int port, String trackingUrl, ControlClient connection) {}

    /** The ResourceManager has restarted, and does not keep its applications. */
    public static final class Forgotten extends RuntimeException {
        private static final long serialVersionUID = 1;

        Forgotten(ApplicationId id) {
            super("The ResourceManager has restarted, and no longer knows " + id + ".");
        }
    }

    /** Submits it, and does not wait for it to start. */
    public Application(
            ApplicationSpec spec,
            List<Libraries.Parcel> parcels,
            ResourceManager resourceManager,
            Tokens tokens,
            Configuration hadoop,
            String scratchDirectory) {
        this.spec = spec;
        this.parcels = parcels;
        this.resourceManager = resourceManager;
        this.hadoop = hadoop;
        goneHosts = new GoneHosts(hadoop);
        id = resourceManager.newApplicationId();
        staging = new Staging(
                FileSystems.child(FileSystems.path(scratchDirectory), id.toString()),
                resourceManager.runningNodes(),
                hadoop);
        try {
            deployment = staging.upload(spec, parcels);
            resourceManager.submit(submission(deployment, tokens));
        } catch (IOException failure) {
            deleteStaging();
            throw TenonException.environment(
                    "Cannot put the application's files in " + staging + ": " + TenonException.firstLine(failure)
                            + ". Check hive.exec.scratchdir.",
                    failure);
        } catch (RuntimeException failure) {
            // Should the submission have arrived after all, the master cannot start without these.
            deleteStaging();
            throw failure;
        }
        ControlClient.warmUp();
        repeat("tenon-heartbeat", () -> tell(new Request.Heartbeat()));
        repeat("tenon-lookout", this::replaceIfCutOff);
    }

    /** Containers get their files only when they start. */
    public boolean has(List<Libraries.Parcel> needed) {
        return parcels.containsAll(needed);
    }

    private ApplicationSubmissionContext submission(Deployment deployment, Tokens tokens) throws IOException {
        Credentials credentials = tokens.collect();
        secret.addTo(credentials);
        // The master does little but start, so it is tuned for that.
        List<String> javaOptions = List.of(
                "-Xmx"
                        + WorkerSize.container(spec.masterMb(), 1, Settings.DEFAULTS)
                                .heapMb() + "m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1");
        List<String> arguments = List.of(spec.heartbeatTimeout().toString());

        ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
        context.setApplicationId(id);
        context.setApplicationType(ApplicationSpec.TYPE);
        context.setApplicationName(spec.name());
        context.setQueue(spec.queue());
        context.setApplicationTags(spec.tags());
        if (spec.priority() != Settings.AUTOMATIC) {
            context.setPriority(Priority.newInstance((int) spec.priority()));
        }
        ResourceRequest masterContainer = ResourceRequest.newInstance(
                Priority.newInstance(0), ResourceRequest.ANY, Resource.newInstance(spec.masterMb(), 1), 1);
        // YARN gives this label to every request that names none.
        if (!spec.nodeLabel().isEmpty()) {
            context.setNodeLabelExpression(spec.nodeLabel());
        }
        if (!spec.masterNodeLabel().isEmpty()) {
            masterContainer.setNodeLabelExpression(spec.masterNodeLabel());
        }
        context.setAMContainerResourceRequests(List.of(masterContainer));
        context.setAMContainerSpec(
                deployment.launch(javaOptions, ApplicationMaster.class, arguments, credentials, hadoop));
        tokens.addSettingsForRenewal(context.getAMContainerSpec());
        context.setCancelTokensWhenComplete(tokens.areAllOwn());
        return context;
    }

    public ApplicationSpec spec() {
        return spec;
    }

    /** Whether the master that ran the last job is still there. Asking keeps it alive. */
    public boolean answers() {
        return tell(new Request.Heartbeat());
    }

    private boolean tell(Request request) {
        Master current = master;
        try {
            return current != null && call(current, request) instanceof Reply.Nothing;
        } catch (IOException failure) {
            LOG.debug("The master of {} does not answer", id, failure);
            return false;
        }
    }

    private Reply call(Master callee, Request request) throws IOException {
        Reply reply = callee.connection().call(request);
        lastToAnswer = callee;
        lastAnswerNanos = System.nanoTime();
        return reply;
    }

    private void repeat(String name, Runnable step) {
        long pause = ControlClient.heartbeat(spec.heartbeatTimeout()).toMillis();
        Threads.daemon(name, () -> {
                    try {
                        while (!closed.await(pause, TimeUnit.MILLISECONDS)) {
                            step.run();
                        }
                    } catch (InterruptedException stopped) {
                        Thread.currentThread().interrupt();
                    }
                })
                .start();
    }

    /** The ResourceManager is asked between two knocks, since it may be this host that was cut off. */
    private void replaceIfCutOff() {
        Master current = master;
        try {
            if (current != null
                    && current.equals(lastToAnswer)
                    && isCutOff(current)
                    && resourceManager.report(id).isPresent()
                    && isCutOff(current)) {
                lastToAnswer = null;
                resourceManager.fail(ApplicationAttemptId.newInstance(id, current.attempt()));
                goneHosts.update(List.of(current.host()));
                current.connection().close();
            }
        } catch (TenonException failure) {
            LOG.info("Cannot replace the master of {}: {}", id, failure.getMessage());
        }
    }

    private boolean isCutOff(Master current) {
        return System.nanoTime() - lastAnswerNanos > 2 * ControlClient.LONGEST_HEARTBEAT.toNanos()
                && Knock.at(current.host(), current.port()) == Knock.UNANSWERED;
    }

    /**
     * Returns the master's verdict. If it throws, the job may still be running.
     *
     * @param forgotten how many applications the job has had before this one
     */
    public Reply run(Job job, int forgotten, Watcher watcher) {
        Duration wait = Duration.ofSeconds(job.settings().get(Settings.CONTAINER_WAIT_SECONDS));
        Master current = master;
        if (current == null) {
            current = awaitMaster(wait, watcher);
        }
        watcher.runsIn(id(), current.trackingUrl());
        int firstAttempt = current.attempt();
        while (true) {
            try {
                int restarts = current.attempt() - firstAttempt;
                if (restarts + forgotten == 0) {
                    return runOn(current, job, watcher);
                }
                return noteRerun(runOn(current, rerun(job, "rerun" + forgotten + "-" + restarts), watcher));
            } catch (IOException unreachable) {
                // The connection may be all that broke. If the master did, YARN will soon know. If it is merely out of
                // reach, it will miss the heartbeat and end the application.
                LOG.info("Lost the master of {}: {}", id, TenonException.firstLine(unreachable));
                replaceIfHung(current);
                pause(LONGEST_PAUSE);
                current = awaitMaster(wait, watcher);
            }
        }
    }

    /** YARN would take ten minutes to miss a master, and never misses one that hangs while its heartbeat goes on. */
    private void replaceIfHung(Master silent) {
        if (System.nanoTime() - lastAnswerNanos > 2 * spec.heartbeatTimeout().toNanos()) {
            lastAnswerNanos = System.nanoTime();
            resourceManager.fail(ApplicationAttemptId.newInstance(id, silent.attempt()));
        }
    }

    private Reply runOn(Master current, Job job, Watcher watcher) throws IOException {
        Reply reply =
                call(current, new Request.Submit(job, deployment, resourceManager.runningNodes(), goneHosts.all()));
        while (reply instanceof Reply.Nothing || reply instanceof Reply.JobRunning) {
            if (reply instanceof Reply.JobRunning running) {
                watcher.progress(running.progress());
                goneHosts.update(running.goneHosts());
            }
            reply = call(current, new Request.Await());
        }
        return reply;
    }

    /** A new master numbers its attempts from the start, and the old one's workers may still be writing. */
    private static Job rerun(Job job, String rerun) {
        return new Job(
                job.id() + "-" + rerun,
                job.sql(),
                job.explained(),
                job.query(),
                job.files(),
                job.settings(),
                job.resources(),
                job.scratch() + "/" + rerun,
                job.destination());
    }

    private static Reply noteRerun(Reply reply) {
        if (reply instanceof Reply.JobSucceeded success) {
            JobRunner.Outcome outcome = success.outcome();
            List<String> notes = new ArrayList<>(outcome.notes());
            notes.add(0, "The application master was lost, so the statement was run again.");
            return new Reply.JobSucceeded(new JobRunner.Outcome(
                    outcome.result(),
                    outcome.applicationId(),
                    outcome.containersStarted(),
                    notes,
                    outcome.placement(),
                    outcome.megabyteSeconds()));
        }
        return reply;
    }

    private Master awaitMaster(Duration limit, Watcher watcher) {
        long start = System.nanoTime();
        while (true) {
            ApplicationReport report = resourceManager.report(id).orElseThrow(() -> new Forgotten(id));
            switch (report.getYarnApplicationState()) {
                case RUNNING -> {
                    if (report.getRpcPort() > 0) {
                        return connect(report);
                    }
                }
                case FINISHED, FAILED, KILLED -> throw ended(report);
                case NEW, NEW_SAVING, SUBMITTED, ACCEPTED -> {}
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(limit) > 0) {
                throw TenonException.resources(
                        "Waited " + limit.toSeconds() + " s in vain for the master of " + id + " to start in queue "
                                + report.getQueue() + ": " + Diagnostics.summary(report.getDiagnostics())
                                + (resourceManager.runningNodes() == 0
                                        ? ". No NodeManager was running: start one, or use --mode local."
                                        : ". Use a queue with more room, or raise tenon.container.wait.seconds."),
                        null);
            }
            watcher.runsIn(id(), report.getTrackingUrl());
            watcher.progress(JobProgress.NONE);
            pause(Collections.min(List.of(LONGEST_PAUSE, SHORTEST_PAUSE.plus(waited.dividedBy(50)))));
        }
    }

    private Master connect(ApplicationReport report) {
        int attempt = report.getCurrentApplicationAttemptId().getAttemptId();
        Master previous = master;
        if (previous != null && previous.attempt() == attempt) {
            return previous;
        }
        Master next = new Master(
                attempt,
                report.getHost(),
                report.getRpcPort(),
                report.getTrackingUrl(),
                new ControlClient(report.getHost(), report.getRpcPort(), secret, spec.heartbeatTimeout()));
        lastAnswerNanos = System.nanoTime();
        master = next;
        if (previous != null) {
            previous.connection().close();
        }
        return next;
    }

    private TenonException ended(ApplicationReport report) {
        if (closed.getCount() == 0) {
            return cancelled();
        }
        String advice = switch (report.getYarnApplicationState()) {
            case FAILED ->
                String.valueOf(report.getDiagnostics()).contains("memory limit")
                        ? " Raise tenon.master.memory."
                        : " The nodes need Java 17: use Tenon's Linux tarball, or set tenon.java.home or tenon.java.archive.";
            case FINISHED -> " The client must be able to connect to the cluster's nodes.";
            default -> "";
        };
        return TenonException.environment(
                id + " has ended as " + report.getFinalApplicationStatus() + ": "
                        + Diagnostics.summary(report.getDiagnostics()) + "." + advice,
                null);
    }

    private void pause(Duration duration) {
        try {
            if (!closed.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
        throw cancelled();
    }

    public static TenonException cancelled() {
        return TenonException.environment("The statement was cancelled.", null);
    }

    public String id() {
        return id.toString();
    }

    /** Asks the master to end the application and, failing that, kills it. Call it once. */
    @Override
    public void close() {
        closed.countDown();
        // An interrupt may be why this is called, and would break every call below.
        boolean interrupted = Thread.interrupted();
        try {
            if (!tell(new Request.Finish())) {
                resourceManager.tryToKill(id);
            }
        } catch (TenonException failure) {
            LOG.warn("Cannot stop {}, which will end when it misses its client: {}", id, failure.getMessage());
        } finally {
            Optional.ofNullable(master).ifPresent(last -> last.connection().close());
            deleteStaging();
            goneHosts.update(List.of());
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void deleteStaging() {
        try {
            staging.delete();
        } catch (IOException failure) {
            LOG.warn("Cannot delete {}: {}", staging, TenonException.firstLine(failure));
        }
    }
}
