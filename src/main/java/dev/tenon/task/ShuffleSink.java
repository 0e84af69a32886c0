package dev.tenon.task;

import dev.tenon.operator.skew.KeyProfiler;
import dev.tenon.operator.skew.KeySpiller;
import dev.tenon.operator.skew.ShuffleRouter;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.Batch;
import java.io.IOException;

/** One side of a join, on its way to the join tasks. */
final class ShuffleSink implements TaskSink {
    private final ShuffleOutput output;
    private final KeySpiller spiller;
    private final KeyProfiler profiler;
    private final ShuffleRouter router;

    ShuffleSink(TaskContext context, Sink.Shuffle shuffle) {
        output = new ShuffleOutput(context, shuffle.partitions());
        spiller = context.keySpiller(shuffle.join(), shuffle.side());
        profiler = new KeyProfiler(shuffle.join().keyFormat(shuffle.side()), shuffle.first());
        router = new ShuffleRouter(shuffle, context.spec().diversion(), output.scatter(), spiller, profiler);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        router.accept(batch);
    }

    @Override
    public TaskResult.Output finish() throws IOException {
        return output.finish(spiller.finish(), router.frequentKeys(), profiler.profile(), null);
    }
}
