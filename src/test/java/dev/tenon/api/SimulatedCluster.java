package dev.tenon.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.Command;
import dev.tenon.coordinator.Coordinator;
import dev.tenon.coordinator.Event;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.plan.Resources;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.Wire;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.task.TaskRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * Drives the real coordinator and real tasks on one thread, in a seeded order and with seeded faults. Every spec and result
 * goes through the wire format.
 */
public final class SimulatedCluster implements JobRunner {
    /** The faults that were injected, so that a test can tell that it exercised them. */
    public enum Fault {
        /** The attempt writes all its files, but is reported as failed, and its success arrives later. */
        DOUBLED_ATTEMPT,
        LOST_WORKER,
        DELETED_OUTPUT,
        CORRUPT_OUTPUT,
        REPEATED_EVENT,
        /** A rerun cuts its batches differently, so that its digest is not the winner's. */
        UNFAITHFUL_RERUN
    }

    private static final int WORKERS = 3;
    private static final int MAX_FAULTS_PER_JOB = 8;

    private final Random random;
    private final double faultRate;
    private final Map<Fault, Integer> injected;
    private final Configuration configuration;
    private final Map<Integer, TaskRunner> workers = new HashMap<>();
    private final List<Command.Launch> running = new ArrayList<>();
    private final List<ShuffleFile> outputs = new ArrayList<>();
    private final List<Event> late = new ArrayList<>();
    private final Deque<Event> events = new ArrayDeque<>();
    private Job job;
    private int nextWorker;
    private int faults;
    private boolean unfaithfulOnce;

    public SimulatedCluster(long seed, double faultRate, Map<Fault, Integer> injected, Configuration configuration) {
        random = new Random(seed);
        this.faultRate = faultRate;
        this.injected = injected;
        this.configuration = configuration;
    }

    @Override
    public Outcome run(Job local, Watcher watcher) {
        WorkerSize size = WorkerSize.container(1024, 2, local.settings());
        Settings patient = local.settings().with(Settings.MAX_ATTEMPTS.name(), "" + (MAX_FAULTS_PER_JOB + 2));
        job = overTheWire(
                new Job(
                        local.id(),
                        local.sql(),
                        local.explained(),
                        local.query(),
                        local.files(),
                        patient,
                        new Resources(size, WORKERS, ""),
                        local.scratch(),
                        local.destination()),
                Job.class);
        Coordinator coordinator = new Coordinator(job);
        IntStream.range(0, WORKERS).forEach(unused -> addWorker());
        List<Command> commands = coordinator.start();
        while (true) {
            for (Command command : commands) {
                if (command instanceof Command.Launch launch) {
                    running.add(launch);
                } else if (command instanceof Command.Succeed succeed) {
                    return new Outcome(overTheWire(succeed.result(), JobResult.class), null, 0, List.of());
                } else if (command instanceof Command.Fail fail) {
                    throw fail.failure().toException();
                }
                // A cancelled attempt is left to finish, as one may that is cancelled too late.
            }
            if (events.isEmpty()) {
                assertThat(running).as("attempts of a job that is not over").isNotEmpty();
                step(running.remove(random.nextInt(running.size())));
            }
            commands = coordinator.handle(events.remove());
        }
    }

    private void addWorker() {
        workers.put(
                ++nextWorker,
                new TaskRunner(
                        configuration, null, List.of(Path.of(job.scratch().substring("file:".length())))));
        events.add(new Event.WorkerJoined(
                nextWorker, "host" + nextWorker, job.resources().size()));
    }

    private void step(Command.Launch launch) {
        if (!workers.containsKey(launch.worker())) {
            events.add(new Event.AttemptFailed(
                    launch.spec().attempt(), Failure.of(TenonException.Category.DATA, "From a lost worker")));
            return;
        }
        Event end = execute(launch);
        if (end instanceof Event.AttemptSucceeded && inject(Fault.DOUBLED_ATTEMPT)) {
            late.add(end);
            end = new Event.AttemptFailed(launch.spec().attempt(), Failure.of(new IOException("Timed out")));
        } else if (inject(Fault.LOST_WORKER)) {
            workers.remove(launch.worker());
            events.add(new Event.WorkerLost(launch.worker(), "Killed", random.nextBoolean()));
            addWorker();
        }
        events.add(end);
        if (inject(Fault.REPEATED_EVENT)) {
            late.add(end);
        }
        if (!late.isEmpty() && random.nextBoolean()) {
            events.add(late.remove(0));
        }
        damageAnOutput();
    }

    private Event execute(Command.Launch launch) {
        TaskSpec spec = overTheWire(launch.spec(), TaskSpec.class);
        if (unfaithfulOnce && spec.sink() instanceof Sink.Shuffle && spec.work() instanceof Work.Scan) {
            unfaithfulOnce = false;
            Settings other = spec.settings()
                    .with(Settings.BATCH_ROWS.name(), "" + (spec.settings().get(Settings.BATCH_ROWS) % 3 + 1));
            spec = new TaskSpec(
                    spec.job(),
                    spec.attempt(),
                    other,
                    spec.scratch(),
                    spec.work(),
                    spec.steps(),
                    spec.broadcasts(),
                    spec.sink(),
                    new TaskSpec.Diversion(
                            new long[0], 1, Long.MAX_VALUE, 1, spec.diversion().counters()),
                    spec.memory());
        }
        try {
            TaskResult result = overTheWire(workers.get(launch.worker()).run(spec), TaskResult.class);
            if (result.output() instanceof TaskResult.Shuffled shuffled) {
                outputs.addAll(shuffled.files());
            }
            return new Event.AttemptSucceeded(spec.attempt(), result);
        } catch (LostOutputException lost) {
            unfaithfulOnce = !injected.containsKey(Fault.UNFAITHFUL_RERUN) && inject(Fault.UNFAITHFUL_RERUN);
            return new Event.AttemptFailed(spec.attempt(), overTheWire(Failure.of(lost), Failure.class));
        } catch (IOException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    private void damageAnOutput() {
        try {
            if (!outputs.isEmpty() && inject(Fault.DELETED_OUTPUT)) {
                Files.delete(takeOutput());
            } else if (!outputs.isEmpty() && inject(Fault.CORRUPT_OUTPUT)) {
                Path file = takeOutput();
                byte[] bytes = Files.readAllBytes(file);
                bytes[bytes.length - 1 - random.nextInt(20)] ^= 0x10;
                Files.write(file, bytes);
            }
        } catch (IOException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    private Path takeOutput() {
        return Path.of(outputs.remove(random.nextInt(outputs.size())).name().substring("file:".length()));
    }

    private boolean inject(Fault fault) {
        if (faults == MAX_FAULTS_PER_JOB || random.nextDouble() >= faultRate) {
            return false;
        }
        faults++;
        injected.merge(fault, 1, Integer::sum);
        return true;
    }

    private static <T> T overTheWire(T value, Class<T> type) {
        return Wire.decode(Wire.encode(value), type);
    }

    @Override
    public void close() {}
}
