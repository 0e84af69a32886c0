package dev.tenon.task;

import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.skew.KeyProfiler;
import dev.tenon.operator.sort.KeySample;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.Batch;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stores rows as blocks in the scratch directory, and stops the task once it has as many as anyone wants. */
final class CollectSink implements TaskSink {
    /** Unwinds the pipeline. It is no failure, so it has no stack trace. */
    static final class EnoughRows extends RuntimeException {
        private static final long serialVersionUID = 1;

        private EnoughRows() {
            super(null, null, false, false);
        }
    }

    private final KeyFormat keyFormat;
    private final GroupedFile file;
    private final KeyProfiler profiler;
    private final @Nullable KeySample sample;
    private long wanted;

    CollectSink(TaskContext context, Sink.Collect collect) {
        keyFormat = collect.keys();
        sample = collect.order() == Sink.Collect.Order.TO_BE_SORTED ? new KeySample() : null;
        profiler = new KeyProfiler(keyFormat, sample == null);
        wanted = collect.limit();
        // One group: the buffer only makes full blocks of the few rows that a filter lets through.
        file = new GroupedFile(context.scratchFile("rows", ""), context.buffer(BufferPlan::spill), context.blockRows());
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch kept = batch.slice(0, (int) Math.min(wanted, batch.size()));
        Keys keys = keyFormat.keysOf(kept);
        if (sample == null) {
            profiler.add(kept, keys, keys.hashes());
        } else {
            sample.add(keyFormat.keyColumns(kept), keys.hashes());
        }
        file.add(kept, new int[kept.size()]);
        wanted -= kept.size();
        if (wanted == 0) {
            throw new EnoughRows();
        }
    }

    @Override
    public TaskResult.Output finish() throws IOException {
        return new TaskResult.Collected(
                file.finish().ranges(0), profiler.profile(), sample == null ? null : sample.rows());
    }
}
