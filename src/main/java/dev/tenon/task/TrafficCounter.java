package dev.tenon.task;

import dev.tenon.plan.Size;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;

/** Counts the rows that enter a task from its source, and those that reach its sink. */
final class TrafficCounter {
    private long rowsIn;
    private long bytesIn;
    private long rowsOut;

    void countIn(Size size) {
        rowsIn += size.rows();
        bytesIn += size.bytes();
    }

    BatchSource in(BatchSource rows) {
        return sink -> rows.readInto(batch -> {
            countIn(Size.of(batch));
            sink.accept(batch);
        });
    }

    BatchCursor in(BatchCursor rows) {
        return () -> {
            Batch batch = rows.next();
            if (batch != null) {
                countIn(Size.of(batch));
            }
            return batch;
        };
    }

    BatchSink out(BatchSink sink) {
        return batch -> {
            rowsOut += batch.size();
            sink.accept(batch);
        };
    }

    TaskResult.Traffic total() {
        return new TaskResult.Traffic(rowsIn, bytesIn, rowsOut);
    }
}
