package dev.tenon.local;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.coordinator.Command;
import dev.tenon.coordinator.Coordinator;
import dev.tenon.coordinator.Event;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.fs.Scratch;
import dev.tenon.plan.Resources;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.task.TaskRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One worker, with a slot per processor and a third of the heap for hash tables. */
public final class LocalRunner implements JobRunner {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
    private static final long PROGRESS_INTERVAL_MILLIS = 250;

    /** A slot with less than this would write tiny blocks and stripes. */
    private static final int LEAST_HEAP_MB_PER_SLOT = 128;

    private final Configuration configuration;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private volatile @Nullable ExecutorService threads;
    private volatile boolean closed;

    public LocalRunner(Configuration configuration) {
        this.configuration = configuration;
    }

    public static Resources resources(Settings settings) {
        int heapMb = (int) (Runtime.getRuntime().maxMemory() / Units.MB);
        int slots = settings.getInt(Settings.CONTAINER_VCORES);
        if (slots == Settings.AUTOMATIC) {
            slots = Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), heapMb / LEAST_HEAP_MB_PER_SLOT));
        }
        return new Resources(WorkerSize.local(heapMb, slots, settings), 1, "the heap of this process");
    }

    @Override
    public Outcome run(Job job, Watcher watcher) {
        ExecutorService pool = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "tenon-task");
            thread.setDaemon(true);
            return thread;
        });
        threads = pool;
        List<String> notes = new ArrayList<>();
        // Spills go to the job's scratch directory if that is on this machine, so that users can point them at a large
        // disk.
        Scratch spills = job.scratch().startsWith("file:")
                ? null
                : Scratch.create(Settings.DEFAULTS, false, configuration, notes::add);
        JobResult result;
        try {
            result = drive(
                    job,
                    Path.of((spills == null ? job.scratch() : spills.directory()).substring("file:".length())),
                    pool,
                    watcher);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw stopped();
        } finally {
            stop(pool);
            events.clear();
            if (spills != null) {
                spills.close();
            }
        }
        return new Outcome(result, null, 0, List.copyOf(notes));
    }

    private JobResult drive(Job job, Path spillDirectory, ExecutorService pool, Watcher watcher)
            throws InterruptedException {
        TaskRunner runner = new TaskRunner(configuration, null, List.of(spillDirectory));
        Map<Integer, LocalAttempt> attempts = new HashMap<>();
        Coordinator coordinator = new Coordinator(job);
        events.add(new Event.WorkerJoined(1, "localhost", job.resources().size()));
        List<Command> commands = coordinator.start();
        long started = System.nanoTime();
        long nextProgress = PROGRESS_INTERVAL_MILLIS;
        while (!closed) {
            for (Command command : commands) {
                if (command instanceof Command.Launch launch) {
                    LocalAttempt attempt = new LocalAttempt(runner, launch.spec(), events::add);
                    attempts.put(launch.spec().attempt(), attempt);
                    pool.execute(attempt);
                } else if (command instanceof Command.Cancel cancel) {
                    requireNonNull(attempts.get(cancel.attempt())).cancel();
                } else if (command instanceof Command.Succeed succeed) {
                    return succeed.result();
                } else {
                    watcher.failed(new Outcome(coordinator.result(), null, 0, List.of()));
                    throw ((Command.Fail) command).failure().toException();
                }
            }
            if (millisSince(started) >= nextProgress) {
                watcher.progress(coordinator.detailedProgress());
                nextProgress = millisSince(started) + PROGRESS_INTERVAL_MILLIS;
            }
            Event event = events.poll(nextProgress - millisSince(started), TimeUnit.MILLISECONDS);
            commands = event == null ? List.of() : coordinator.handle(event, millisSince(started));
        }
        throw stopped();
    }

    private static long millisSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
    }

    private static TenonException stopped() {
        return TenonException.environment("The statement was stopped.", null);
    }

    /** Waits for the attempts, so that none writes a file after the caller has cleaned up. */
    private static void stop(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        events.add(new Event.WorkerLost(1, "The statement was stopped.", true));
        ExecutorService pool = threads;
        if (pool != null) {
            stop(pool);
        }
    }
}
