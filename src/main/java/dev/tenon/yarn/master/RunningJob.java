package dev.tenon.yarn.master;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.coordinator.Command;
import dev.tenon.coordinator.Coordinator;
import dev.tenon.coordinator.Demand;
import dev.tenon.coordinator.Event;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.task.Failure;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.yarn.control.Reply;
import dev.tenon.yarn.control.Request;
import dev.tenon.yarn.control.SpecPacker;
import dev.tenon.yarn.launch.Deployment;
import dev.tenon.yarn.launch.Diagnostics;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.launch.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.jspecify.annotations.Nullable;

/** Gives one job's coordinator the workers that it needs, and carries out its commands. */
final class RunningJob {
    /** How long cancelled attempts get to stop, before their workers are ended. */
    private static final Duration CANCEL_LIMIT = Duration.ofSeconds(10);

    /** How long a job goes without any worker before it would rather have one on a host that it avoids. */
    private static final Duration AVOIDANCE_LIMIT = Duration.ofMinutes(1);

    /** By an administrator, or by the kernel where control groups enforce the limit. YARN cannot tell which. */
    private static final int KILLED_BY_SIGNAL = 128 + 9;

    private static final Set<Integer> BLAMELESS_STATUSES = Set.of(
            ContainerExitStatus.PREEMPTED,
            ContainerExitStatus.ABORTED,
            ContainerExitStatus.DISKS_FAILED,
            ContainerExitStatus.KILLED_BY_RESOURCEMANAGER);

    private final Job job;
    private final Deployment deployment;
    private final Containers containers;
    private final WorkerPool pool;
    private final Coordinator coordinator;
    private final SpecPacker specs;
    private final Duration containerWait;
    private final List<String> notes = new ArrayList<>();

    private final Set<String> avoidedHosts = new HashSet<>();
    private final long startNanos = System.nanoTime();
    private final int warmWorkers;
    private final int plannedNodes;
    private Deadline endOfAvoidance = Deadline.after(AVOIDANCE_LIMIT);
    private long millis;
    private long megabyteMillis;
    private RemoteWorker.Shape wanted;
    private int containersStarted;
    private int failedStartsInARow;
    private int killedWhileBusy;
    private String lastFailedStart = "";
    /** When the job gives up if it has no worker, and then when it stops waiting for cancelled attempts. */
    private Deadline deadline;

    private @Nullable Reply verdict;

    RunningJob(Request.Submit submit, Containers containers, WorkerPool pool, Configuration hadoop) {
        job = submit.job();
        deployment = submit.deployment();
        plannedNodes = Math.max(1, submit.nodes());
        this.containers = containers;
        this.pool = pool;
        coordinator = new Coordinator(job);
        specs = new SpecPacker(
                job.scratch(),
                hadoop,
                write -> Threads.deep("list-writer", write).start());
        containerWait = Duration.ofSeconds(job.settings().get(Settings.CONTAINER_WAIT_SECONDS));
        deadline = Deadline.after(containerWait);
        warmWorkers = job.settings().get(Settings.PREWARM)
                ? Math.min(
                        job.settings().getInt(Settings.PREWARM_CONTAINERS),
                        job.resources().workers())
                : 0;
        WorkerSize size = job.resources().size();
        wanted = new RemoteWorker.Shape(
                size.memoryMb(), size.slots(), job.settings().get(Settings.WORKER_JAVA_OPTIONS));
    }

    void start() {
        checkCluster();
        pool.keep(warmWorkers, Duration.ofSeconds(job.settings().get(Settings.IDLE_SECONDS)));
        int kept = 0;
        for (RemoteWorker worker : pool.all()) {
            if (worker.shape().covers(wanted) && kept < mostWorkers()) {
                kept++;
            } else {
                pool.remove(worker, "the next statement does not need one like it");
            }
        }
        execute(coordinator.start());
        handle(new Event.HostSeen(ThisContainer.host()));
        pool.all().stream().filter(RemoteWorker::isReady).forEach(this::joined);
        tick();
    }

    private void checkCluster() {
        if (job.settings().get(Settings.SHUFFLE) == Settings.Shuffle.SERVICE && !pool.hasShuffleService()) {
            throw TenonException.usage("tenon.shuffle is service, but the NodeManager on " + ThisContainer.host()
                    + " offers no " + ThisContainer.SHUFFLE_SERVICE + ". Add it to"
                    + " yarn.nodemanager.aux-services, or set tenon.shuffle=auto.");
        }
        // The client knows the cluster's maximum, but a queue tells its own only to masters.
        if (wanted.memoryMb() > containers.maximum().getMemorySize()
                || wanted.slots() > containers.maximum().getVirtualCores()) {
            throw TenonException.usage(String.format(
                    Locale.ROOT,
                    "Queue %s allows containers of up to %d MB and %d vcores, not %d MB and %d. Lower"
                            + " tenon.container.memory, tenon.container.memory.max or tenon.container.vcores.",
                    containers.queue(),
                    containers.maximum().getMemorySize(),
                    containers.maximum().getVirtualCores(),
                    wanted.memoryMb(),
                    wanted.slots()));
        }
    }

    /** The answer for the client, once it is known and no attempt is running. */
    Optional<Reply> outcome() {
        return verdict == null || pool.all().stream().anyMatch(RemoteWorker::isBusy)
                ? Optional.empty()
                : Optional.of(verdict);
    }

    /** Asks for what is missing and enforces the limits. It reads the whole demand, so it is not called per event. */
    void tick() {
        pool.all().forEach(worker -> worker.sendOrders(specs::isReady));
        if (verdict != null) {
            if (deadline.hasPassed()) {
                pool.all().stream()
                        .filter(RemoteWorker::isBusy)
                        .forEach(worker -> pool.remove(worker, "a cancelled attempt did not stop"));
            }
            return;
        }
        specs.check();
        advanceClock();
        handle(new Event.Tick(millis));
        containers.setProgress(coordinator.progress());
        if (pool.size() == 0 && endOfAvoidance.hasPassed()) {
            containers.avoidNoHost();
        }
        boolean startsKeepFailing = failedStartsInARow >= job.settings().get(Settings.MAX_ATTEMPTS);
        if (pool.size() > 0) {
            endOfAvoidance = Deadline.after(AVOIDANCE_LIMIT);
            deadline = Deadline.after(containerWait);
        } else if (startsKeepFailing) {
            throw TenonException.environment(
                    Units.count(failedStartsInARow, "container") + " in a row failed to start. The last was "
                            + lastFailedStart + ". Check tenon.container.java.opts and the container's log.",
                    null);
        } else if (deadline.hasPassed()) {
            throw TenonException.resources(
                    "Waited " + containerWait.toSeconds() + " s in vain for a container of " + wanted.memoryMb()
                            + " MB in queue " + containers.queue() + ". Use a queue with more room, lower"
                            + " tenon.container.memory, or raise tenon.container.wait.seconds.",
                    null);
        }
        // While one node turns every container away, the workers on the others carry on.
        if (!startsKeepFailing) {
            requestFor(coordinator.demand(mostWorkers()));
        }
    }

    private long elapsedMillis() {
        return Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
    }

    JobProgress progress() {
        return coordinator.detailedProgress();
    }

    /** For the application's page. */
    Entry entry() {
        if (verdict instanceof Reply.JobSucceeded success) {
            return Entry.done(report(success.outcome(), millis));
        }
        JobRunner.Outcome soFar = outcomeOf(coordinator.result());
        return verdict instanceof Reply.JobFailed failed
                ? Entry.failed(report(soFar, millis), failed.failure().message())
                : Entry.running(report(soFar, elapsedMillis()));
    }

    /** It names no target, since only the client knows whether the rows were published. */
    private StatementReport report(JobRunner.Outcome outcome, long duration) {
        return new StatementReport(job.sql(), true, null, duration, outcome);
    }

    private JobRunner.Outcome outcomeOf(JobResult result) {
        return new JobRunner.Outcome(
                result,
                ThisContainer.application().toString(),
                containersStarted,
                List.copyOf(notes),
                coordinator.placement(),
                Units.divideRoundingUp(megabyteMillis, 1000));
    }

    private void advanceClock() {
        long now = elapsedMillis();
        megabyteMillis += pool.memoryMb() * (now - millis);
        millis = now;
    }

    /** A number that was set is asked for whatever the cluster has, since that is what makes some clusters grow. */
    private int mostWorkers() {
        int limit = job.settings().getInt(Settings.MAX_CONTAINERS);
        if (job.settings().values().containsKey(Settings.MAX_CONTAINERS.name())) {
            return limit;
        }
        long planned = job.resources().workers();
        return (int) Math.min(
                limit, Math.max(planned, Units.divideRoundingUp(planned * containers.nodes(), plannedNodes)));
    }

    private void requestFor(Demand demand) {
        List<List<String>> waiting = demand.waiting();
        long forTasks = waiting.isEmpty()
                ? 0
                : Units.divideRoundingUp((long) demand.running() + waiting.size(), wanted.slots());
        long forTwins = demand.twins() == 0
                ? 0
                : pool.all().stream().filter(RemoteWorker::isReady).count()
                        + Units.divideRoundingUp(demand.twins(), wanted.slots());
        long useful = Math.max(warmWorkers, Math.max(forTasks, forTwins));
        int missing = (int) Math.min(useful, mostWorkers()) - pool.size();
        containers.withdrawAllBut(Math.max(missing, 0));
        for (int index = containers.requested(); index < missing; index++) {
            // An even sample of the waiting tasks, so that hosts get workers in proportion to their data.
            List<String> hosts =
                    waiting.isEmpty() ? List.of() : waiting.get((int) ((long) index * waiting.size() / missing));
            containers.request(wanted.memoryMb(), wanted.slots(), hosts);
        }
    }

    void granted(Container container) {
        handle(new Event.HostSeen(container.getNodeId().getHost()));
        containersStarted++;
        pool.start(container, wanted, deployment);
    }

    void joined(RemoteWorker worker) {
        failedStartsInARow = 0;
        WorkerSize size = WorkerSize.container(worker.shape().memoryMb(), wanted.slots(), job.settings());
        handle(new Event.WorkerJoined(
                worker.number(), worker.host(), size, worker.toString(), pool.logsOf(worker, deployment)));
    }

    /** YARN has seen the end of a worker, which has already left the pool. */
    void exited(RemoteWorker worker, ContainerStatus status) {
        int code = status.getExitStatus();
        if (code == ContainerExitStatus.KILLED_EXCEEDED_PMEM) {
            grow(worker, "was killed by YARN for using too much memory");
        } else if (code == ContainerExitStatus.KILLED_EXCEEDED_VMEM) {
            grow(worker, "was killed by YARN for its virtual memory");
        } else if (code == KILLED_BY_SIGNAL
                && worker.isBusy()
                && ++killedWhileBusy > 1
                && largerMb(worker) > worker.shape().memoryMb()) {
            killedWhileBusy = 0;
            grow(worker, "was the second to be killed, probably by the kernel for its memory,");
        } else if (code == Deployment.OUT_OF_MEMORY_STATUS) {
            grow(worker, "ran out of memory");
        } else {
            String reason = code == KILLED_BY_SIGNAL
                    ? "it was killed. If that was the kernel, for its memory, raise tenon.container.memory"
                    : "exit status " + code + ", " + Diagnostics.summary(status.getDiagnostics());
            lost(worker, reason, BLAMELESS_STATUSES.contains(code));
        }
    }

    /** A worker has left the pool. */
    void lost(RemoteWorker worker, String reason, boolean blameless) {
        if (worker.isReady()) {
            handle(new Event.WorkerLost(worker.number(), worker + " was lost: " + reason + ".", blameless));
        } else if (!blameless) {
            failedStartsInARow++;
            lastFailedStart = worker + ": " + reason;
            handle(new Event.StartFailed(worker.host()));
        }
    }

    void cutOff(String host) {
        notes.add(host + " stopped answering, so its work was done again elsewhere.");
        handle(new Event.NodeLost(host));
    }

    private int largerMb(RemoteWorker worker) {
        long most =
                Math.min(containers.maximum().getMemorySize(), job.settings().get(Settings.CONTAINER_MAX_MB));
        return (int) Math.min(2L * worker.shape().memoryMb(), most);
    }

    /** Replaces all the workers of that size, since the task that was too much for one would end each in turn. */
    private void grow(RemoteWorker dead, String fate) {
        if (verdict != null) {
            return;
        }
        int memoryMb = dead.shape().memoryMb();
        long queueMb = containers.maximum().getMemorySize();
        long settingMb = job.settings().get(Settings.CONTAINER_MAX_MB);
        int largerMb = largerMb(dead);
        String cause = "A container of " + memoryMb + " MB " + fate;
        if (largerMb <= memoryMb) {
            throw TenonException.resources(
                    cause + " (" + dead + "), and "
                            + (settingMb < queueMb
                                    ? "tenon.container.memory.max allows no larger one. Raise it"
                                    : "queue " + containers.queue() + " allows no larger one, whatever"
                                            + " tenon.container.memory.max says. Use another queue")
                            + ", or lower tenon.container.vcores.",
                    null);
        }
        notes.add(cause + " and was replaced by one of " + largerMb + " MB.");
        wanted = wanted.withMemory(largerMb);
        containers.withdrawAllBut(0);
        List<RemoteWorker> small = pool.all().stream()
                .filter(worker -> !worker.shape().covers(wanted))
                .toList();
        small.forEach(worker -> pool.remove(worker, "it is replaced by a larger one"));
        lost(dead, "it " + fate, true);
        small.forEach(worker -> lost(worker, "it was replaced by a larger one", true));
    }

    void handle(Event event) {
        if (verdict == null) {
            execute(coordinator.handle(event, elapsedMillis()));
        }
    }

    /** A command for a worker that has just left is dropped. The coordinator is about to hear of that. */
    private void execute(List<Command> commands) {
        Set<RemoteWorker> ordered = new LinkedHashSet<>();
        for (Command command : commands) {
            if (command instanceof Command.Launch launch) {
                pool.find(launch.worker()).ifPresent(worker -> {
                    worker.launch(specs.pack(launch.spec()));
                    ordered.add(worker);
                });
            } else if (command instanceof Command.Cancel cancel) {
                pool.find(cancel.worker()).ifPresent(worker -> {
                    worker.cancel(cancel.attempt());
                    ordered.add(worker);
                });
            } else if (command instanceof Command.Succeed succeed) {
                advanceClock();
                end(new Reply.JobSucceeded(outcomeOf(succeed.result())));
            } else if (command instanceof Command.Fail fail) {
                fail(fail.failure());
            }
        }
        ordered.forEach(worker -> worker.sendOrders(specs::isReady));
        // Last, because the coordinator will answer it.
        for (Command command : commands) {
            if (command instanceof Command.Avoid avoid && verdict == null) {
                avoid(avoid.host());
            }
        }
    }

    private void avoid(String host) {
        containers.avoid(host);
        if (avoidedHosts.add(host)) {
            notes.add("Containers or tasks kept failing on " + host + ", so it was avoided.");
            failedStartsInARow = 0;
        }
        List<RemoteWorker> there =
                pool.all().stream().filter(worker -> worker.host().equals(host)).toList();
        there.forEach(worker -> pool.remove(worker, "its host keeps failing"));
        there.forEach(worker -> lost(worker, "its host keeps failing", true));
    }

    void fail(Failure failure) {
        if (verdict == null) {
            advanceClock();
            end(new Reply.JobFailed(failure, outcomeOf(coordinator.result())));
        }
    }

    private void end(Reply reply) {
        if (verdict == null) {
            verdict = reply;
            deadline = Deadline.after(CANCEL_LIMIT);
            containers.avoidNoHost();
            containers.withdrawAllBut(0);
            for (RemoteWorker worker : pool.all()) {
                worker.cancelAll();
                worker.sendOrders();
            }
        }
    }
}
