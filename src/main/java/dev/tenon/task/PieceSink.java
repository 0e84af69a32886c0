package dev.tenon.task;

import dev.tenon.operator.window.PieceWriter;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.Batch;
import java.io.IOException;

/** Stores a task's sorted rows in the scratch directory, as one piece of a window. */
final class PieceSink implements TaskSink {
    private final PieceWriter writer;

    PieceSink(TaskContext context, Sink.ToPiece sink) {
        writer = new PieceWriter(sink.window(), context.scratchFile("rows", ""));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        writer.accept(batch);
    }

    @Override
    public TaskResult.Output finish() throws IOException {
        return new TaskResult.Pieced(writer.finish());
    }
}
