package dev.tenon.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tenon.common.TenonException;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.storage.table.Chunk;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drives the real coordinator through a {@link ModelJoin} in simulated time, with one worker a node and seeded faults. */
final class ModelCluster {
    static final long ROWS_PER_MILLI = 1000;
    private static final long LAUNCH_MILLIS = 50;
    private static final long REPLACEMENT_MILLIS = 5000;
    private static final long STALL_MILLIS = 600_000;
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Each with how many attempts there are to one that suffers it. */
    enum Fault {
        FAILED_ATTEMPT(200),
        SLOW_ATTEMPT(500),
        HUNG_ATTEMPT(2000),
        REPEATED_EVENT(100),
        KILLED_WORKER(1000),
        PREEMPTED_WORKER(500),
        LOST_NODE(10_000),
        CORRUPT_OUTPUT(20_000),
        /** Every attempt on the node fails from then on. */
        BROKEN_NODE(10_000);

        private final int rarity;

        Fault(int rarity) {
            this.rarity = rarity;
        }
    }

    private record Moment(long millis, long order, Runnable action) {}

    final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);
    final Set<String> avoided = new HashSet<>();
    final Set<String> broken = new HashSet<>();
    /** Hosts whose tasks run well, but whose shuffle service answers nobody. */
    final Set<String> unserved = new HashSet<>();
    /** Hosts whose tasks run well, but reach no other host's shuffle service. */
    final Set<String> cutOff = new HashSet<>();

    long now;
    int attempts;
    int lostOutputs;
    int redoneScans;
    long coordinatorNanos;
    long coordinatorBytes;
    /** Sees every spec that is launched. */
    Consumer<TaskSpec> observer = spec -> {};

    private final ModelJoin join;
    private final Job job;
    private final Coordinator coordinator;
    private final Random random;
    private final double faultiness;
    private final PriorityQueue<Moment> future =
            new PriorityQueue<>(Comparator.comparingLong(Moment::millis).thenComparingLong(Moment::order));
    private final Map<Integer, String> hosts = new HashMap<>();
    private final Set<Integer> running = new HashSet<>();
    private final Set<Chunk> scanned = new HashSet<>();
    private final Map<String, List<ShuffleFile>> outputs = new HashMap<>();
    private final Set<ShuffleFile> lost = new HashSet<>();
    private final IdentityHashMap<List<ShuffleFile>, Optional<ShuffleFile>> firstLost = new IdentityHashMap<>();
    private long moments;
    private int workers;
    private JobResult result;

    /** A {@code faultiness} of 1 gives each fault its own rarity, and 0 gives none. */
    ModelCluster(ModelJoin join, Job job, long seed, double faultiness) {
        this.join = join;
        this.job = job;
        this.faultiness = faultiness;
        random = new Random(seed);
        coordinator = new Coordinator(job);
    }

    JobResult run() {
        carryOut(coordinator.start());
        IntStream.range(0, job.resources().workers()).forEach(node -> addWorker("host" + node, 0));
        tick();
        while (result == null) {
            Moment next = future.remove();
            now = next.millis();
            assertThat(now).as("the time of a job that should have ended").isLessThan(1_000_000_000L);
            next.action().run();
        }
        return result;
    }

    Placement placement() {
        return coordinator.placement();
    }

    private void after(long millis, Runnable action) {
        future.add(new Moment(now + millis, moments++, action));
    }

    private void tick() {
        send(new Event.Tick(now));
        after(1000, this::tick);
    }

    private void send(Event event) {
        long nanos = THREAD.getCurrentThreadCpuTime();
        long bytes = THREAD.getCurrentThreadAllocatedBytes();
        List<Command> commands = coordinator.handle(event, now);
        coordinatorBytes += THREAD.getCurrentThreadAllocatedBytes() - bytes;
        coordinatorNanos += THREAD.getCurrentThreadCpuTime() - nanos;
        carryOut(commands);
    }

    private void carryOut(List<Command> commands) {
        for (Command command : commands) {
            if (command instanceof Command.Launch launch) {
                launch(launch.worker(), launch.spec());
            } else if (command instanceof Command.Cancel cancel && random.nextBoolean()) {
                // The others are cancelled too late, and run to their end.
                after(
                        LAUNCH_MILLIS,
                        () -> end(cancel.attempt(), failure(cancel.attempt(), new IOException("Interrupted"))));
            } else if (command instanceof Command.Avoid avoid) {
                avoided.add(avoid.host());
                after(0, () -> replaceWorkersOn(avoid.host(), true));
            } else if (command instanceof Command.Succeed succeed) {
                result = succeed.result();
            } else if (command instanceof Command.Fail fail) {
                throw fail.failure().toException();
            }
        }
    }

    private void addWorker(String host, long delay) {
        int worker = ++workers;
        after(delay, () -> {
            hosts.put(worker, host);
            send(new Event.WorkerJoined(worker, host, job.resources().size()));
        });
    }

    private void replaceWorker(int worker, boolean blameless, boolean onSameHost) {
        String host = hosts.remove(worker);
        if (host != null) {
            send(new Event.WorkerLost(worker, "Gone.", blameless));
            addWorker(onSameHost && !avoided.contains(host) ? host : "spare" + workers, REPLACEMENT_MILLIS);
        }
    }

    private void replaceWorkersOn(String host, boolean blameless) {
        hosts.keySet().stream()
                .filter(worker -> hosts.get(worker).equals(host))
                .toList()
                .forEach(worker -> replaceWorker(worker, blameless, false));
    }

    private void launch(int worker, TaskSpec spec) {
        attempts++;
        running.add(spec.attempt());
        String host = hosts.get(worker);
        observer.accept(spec);
        if (inject(Fault.BROKEN_NODE)) {
            broken.add(host);
        }
        if (broken.contains(host) || inject(Fault.FAILED_ATTEMPT)) {
            after(LAUNCH_MILLIS, () -> end(spec.attempt(), failure(spec.attempt(), new IOException("Bad disk"))));
        } else if (inject(Fault.HUNG_ATTEMPT)) {
            after(STALL_MILLIS, () -> {
                if (running.contains(spec.attempt())) {
                    replaceWorker(worker, false, true);
                }
            });
        } else {
            TaskResult done = join.run(spec, host + ":13562", ROWS_PER_MILLI);
            long millis = LAUNCH_MILLIS
                    + (outOfReach(spec, host).isPresent() ? 0 : done.millis() * (inject(Fault.SLOW_ATTEMPT) ? 30 : 1));
            after(millis, () -> finish(worker, host, spec, done));
            disturb(worker, host, millis);
        }
    }

    private void disturb(int worker, String host, long within) {
        if (inject(Fault.KILLED_WORKER)) {
            after(random.nextLong(within), () -> replaceWorker(worker, false, true));
        } else if (inject(Fault.PREEMPTED_WORKER)) {
            after(random.nextLong(within), () -> replaceWorker(worker, true, true));
        } else if (inject(Fault.LOST_NODE)) {
            after(random.nextLong(within), () -> {
                lose(outputs.getOrDefault(host, List.of()));
                replaceWorkersOn(host, true);
                // YARN may not notice before the job has.
                after(random.nextInt(600_000), () -> send(new Event.NodeLost(host)));
            });
        } else if (outputs.containsKey(host) && inject(Fault.CORRUPT_OUTPUT)) {
            lose(outputs.get(host).subList(0, 1));
        }
    }

    private void lose(List<ShuffleFile> files) {
        lostOutputs += (int) files.stream().filter(lost::add).count();
        firstLost.clear();
    }

    /** The result of a worker that has gone arrives all the same, as one may that was already on its way. */
    private void finish(int worker, String host, TaskSpec spec, TaskResult done) {
        Optional<ShuffleFile> missing = spec.work() instanceof Work.JoinPartitions work
                ? outOfReach(spec, host).or(() -> firstLost(work.left())).or(() -> firstLost(work.right()))
                : Optional.empty();
        if (done.output() instanceof TaskResult.Shuffled shuffled && hosts.containsKey(worker)) {
            outputs.computeIfAbsent(host, unused -> new ArrayList<>()).addAll(shuffled.files());
            if (unserved.contains(host)) {
                lose(shuffled.files());
            }
            redoneScans += scanned.add(((Work.Scan) spec.work()).chunks().get(0)) ? 0 : 1;
        }
        end(
                spec.attempt(),
                missing.map(file -> failure(spec.attempt(), new LostOutputException(file, new IOException("Gone"))))
                        .orElse(new Event.AttemptSucceeded(spec.attempt(), done)));
    }

    private Optional<ShuffleFile> outOfReach(TaskSpec spec, String host) {
        return cutOff.contains(host) && spec.work() instanceof Work.JoinPartitions work
                ? Stream.concat(work.left().stream(), work.right().stream())
                        .filter(file -> !file.node().startsWith(host + ":"))
                        .findFirst()
                : Optional.empty();
    }

    private Optional<ShuffleFile> firstLost(List<ShuffleFile> files) {
        return firstLost.computeIfAbsent(
                files, unused -> files.stream().filter(lost::contains).findFirst());
    }

    private void end(int attempt, Event event) {
        running.remove(attempt);
        send(event);
        if (inject(Fault.REPEATED_EVENT)) {
            after(random.nextInt(60_000), () -> send(event));
        }
    }

    private static Event failure(int attempt, IOException cause) {
        ShuffleFile file = cause instanceof LostOutputException lost ? lost.file() : null;
        return new Event.AttemptFailed(
                attempt, new Failure(TenonException.Category.ENVIRONMENT, cause.getMessage(), "", file));
    }

    private boolean inject(Fault fault) {
        boolean strikes = random.nextDouble() * fault.rarity < faultiness;
        if (strikes) {
            injected.merge(fault, 1, Integer::sum);
        }
        return strikes;
    }
}
