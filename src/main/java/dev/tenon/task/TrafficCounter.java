package dev.tenon.task;

import dev.tenon.plan.Size;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.storage.scan.TableReader;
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

    /** The rows that the reader leaves out count too, but have no bytes. */
    BatchCursor in(TableReader reader) {
        return () -> {
            long before = reader.rowsRead();
            Batch batch = reader.next();
            countIn(new Size(
                    reader.rowsRead() - before,
                    batch == null ? 0 : Size.of(batch).bytes()));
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
