package dev.tenon.task.bucket;

import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Reads the files of one table for one bucket of a join, and checks that each row is where its file's name says. */
public final class BucketFiles {
    /** Opens files, and closes at the end of the task any that are left open. */
    @FunctionalInterface
    public interface Opener {
        BatchCursor open(TableScan scan, List<Chunk> chunks) throws IOException;
    }

    private final BucketTask.Input input;
    private final int bucket;
    private final int buckets;
    private final Opener opener;

    /** The join has {@code buckets} buckets: a multiple or a divisor of this table's. */
    BucketFiles(BucketTask.Input input, int bucket, int buckets, Opener opener) {
        this.input = input;
        this.bucket = bucket;
        this.buckets = buckets;
        this.opener = opener;
    }

    BucketTask.Input input() {
        return input;
    }

    void readInto(BatchSink sink) throws IOException {
        for (List<Chunk> file : input.files()) {
            open(file, Literal.TRUE).drainInto(sink);
        }
    }

    /** The rows of one file that are in the bucket and meet {@code condition}, which is over filter columns. */
    BatchCursor open(List<Chunk> file, Expression condition) throws IOException {
        BatchCursor all = opener.open(input.scan().and(condition), file);
        Evaluator wanted = Evaluator.compile(condition, input.scan().filterColumns());
        return () -> {
            for (Batch batch = all.next(); batch != null; batch = all.next()) {
                Batch own = inBucket(batch.select(wanted.matching(batch)), file.get(0));
                if (own.size() > 0) {
                    return own;
                }
            }
            return null;
        };
    }

    private Batch inBucket(Batch batch, Chunk file) {
        Layout layout = input.layout();
        int[] numbers = layout.bucketsOf(
                layout.columns().stream()
                        .map(position -> input.scan().filterColumn(position).type())
                        .toList(),
                layout.columns().stream()
                        .map(position -> batch.column(input.scan().positions().indexOf(position)))
                        .toList(),
                Math.max(buckets, layout.buckets()));
        // With the join's own count, which is the usual case, this costs no division.
        if (Arrays.stream(numbers).allMatch(number -> number == file.bucket()) && file.bucket() % buckets == bucket) {
            return batch;
        }
        boolean[] own = new boolean[numbers.length];
        for (int row = 0; row < numbers.length; row++) {
            if (numbers[row] % layout.buckets() != file.bucket()) {
                throw BucketJoinAbandoned.falseLayout(
                        input.scan().table(), file.path(), "holds a row of bucket " + numbers[row] % layout.buckets());
            }
            own[row] = numbers[row] % buckets == bucket;
        }
        return batch.select(Rows.where(own, true));
    }
}
