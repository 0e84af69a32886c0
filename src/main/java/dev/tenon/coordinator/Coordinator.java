package dev.tenon.coordinator;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.Profile;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sees one job through: it decides which attempts count, and what to do about those that fail or lag.
 *
 * <p>A task's first success wins, and only what the winner lists is ever read. When a shuffle output is lost, its task
 * runs again from the winner's spec. If the rerun's digest is the winner's, its files take the place of the lost ones
 * and nobody else notices. If not, rows might be routed differently than before, and the whole job starts over.
 *
 * <p>Not thread-safe: one loop hands it events and carries out its commands.
 */
public final class Coordinator {
    private static final int MAX_UNFAITHFUL_RERUNS = 3;
    private static final int MAX_LOST_SCRATCH_FILES = 3;
    private static final int SLOTS_PER_TWIN = 10;

    private final Job job;
    private final Scheduler scheduler;
    private final Stragglers stragglers;
    private final WantedAttempts wanted = new WantedAttempts();
    private final FailingHosts hosts = new FailingHosts();
    private final LostNodes lostNodes = new LostNodes();
    private final MissedFiles missedFiles = new MissedFiles();
    private final History history = new History();
    private final Map<Task, ShuffleFile> unreadableScratchFiles = new HashMap<>();
    private final Map<Integer, String> abandoned = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** The answer to the current event. */
    private final List<Command> commands = new ArrayList<>();

    private Execution execution;
    private Placement placement = Placement.NONE;
    private int unfaithfulReruns;
    private int lostScratchFiles;
    private int twinsWithoutSlot;
    private @Nullable Failure failure;
    private int failedAttempts;
    private boolean over;

    public Coordinator(Job job) {
        this.job = job;
        scheduler = new Scheduler(job);
        stragglers = new Stragglers(job.settings());
        execution = new Execution(job, 1, abandoned);
    }

    /** A job with nothing to read succeeds here, without a worker. */
    public List<Command> start() {
        return answer();
    }

    /** For a caller with a clock: the job has been running for this long. */
    public List<Command> handle(Event event, long millis) {
        setClock(millis);
        return handle(event);
    }

    private void setClock(long millis) {
        scheduler.setClock(millis);
        history.setClock(millis);
    }

    public List<Command> handle(Event event) {
        if (over) {
            return List.of();
        }
        if (event instanceof Event.WorkerJoined joined) {
            hosts.add(joined.host());
            lostNodes.remove(joined.host());
            scheduler.add(joined);
            history.add(joined);
        } else if (event instanceof Event.WorkerLost lost) {
            scheduler.remove(lost.worker()).ifPresent(worker -> lost(worker, lost));
        } else if (event instanceof Event.AttemptSucceeded succeeded) {
            scheduler
                    .end(succeeded.attempt())
                    .filter(wanted::remove)
                    .ifPresent(attempt -> succeeded(attempt, succeeded.result()));
        } else if (event instanceof Event.AttemptFailed failed) {
            scheduler
                    .end(failed.attempt())
                    .filter(wanted::remove)
                    .ifPresent(attempt -> failed(attempt, failed.failure()));
        } else if (event instanceof Event.AttemptGivenUp givenUp) {
            scheduler.end(givenUp.attempt()).filter(wanted::remove).ifPresent(attempt -> {
                history.fail(attempt, givenUp.reason());
                retry(attempt, null);
            });
        } else if (event instanceof Event.WorkerDraining draining) {
            scheduler.drain(draining.worker());
        } else if (event instanceof Event.Tick tick) {
            setClock(tick.millis());
            if (stragglers.isTimeToLook(tick.millis())) {
                startTwins(tick.millis());
            }
        } else if (event instanceof Event.NodeLost lost) {
            lostNodes.add(lost.host());
        } else if (event instanceof Event.HostSeen seen) {
            hosts.add(seen.host());
        } else if (event instanceof Event.StartFailed failed) {
            blameHost(failed.host());
        }
        return answer();
    }

    private void succeeded(Attempt attempt, TaskResult result) {
        Task task = attempt.task();
        Task.Win earlier = task.win();
        history.end(attempt, Profile.Fate.SUCCEEDED);
        wanted.of(task).forEach(this::cancel);
        hosts.credit(attempt.worker().host());
        if (result.output() instanceof TaskResult.Abandoned abandonment) {
            abandon(task, abandonment);
        } else if (earlier == null) {
            won(attempt, result);
        } else if (earlier.digest() == result.digest()) {
            task.stage().restore(task, result);
        } else if (++unfaithfulReruns < MAX_UNFAITHFUL_RERUNS) {
            startOver();
        } else {
            failure = Failure.of(
                    TenonException.Category.DATA,
                    "Tasks that ran again gave other rows than before, " + MAX_UNFAITHFUL_RERUNS
                            + " times over. The input seems to be changing: run the statement when nothing writes to it.");
        }
    }

    private void won(Attempt attempt, TaskResult result) {
        Task task = attempt.task();
        task.won(attempt.spec(), result);
        stragglers.addWinner(attempt, result.millis());
        placement = placement.withWinner(attempt);
        try {
            execution.addWinner(task, result);
        } catch (TenonException overLimit) {
            failure = Failure.of(overLimit);
        }
        if (task.stage().isFinished()) {
            // A LIMIT can have its rows before all its tasks have run.
            wanted.all().stream()
                    .filter(other ->
                            other.task().win() == null && other.task().stage().isFinished())
                    .forEach(this::cancel);
        }
    }

    /** What the stage's other tasks have done rests on the same layout, so none of it can be kept. */
    private void abandon(Task task, TaskResult.Abandoned abandonment) {
        for (Step step : task.steps()) {
            if (step instanceof Step.BucketProbe probe) {
                abandoned.put(probe.join().id(), "a bucket join was given up: " + abandonment.reason());
            }
        }
        if (abandonment.layoutIsFalse()) {
            warnings.add(abandonment.reason()
                    + ". The join ran again as a shuffle. Correct the table's definition, or rewrite it.");
        }
        startOver();
    }

    private void startOver() {
        wanted.all().forEach(this::cancel);
        execution = new Execution(job, execution.number() + 1, abandoned);
    }

    private void lost(Worker worker, Event.WorkerLost event) {
        Failure cause = event.blameless() ? null : Failure.of(TenonException.Category.ENVIRONMENT, event.reason());
        for (Attempt attempt : worker.attempts()) {
            if (wanted.remove(attempt)) {
                history.fail(attempt, event.reason());
                retry(attempt, cause);
            }
        }
        if (cause != null) {
            blameHost(worker.host());
        }
    }

    private void failed(Attempt attempt, Failure cause) {
        history.fail(attempt, cause.message());
        ShuffleFile lostFile = cause.lostFile();
        if (lostFile != null && lostFile.holdsRanges()) {
            lostScratchFile(attempt, lostFile, cause);
        } else if (lostFile != null) {
            execution.lose(lostFile).ifPresent(producer -> lostOutput(producer, lostFile, cause));
            missedFiles
                    .add(lostFile, attempt.worker().host())
                    .filter(hosts::condemn)
                    .ifPresent(host -> commands.add(new Command.Avoid(host)));
            retry(attempt, null);
        } else if (cause.category().worthRetrying()) {
            retry(attempt, cause);
            blameHost(attempt.worker().host());
        } else {
            failure = cause;
        }
    }

    private void lostOutput(Task producer, ShuffleFile file, Failure cause) {
        blame(producer, cause);
        // Or else it would run where its input is, as it did before, and its output be lost again.
        file.host().ifPresent(producer::failedOn);
        for (ShuffleFile gone :
                lostNodes.goneWith(file, producer.stage().output().shuffleFiles())) {
            producer.stage().lose(gone).ifPresent(other -> gone.host().ifPresent(other::failedOn));
        }
    }

    /** Spills and broadcasts are cut into the specs of other tasks, so one that stays unreadable cannot be replaced alone. */
    private void lostScratchFile(Attempt reader, ShuffleFile file, Failure cause) {
        boolean again = file.equals(unreadableScratchFiles.put(reader.task(), file));
        if (again && lostScratchFiles++ < MAX_LOST_SCRATCH_FILES) {
            failedAttempts++;
            startOver();
        } else {
            retry(reader, cause);
        }
    }

    private void retry(Attempt attempt, @Nullable Failure ownFault) {
        Task task = attempt.task();
        failedAttempts++;
        if (wanted.of(task).isEmpty()) {
            task.stage().waiting().add(task);
        }
        if (ownFault != null) {
            task.failedOn(attempt.worker().host());
            blame(task, ownFault);
        }
    }

    private void blame(Task task, Failure cause) {
        int failures = task.fail();
        if (failures >= job.settings().get(Settings.MAX_ATTEMPTS)) {
            String message = "A task failed " + Units.count(failures, "time") + ", which is all that "
                    + Settings.MAX_ATTEMPTS.name() + " allows. " + cause.message();
            failure = new Failure(cause.category(), message, cause.trace(), null);
        }
    }

    private void blameHost(String host) {
        if (hosts.blame(host)) {
            commands.add(new Command.Avoid(host));
        }
    }

    /**
     * Twins get only the slots that would stay idle. A task that has failed twice gets none, or its twins could use up its attempts while the slow one is still on its way.
     */
    private void startTwins(long now) {
        List<Attempt> slow =
                stragglers.among(execution.runnableStages().isEmpty() ? wanted.all() : List.of(), now).stream()
                        .filter(attempt -> wanted.of(attempt.task()).size() == 1
                                && attempt.task().failures() <= 1
                                && attempt.task().stage().inputsAreWhole())
                        .limit(Math.max(0, Math.max(1, job.resources().slots() / SLOTS_PER_TWIN) - wanted.twins()))
                        .toList();
        twinsWithoutSlot = slow.size();
        for (Attempt attempt : slow) {
            scheduler.startTwin(attempt).ifPresent(twin -> {
                twinsWithoutSlot--;
                placement = placement.withTwin();
                launch(twin);
            });
        }
    }

    private void launch(Attempt attempt) {
        wanted.add(attempt);
        commands.add(new Command.Launch(attempt.worker().number(), attempt.spec()));
    }

    private void cancel(Attempt attempt) {
        history.end(attempt, Profile.Fate.CANCELLED);
        wanted.remove(attempt);
        commands.add(new Command.Cancel(attempt.worker().number(), attempt.number()));
    }

    private List<Command> answer() {
        over = failure != null || execution.isFinished();
        if (over) {
            wanted.all().forEach(this::cancel);
            commands.add(failure != null ? new Command.Fail(failure) : new Command.Succeed(result()));
        } else {
            scheduler.assign(execution).forEach(this::launch);
        }
        List<Command> answer = List.copyOf(commands);
        commands.clear();
        return answer;
    }

    /** Lists no more waiting tasks than so many workers could take. */
    public Demand demand(int workers) {
        List<List<String>> waiting = execution.runnableStages().stream()
                .flatMap(stage -> stage.waiting().stream())
                .limit(over ? 0 : (long) workers * job.resources().size().slots())
                .map(Task::hosts)
                .toList();
        return new Demand(waiting, scheduler.running(), twinsWithoutSlot);
    }

    /** From 0 to 1. It can fall back, when a follow-up or a new plan adds work. */
    public float progress() {
        return execution.progress();
    }

    /** It visits every running attempt and hot key, so it is not for every event. */
    public JobProgress detailedProgress() {
        return new JobProgress(scheduler.workers(), execution.figures(wanted.all()), execution.foundKeys());
    }

    /** Before the job has succeeded, only the figures mean anything: they are those so far. */
    public JobResult result() {
        return execution.result(scheduler.largestWorker(), failedAttempts, warnings, history, wanted.all());
    }

    public Placement placement() {
        return placement;
    }
}
