package dev.tenon.task;

import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.BatchSink;
import java.io.IOException;

/** The end of a task's pipeline. */
sealed interface TaskSink extends BatchSink permits ShuffleSink, RoutingSink, CollectSink, PieceSink, FileSink {
    static TaskSink open(TaskContext context) {
        return context.spec().sink().accept(new Sink.Visitor<>() {
            @Override
            public TaskSink shuffle(Sink.Shuffle shuffle) {
                return new ShuffleSink(context, shuffle);
            }

            @Override
            public TaskSink toBuckets(Sink.ToBuckets buckets) {
                return RoutingSink.toBuckets(context, buckets);
            }

            @Override
            public TaskSink byKey(Sink.ByKey keyed) {
                return RoutingSink.byKey(context, keyed);
            }

            @Override
            public TaskSink toRanges(Sink.ToRanges ranges) {
                return RoutingSink.toRanges(context, ranges);
            }

            @Override
            public TaskSink toWindows(Sink.ToWindows windows) {
                return RoutingSink.toWindows(context, windows);
            }

            @Override
            public TaskSink toPiece(Sink.ToPiece piece) {
                return new PieceSink(context, piece);
            }

            @Override
            public TaskSink toFiles(Sink.ToFiles files) {
                return RoutingSink.toFiles(context, files);
            }

            @Override
            public TaskSink collect(Sink.Collect collect) {
                return new CollectSink(context, collect);
            }

            @Override
            public TaskSink write(Sink.Write write) {
                return new FileSink(context, write.groups());
            }
        });
    }

    /** Completes the files and says what is in them. */
    TaskResult.Output finish() throws IOException;
}
