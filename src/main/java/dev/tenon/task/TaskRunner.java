package dev.tenon.task;

import dev.tenon.bridge.TaskScope;
import dev.tenon.operator.exchange.ShuffleStore;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.task.bucket.BucketJoinAbandoned;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Runs the attempts of one worker, any number at once. Interrupting an attempt's thread cancels it. */
public final class TaskRunner {
    private final Configuration configuration;
    private final @Nullable ShuffleStore service;
    private final List<Path> localDirectories;
    private @Nullable JobState current;

    /** What the attempts of one job share. */
    record JobState(String job, Configuration configuration, MemoryLedger hashTables, BroadcastCache broadcasts) {}

    /**
     * Makes the runner of one worker.
     *
     * @param service the NodeManagers' shuffle service, if this worker's node has one
     * @param localDirectories for what spills from hash tables
     */
    public TaskRunner(Configuration configuration, @Nullable ShuffleStore service, List<Path> localDirectories) {
        this.configuration = configuration;
        this.service = service;
        this.localDirectories = List.copyOf(localDirectories);
    }

    public TaskResult run(TaskSpec spec) throws IOException {
        long started = System.nanoTime();
        JobState job = stateOf(spec);
        TaskScope scope = new TaskScope(job.configuration(), spec.attempt());
        try (scope;
                TaskContext context = new TaskContext(spec, job, service, localDirectories)) {
            if (spec.work() instanceof Work.MergeFiles merge) {
                return context.result(FileSink.merge(context, merge.parts()), millisSince(started));
            }
            TaskSink sink = TaskSink.open(context);
            Pipeline pipeline = new Pipeline(context, context.traffic().out(sink));
            try {
                spec.work().accept(new WorkRunner(context, pipeline));
                pipeline.finish();
            } catch (CollectSink.EnoughRows enough) {
                // These rows alone satisfy the limit, so the coordinator asks nothing more of this stage.
            } catch (BucketJoinAbandoned abandoned) {
                return context.result(abandoned.toOutput(), millisSince(started));
            }
            return context.result(sink.finish(), millisSince(started));
        }
    }

    private static long millisSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
    }

    private synchronized JobState stateOf(TaskSpec spec) {
        if (current == null || !current.job().equals(spec.job())) {
            Configuration forJob = new Configuration(configuration);
            spec.settings().values().forEach(forJob::set);
            MemoryLedger hashTables = new MemoryLedger(Long.MAX_VALUE);
            current = new JobState(spec.job(), forJob, hashTables, new BroadcastCache(hashTables));
        }
        return current;
    }
}
