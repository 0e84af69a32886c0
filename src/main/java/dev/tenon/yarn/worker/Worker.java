package dev.tenon.yarn.worker;

import dev.tenon.common.Settings;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.task.TaskRunner;
import dev.tenon.yarn.control.ControlClient;
import dev.tenon.yarn.control.PackedSpec;
import dev.tenon.yarn.control.Reply;
import dev.tenon.yarn.control.Request;
import dev.tenon.yarn.control.SpecUnpacker;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.launch.Threads;
import dev.tenon.yarn.network.GoneHosts;
import dev.tenon.yarn.shuffle.Dialer;
import dev.tenon.yarn.shuffle.ServiceShuffleStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each attempt that the master orders on a thread of its own; the master sees to it that there is one per slot. A
 * call that fails may have lost an order or a result, so it ends the process, and the master replaces the worker.
 */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private final int number;
    private final ControlClient master;
    private final @Nullable ServiceShuffleStore shuffle;
    private final TaskRunner runner;
    private final SpecUnpacker specs;
    private final Map<Integer, Thread> running = new ConcurrentHashMap<>();
    /** An attempt's own thread may be interrupted at any moment, which would break the connection. */
    private final Executor reporter = Executors.newSingleThreadExecutor(work -> Threads.deep("reporter", work));

    private final GoneHosts goneHosts;
    private final StrandedAttempts stranded = new StrandedAttempts();
    private final StallWatch stalls = new StallWatch();
    private String job = "";
    private Duration stallLimit = Duration.ZERO;

    /** What a worker must know before it has heard from the master. */
    public record Arguments(int number, String masterHost, int masterPort, Duration timeout, boolean shuffleService) {
        public List<String> toWords() {
            return Stream.of(number, masterHost, masterPort, timeout, shuffleService)
                    .map(String::valueOf)
                    .toList();
        }

        static Arguments parse(String[] words) {
            return new Arguments(
                    Integer.parseInt(words[0]),
                    words[1],
                    Integer.parseInt(words[2]),
                    Duration.parse(words[3]),
                    Boolean.parseBoolean(words[4]));
        }
    }

    /** Options for throughput, within the memory that a container leaves beside the heap. */
    public static List<String> javaOptions(WorkerSize size) {
        return List.of(
                // Collecting a small heap again and again is cheaper than having the kernel clear a large one.
                "-Xms" + size.heapMb() / 4 + "m",
                "-Xmx" + size.heapMb() + "m",
                // Nobody waits on a pause, and this collector has the cheapest barriers and the smallest side tables.
                "-XX:+UseParallelGC",
                // Hash tables and buffers live long and take up to two thirds of the heap. The old generation holds
                // them.
                "-XX:NewRatio=3",
                // Or else the collector and the compiler would start threads for all the cores of the node.
                "-XX:ActiveProcessorCount=" + Math.max(2, size.slots()),
                // Kernels are short loops, which gain little from deep inlining, while the compiler takes cores from
                // tasks.
                "-XX:FreqInlineSize=100",
                "-XX:InlineSmallCode=1000",
                // Kernels pass these at once, and the code that merely starts the process never does.
                "-XX:Tier4InvocationThreshold=50000",
                "-XX:Tier4CompileThreshold=200000",
                "-XX:Tier4BackEdgeThreshold=400000",
                // A kernel is called once for thousands of rows, so a few calls show that it is hot.
                "-XX:Tier4MinInvocationThreshold=20",
                // Code that is not yet fully compiled need not count its calls of tiny methods, which are inlined
                // anyway.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-C1ProfileInlinedCalls",
                // Each thread would keep a native buffer as large as its largest read or write.
                "-Djdk.nio.maxCachedBufferSize=262144");
    }

    public static void main(String[] words) {
        ControlClient.warmUp();
        ThisContainer.run(() -> new Worker(Arguments.parse(words), ThisContainer.initialize()).serve());
    }

    private Worker(Arguments arguments, Configuration hadoop) throws IOException {
        Secret secret = Secret.from(ThisContainer.credentials());
        number = arguments.number();
        master = new ControlClient(arguments.masterHost(), arguments.masterPort(), secret, arguments.timeout());
        goneHosts = new GoneHosts(hadoop);
        shuffle = arguments.shuffleService()
                ? new ServiceShuffleStore(
                        ThisContainer.id(),
                        ThisContainer.host() + ":" + ThisContainer.shufflePort().orElseThrow(),
                        ThisContainer.localDirectories(),
                        secret,
                        new Dialer(hadoop, goneHosts::contains, arguments.timeout()))
                : null;
        runner = new TaskRunner(hadoop, shuffle, ThisContainer.localDirectories());
        specs = new SpecUnpacker(hadoop);
    }

    private void serve() throws IOException {
        while (master.call(new Request.Poll(number)) instanceof Reply.Orders orders) {
            if (goneHosts.update(orders.goneHosts())) {
                stranded.suspect(running.values());
            }
            stranded.check();
            // An answer without orders is the master's heartbeat.
            if (orders.launch().isEmpty()) {
                stalls.check(running.values(), stallLimit)
                        .ifPresent(stall -> ThisContainer.die(new IOException(stall)));
            }
            orders.launch().forEach(this::launch);
            for (int attempt : orders.cancel()) {
                Thread thread = running.get(attempt);
                if (thread != null) {
                    thread.interrupt();
                }
            }
        }
    }

    private void launch(PackedSpec spec) {
        // Jobs run one at a time, so nobody will ask for the outputs of the last one again.
        if (shuffle != null && !spec.job().equals(job)) {
            new Thread(shuffle.discardOutputs(), "discard").start();
        }
        job = spec.job();
        stallLimit = Duration.ofMillis(spec.settings().get(Settings.TASK_TIMEOUT_MILLIS));
        Thread thread = Threads.deep("attempt-" + spec.attempt(), () -> run(spec));
        running.put(spec.attempt(), thread);
        thread.start();
    }

    private void run(PackedSpec spec) {
        Request report = attempt(spec);
        running.remove(spec.attempt());
        reporter.execute(() -> {
            try {
                master.call(report);
            } catch (IOException masterGone) {
                ThisContainer.die(masterGone);
            }
        });
    }

    private Request attempt(PackedSpec spec) {
        try {
            TaskResult result = runner.run(specs.unpack(spec));
            LOG.info("Attempt {} of {} took {} ms", spec.attempt(), spec.job(), result.millis());
            return new Request.Succeeded(number, spec.attempt(), result);
        } catch (OutOfMemoryError fatal) {
            // It ends the process, and so asks for a larger container.
            throw fatal;
        } catch (Throwable thrown) {
            LOG.warn("Attempt {} of {} failed", spec.attempt(), spec.job(), thrown);
            return stranded.wasStopped(Thread.currentThread())
                    ? new Request.GaveUp(number, spec.attempt())
                    : new Request.Failed(number, spec.attempt(), Failure.of(thrown));
        }
    }
}
