package dev.tenon.task;

import dev.tenon.operator.exchange.Scatter;
import dev.tenon.operator.exchange.ShuffleWriter;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scatter in front of a shuffle writer: rows go in with their partitions, and files come out. */
final class ShuffleOutput {
    private final TaskContext context;
    private final ShuffleWriter writer;
    private final Scatter scatter;

    ShuffleOutput(TaskContext context, int partitions) {
        this.context = context;
        writer = new ShuffleWriter(
                context.shuffleStore(),
                context.name(),
                partitions,
                context.encoder(),
                context.buffer(plan -> plan.shuffleBlocks(partitions)));
        scatter =
                new Scatter(context.buffer(plan -> plan.shuffleRows(partitions)), context.blockRows(), writer::append);
    }

    Scatter scatter() {
        return scatter;
    }

    TaskResult.Shuffled finish(List<SpilledKey> diverted, byte[] frequentKeys, KeyProfile keys, @Nullable Batch sample)
            throws IOException {
        scatter.flush();
        writer.flush();
        context.countShuffled(writer.storedBytes());
        return new TaskResult.Shuffled(
                writer.files(), writer.rows(), writer.bytes(), diverted, frequentKeys, keys, sample);
    }
}
