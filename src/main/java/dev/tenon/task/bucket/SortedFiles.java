package dev.tenon.task.bucket;

import dev.tenon.expression.Column;
import dev.tenon.operator.sort.SortedReader;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.table.Chunk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.Rows;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The sorted files of one table in a merge join, read side by side, with their order checked. Rows whose sort column is NULL are
 * set aside for a last window, since writers disagree on which end they belong at.
 */
final class SortedFiles {
    private final BucketTask.Input input;
    private final Ordering ordering;
    private final long line;
    private final long maxBytes;
    private final List<SortedReader> readers = new ArrayList<>();
    private final Excess nullRows = new Excess();
    private final List<Batch> nullWindow = new ArrayList<>();

    /** {@code maxBytes} bounds the rows of any one key. {@code requireRoom} is asked after each file is opened. */
    SortedFiles(BucketFiles files, KeyRanges.Range range, long line, long maxBytes, LongConsumer requireRoom)
            throws IOException {
        input = files.input();
        this.line = line;
        this.maxBytes = maxBytes;
        Layout.SortKey sortKey = input.layout().order().get(0);
        Column column = input.scan().filterColumn(sortKey.position());
        ordering = new Ordering(List.of(new Ordering.Part(
                input.scan().positions().indexOf(sortKey.position()), column.type(), sortKey.ascending())));
        for (List<Chunk> file : input.files()) {
            readers.add(new SortedReader(
                    new CheckedFile(
                            files.open(file, range.condition(column)),
                            file.get(0).path()),
                    ordering));
            requireRoom.accept(0);
        }
    }

    List<SortedReader> readers() {
        return readers;
    }

    /** All rows up to the boundary, with every one that has the boundary's own key. */
    List<Batch> takeThrough(SortedReader.Key boundary) throws IOException {
        List<Batch> window = new ArrayList<>();
        Excess ofBoundaryKey = new Excess();
        for (SortedReader reader : readers) {
            boolean first = true;
            for (Batch taken = reader.takeThrough(boundary); taken != null; taken = reader.takeThrough(boundary)) {
                // The few rows that a scan's filter has left would keep the strings of all the others alive.
                Batch kept = first ? taken : taken.compactIfSparse();
                if (!first) {
                    ofBoundaryKey.add(kept);
                }
                window.add(kept);
                first = false;
            }
        }
        return window;
    }

    /** Complete once all files have ended. */
    List<Batch> nullWindow() {
        return nullWindow;
    }

    /** The most rows that share a sort key within any one batch. */
    int longestRun(List<Batch> window) {
        int longest = 0;
        for (Batch batch : window) {
            SortKeys keys = ordering.keysOf(batch);

            for (int row = 0; row + longest < batch.size(); row++) {
                while (row + longest < batch.size() && keys.compare(row, keys, row + longest) == 0) {
                    longest++;
                }
            }
        }
        return longest;
    }

    /** Rows of one key, which must not grow without bound. */
    private final class Excess {
        private Size size = Size.ZERO;

        void add(Batch batch) {
            size = size.plus(Size.of(batch));
            if (size.rows() > line) {
                throw BucketJoinAbandoned.hotKey(line);
            }
            if (size.bytes() > maxBytes) {
                throw BucketJoinAbandoned.tooLarge(
                        "one key of " + input.scan().table().name());
            }
        }
    }

    private final class CheckedFile implements BatchCursor {
        private final BatchCursor rows;
        private final String path;
        private @Nullable SortKeys previous;

        CheckedFile(BatchCursor rows, String path) {
            this.rows = rows;
            this.path = path;
        }

        @Override
        public @Nullable Batch next() throws IOException {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                Batch keyed = withoutNulls(batch);
                if (keyed.size() > 0) {
                    SortKeys keys = ordering.keysOf(keyed);
                    if (!Sorter.isSorted(keys)
                            || (previous != null && previous.compare(previous.size() - 1, keys, 0) > 0)) {
                        throw BucketJoinAbandoned.falseLayout(input.scan().table(), path, "is not sorted");
                    }
                    previous = keys;
                    return keyed;
                }
            }
            return null;
        }

        private Batch withoutNulls(Batch batch) {
            boolean[] nulls = batch.column(ordering.parts().get(0).position()).nulls();
            if (nulls == null) {
                return batch;
            }
            int[] nullPositions = Rows.where(nulls, true);
            if (input.keepsNulls() && nullPositions.length > 0) {
                Batch aside = batch.select(nullPositions).compact();
                nullRows.add(aside);
                nullWindow.add(aside);
            }
            return batch.select(Rows.where(nulls, false));
        }
    }
}
