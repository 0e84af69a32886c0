package dev.tenon.operator.sort;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of several sorted inputs that advance together. The {@link #boundary} of them all is the least of the last keys that they
 * have in hand: up to that key, nothing that they have yet to read can come earlier.
 *
 * <pre>
 *   in hand   1 3 4 | 9        The boundary is 5. The second reader is then empty,
 *             2 2 5 |          so each step reads on in at least one of them.
 * </pre>
 */
public final class SortedReader {
    /** One row's key. */
    public record Key(SortKeys keys, int row) {}

    private record Held(Batch batch, SortKeys keys) {}

    private final BatchCursor cursor;
    private final Ordering ordering;
    private @Nullable Held held;
    private int position;

    public SortedReader(BatchCursor cursor, Ordering ordering) throws IOException {
        this.cursor = cursor;
        this.ordering = ordering;
        readOn();
    }

    private void readOn() throws IOException {
        Batch batch = cursor.next();
        held = batch == null ? null : new Held(batch, ordering.keysOf(batch));
        position = 0;
    }

    /** Empty once all have ended. */
    public static Optional<Key> boundary(List<SortedReader> readers) {
        return readers.stream()
                .flatMap(reader -> Stream.ofNullable(reader.held))
                .map(held -> new Key(held.keys(), held.batch().size() - 1))
                .min((one, other) -> one.keys().compare(one.row(), other.keys(), other.row()));
    }

    /** Takes the rows in hand that are not past the boundary, if there are any. More with that very key may follow. */
    public @Nullable Batch takeThrough(Key boundary) throws IOException {
        if (held == null) {
            return null;
        }
        int end = position;
        for (int past = held.batch().size(); end < past; ) {
            int middle = (end + past) >>> 1;
            if (held.keys().compare(middle, boundary.keys(), boundary.row()) <= 0) {
                end = middle + 1;
            } else {
                past = middle;
            }
        }
        if (end == position) {
            return null;
        }
        Batch taken = held.batch().slice(position, end - position);
        position = end;
        if (end == held.batch().size()) {
            readOn();
        }
        return taken;
    }
}
