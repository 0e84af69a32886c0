package dev.tenon.operator.sort;

import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes on at least those of its rows that are among the first {@code count} in an order. Once it has seen that many, the last
 * of them turns away nearly all that follow.
 */
public final class FirstRows implements BatchSink {
    private final Ordering ordering;
    private final long count;
    private final long maxBytes;
    private final int batchRows;
    private final BatchSink next;
    private final List<Batch> held = new ArrayList<>();
    private Size heldSize = Size.ZERO;
    private @Nullable SortKeys bar;

    public FirstRows(Ordering ordering, long count, MemoryLedger memory, int batchRows, BatchSink next) {
        this.ordering = ordering;
        this.count = count;
        // Sorting makes a copy.
        maxBytes = memory.limit() / 3;
        this.batchRows = batchRows;
        this.next = next;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch candidates = bar == null ? batch : before(bar, batch);
        if (candidates.size() == 0) {
            return;
        }
        hold(candidates);
        if (heldSize.rows() / 2 >= count || heldSize.bytes() > maxBytes) {
            cut();
            if (heldSize.bytes() > maxBytes / 2) {
                flush();
            }
        }
    }

    private Batch before(SortKeys last, Batch batch) {
        SortKeys keys = ordering.keysOf(batch);
        return batch.select(IntStream.range(0, batch.size())
                .filter(row -> keys.compare(row, last, 0) < 0)
                .toArray());
    }

    private void hold(Batch batch) {
        held.add(batch.compact());
        heldSize = heldSize.plus(Size.of(batch));
    }

    private void cut() {
        if (heldSize.rows() <= count) {
            return;
        }
        Batch all = Batch.concatenate(held);
        int[] order = Sorter.order(ordering.keysOf(all));
        held.clear();
        heldSize = Size.ZERO;
        hold(all.gather(order, 0, (int) count));
        bar = ordering.keysOf(all.gather(order, (int) count - 1, 1).compact());
    }

    public void flush() throws IOException {
        cut();
        for (Batch batch : held) {
            for (int first = 0; first < batch.size(); first += batchRows) {
                batch.slice(first, Math.min(batchRows, batch.size() - first)).forEachPiece(Batch.TARGET_BYTES, next);
            }
        }
        held.clear();
        heldSize = Size.ZERO;
    }
}
