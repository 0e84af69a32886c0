package dev.tenon.yarn.master;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.coordinator.Event;
import dev.tenon.plan.task.Failure;
import dev.tenon.report.html.Entry;
import dev.tenon.yarn.control.ControlClient;
import dev.tenon.yarn.control.ControlServer;
import dev.tenon.yarn.control.Reply;
import dev.tenon.yarn.control.Request;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.network.GoneHosts;
import dev.tenon.yarn.network.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the client's jobs, one at a time, until the client says that it is done or falls silent. */
public final class ApplicationMaster {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationMaster.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(500);
    /** For the last answer to reach the client. */
    private static final Duration FAREWELL = Duration.ofMillis(200);

    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final HostWatch hosts = new HostWatch(inbox::add, this::cutOff);
    private final GoneHosts goneHosts;
    private final Configuration hadoop;
    private final Duration timeout;
    private final Containers containers;
    private final WorkerPool pool;
    private final TrackingPage page;

    private Deadline clientDeadline;
    private Deadline nextHeartbeat;
    private Deadline nextProgress = Deadline.after(PROGRESS_INTERVAL);
    private String jobId = "";
    private @Nullable RunningJob job;

    /** What the page shows between jobs. */
    private List<Entry> lastEntry = List.of();
    /** Of the latest job. It is kept, in case the client has to ask again. */
    private Reply outcome = Reply.NOTHING;

    private CompletableFuture<Reply> awaited = new CompletableFuture<>();
    private @Nullable Ending ending;

    private record Ending(FinalApplicationStatus status, String diagnostics, CompletableFuture<Reply> reply) {}

    /** Takes the heartbeat timeout. */
    public static void main(String[] arguments) {
        ControlClient.warmUp();
        ThisContainer.run(() -> {
            new ApplicationMaster(ThisContainer.initialize(), Duration.parse(arguments[0])).serve();
            Thread.sleep(FAREWELL.toMillis());
        });
    }

    private ApplicationMaster(Configuration hadoop, Duration timeout) throws IOException, YarnException {
        this.hadoop = hadoop;
        this.timeout = timeout;
        Credentials credentials = ThisContainer.credentials();
        int port = new ControlServer(Ports.forControl(hadoop), Secret.from(credentials), this::receive).port();
        page = new TrackingPage(hadoop, this::entries);
        goneHosts = new GoneHosts(hadoop);
        containers = new Containers(hadoop, ThisContainer.host(), port, page.url(), new YarnNews());
        pool = new WorkerPool(containers, hadoop, credentials, port, timeout, hosts::gone);
        clientDeadline = Deadline.after(timeout);
        nextHeartbeat = Deadline.after(ControlClient.heartbeat(timeout));
    }

    private void serve() throws IOException, YarnException, InterruptedException {
        containers.startHeartbeat();
        Deadline nextTick = Deadline.after(TICK);
        while (ending == null || job != null) {
            Runnable action = inbox.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
            if (action != null) {
                perform(action);
            }
            if (nextTick.hasPassed()) {
                perform(this::tick);
                nextTick = Deadline.after(TICK);
            }
        }
        pool.all().forEach(RemoteWorker::dismiss);
        containers.unregister(ending.status(), ending.diagnostics());
        ending.reply().complete(Reply.NOTHING);
    }

    /** Whatever goes wrong while a job runs ends that job, and not the application. */
    private void perform(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | StackOverflowError | AssertionError failure) {
            if (job == null) {
                throw failure;
            }
            job.fail(Failure.of(failure));
        }
        if (job != null) {
            job.outcome().ifPresent(this::conclude);
        }
    }

    private void conclude(Reply reply) {
        LOG.info(
                "{} has {}",
                jobId,
                reply instanceof Reply.JobFailed failed ? "failed: " + failed.failure() : "succeeded");
        lastEntry = job == null ? List.of() : List.of(job.entry());
        job = null;
        outcome = reply;
        awaited.complete(reply);
    }

    /** Called on the page's threads. */
    private List<Entry> entries() {
        return CompletableFuture.supplyAsync(() -> job == null ? lastEntry : List.of(job.entry()), inbox::add)
                .join();
    }

    private void withJob(Consumer<RunningJob> action) {
        if (job != null) {
            action.accept(job);
        }
    }

    private void tick() {
        if (ending == null && clientDeadline.hasPassed()) {
            end(new Ending(
                    FinalApplicationStatus.FAILED,
                    "The client was silent for " + timeout.toSeconds() + " s (tenon.heartbeat.timeout.seconds).",
                    new CompletableFuture<>()));
        }
        if (nextProgress.hasPassed() && !awaited.isDone()) {
            nextProgress = Deadline.after(PROGRESS_INTERVAL);
            withJob(running -> awaited.complete(new Reply.JobRunning(running.progress(), hosts.gone())));
        }
        if (nextHeartbeat.hasPassed()) {
            nextHeartbeat = Deadline.after(ControlClient.heartbeat(timeout));
            awaited.complete(Reply.NOTHING);
            pool.all().forEach(RemoteWorker::answerPoll);
        }
        for (RemoteWorker worker : pool.all()) {
            if (worker.isOverdue()) {
                Duration limit = worker.isReady() ? timeout : RemoteWorker.START_LIMIT;
                drop(worker, "it did not call the master for " + limit.toSeconds() + " s");
            }
        }
        for (RemoteWorker worker : pool.spare()) {
            dismiss(worker, "it was idle");
        }
        for (RemoteWorker worker : pool.all()) {
            if (worker.isDraining() && !worker.isBusy()) {
                dismiss(worker, "its node is being decommissioned");
            }
        }
        if (job != null) {
            hosts.check();
            goneHosts.update(hosts.gone());
        }
        withJob(RunningJob::tick);
    }

    private void cutOff(String host) {
        LOG.warn("{} does not answer", host);
        goneHosts.update(hosts.gone());
        withJob(running -> running.cutOff(host));
        for (RemoteWorker worker : pool.all()) {
            if (worker.host().equals(host)) {
                dismiss(worker, "its host does not answer");
            } else {
                worker.answerPoll();
            }
        }
    }

    /** Its tasks are not to blame. */
    private void dismiss(RemoteWorker worker, String reason) {
        pool.remove(worker, reason);
        withJob(running -> running.lost(worker, reason, true));
    }

    private void drop(RemoteWorker worker, String reason) {
        pool.remove(worker, reason);
        withJob(running -> running.lost(worker, reason, false));
    }

    private void end(Ending how) {
        ending = how;
        withJob(running -> running.fail(Failure.of(TenonException.Category.ENVIRONMENT, how.diagnostics())));
    }

    /** Called on the server's threads. */
    private CompletableFuture<Reply> receive(Request request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        inbox.add(() -> dispatch(request, reply));
        return reply;
    }

    private void dispatch(Request request, CompletableFuture<Reply> reply) {
        if (request instanceof Request.Poll poll) {
            pool.find(poll.worker())
                    .ifPresentOrElse(worker -> polled(worker, reply), () -> reply.complete(new Reply.Dismissed()));
        } else if (request instanceof Request.Succeeded report) {
            reply.complete(Reply.NOTHING);
            reported(report.worker(), report.attempt(), new Event.AttemptSucceeded(report.attempt(), report.result()));
        } else if (request instanceof Request.Failed report) {
            reply.complete(Reply.NOTHING);
            reported(report.worker(), report.attempt(), new Event.AttemptFailed(report.attempt(), report.failure()));
        } else if (request instanceof Request.GaveUp report) {
            reply.complete(Reply.NOTHING);
            reported(
                    report.worker(),
                    report.attempt(),
                    new Event.AttemptGivenUp(report.attempt(), "It was waiting while a host had gone."));
        } else {
            clientDeadline = Deadline.after(timeout);
            dispatchFromClient(request, reply);
        }
    }

    private void dispatchFromClient(Request request, CompletableFuture<Reply> reply) {
        if (request instanceof Request.Submit submit) {
            reply.complete(Reply.NOTHING);
            if (ending == null && !submit.job().id().equals(jobId)) {
                begin(submit);
            }
        } else if (request instanceof Request.Await && job != null) {
            awaited.complete(Reply.NOTHING);
            awaited = reply;
        } else if (request instanceof Request.Await) {
            reply.complete(outcome);
        } else if (request instanceof Request.Finish) {
            end(lastWords(reply));
        } else {
            reply.complete(Reply.NOTHING);
        }
    }

    private Ending lastWords(CompletableFuture<Reply> reply) {
        if (job != null) {
            return new Ending(FinalApplicationStatus.KILLED, "The statement was cancelled.", reply);
        }
        return outcome instanceof Reply.JobFailed failed
                ? new Ending(FinalApplicationStatus.FAILED, failed.failure().message(), reply)
                : new Ending(FinalApplicationStatus.SUCCEEDED, "", reply);
    }

    private void begin(Request.Submit submit) {
        jobId = submit.job().id();
        LOG.info("{} begins", jobId);
        submit.goneHosts().forEach(hosts::reported);
        page.admitViewersOf(submit.deployment());
        try {
            job = new RunningJob(submit, containers, pool, hadoop);
        } catch (RuntimeException | StackOverflowError failure) {
            conclude(new Reply.JobFailed(Failure.of(failure), null));
        }
        withJob(RunningJob::start);
    }

    private void polled(RemoteWorker worker, CompletableFuture<Reply> reply) {
        boolean first = !worker.isReady();
        worker.polled(reply, timeout);
        hosts.heardFrom(worker.container().getNodeId());
        if (first) {
            LOG.info("{} is ready", worker);
            withJob(running -> running.joined(worker));
        }
        worker.sendOrders();
    }

    /** A worker that has been removed may still speak, even of an earlier job, and is not listened to. */
    private void reported(int number, int attempt, Event event) {
        pool.find(number).ifPresent(worker -> {
            worker.ended(attempt);
            withJob(running -> running.handle(event));
        });
    }

    private final class YarnNews implements Containers.Listener {
        @Override
        public void granted(Container container) {
            // A job withdraws its requests when it ends, so a container that is accepted has one.
            inbox.add(() -> {
                if (containers.accept(container)) {
                    hosts.heardFrom(container.getNodeId());
                    requireNonNull(job).granted(container);
                }
            });
        }

        @Override
        public void failedToStart(ContainerId container, String reason) {
            inbox.add(() -> pool.find(container).ifPresent(worker -> drop(worker, reason)));
        }

        @Override
        public void nodeLost(String host) {
            inbox.add(() -> {
                hosts.lost(host);
                withJob(running -> running.handle(new Event.NodeLost(host)));
            });
        }

        @Override
        public void nodeLeaving(NodeId node) {
            inbox.add(() -> {
                for (RemoteWorker worker : pool.all()) {
                    if (worker.container().getNodeId().equals(node)) {
                        worker.drain();
                        withJob(running -> running.handle(new Event.WorkerDraining(worker.number())));
                    }
                }
            });
        }

        @Override
        public void completed(ContainerStatus status) {
            inbox.add(() -> pool.find(status.getContainerId()).ifPresent(worker -> {
                pool.remove(worker, "exit status " + status.getExitStatus() + ", " + status.getDiagnostics());
                withJob(running -> running.exited(worker, status));
            }));
        }
    }
}
