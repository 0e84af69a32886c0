package dev.tenon.task;

import dev.tenon.operator.join.JoinOutput;
import dev.tenon.plan.Size;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.BatchSource;

/** One join's output in one task, and a count of the rows that went into it. */
final class JoinTally {
    private final JoinOutput output;
    private Size in = Size.ZERO;

    JoinTally(JoinOutput output) {
        this.output = output;
    }

    JoinOutput output() {
        return output;
    }

    void count(Size rows) {
        in = in.plus(rows);
    }

    /** Counts a source's rows once, however often it is read. */
    BatchSource counting(BatchSource source) {
        boolean[] counted = {false};
        return sink -> {
            boolean first = !counted[0];
            counted[0] = true;
            source.readInto(batch -> {
                count(first ? Size.of(batch) : Size.ZERO);
                sink.accept(batch);
            });
        };
    }

    TaskResult.JoinRows rows() {
        return new TaskResult.JoinRows(output.join().id(), in, output.emitted());
    }
}
