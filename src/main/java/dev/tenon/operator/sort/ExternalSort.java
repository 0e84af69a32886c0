package dev.tenon.operator.sort;

import dev.tenon.operator.Cancellation;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.key.Ordering;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sorts any number of rows within a memory limit: sorted runs go to local disk, and are merged a batch of each at a time. */
public final class ExternalSort implements BatchSink {
    /** The order, its copy, and the packed words of each row. Their own copy takes the room of the rows before they were joined. */
    private static final int SORT_BYTES_PER_ROW = 2 * Integer.BYTES + Long.BYTES;

    private final Ordering ordering;
    private final MemoryLedger memory;
    private final LocalDisk disk;
    private final int batchRows;
    private final List<Batch> batches = new ArrayList<>();
    private final Deque<BlockFile> runs = new ArrayDeque<>();
    private long heldBytes;

    public ExternalSort(Ordering ordering, MemoryLedger memory, LocalDisk disk, int batchRows) {
        this.ordering = ordering;
        this.memory = memory;
        this.disk = disk;
        this.batchRows = batchRows;
    }

    /** The memory that it takes to sort without spilling: the rows exist twice, beside their order. */
    public static long peakBytes(Size size) {
        return 2 * size.bytes() + SORT_BYTES_PER_ROW * size.rows();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Batch owned = batch.compactIfSparse();
        long bytes = peakBytes(new Size(batch.size(), owned.retainedBytes()));
        if (heldBytes + bytes > MemoryLedger.MAX_PIECE_BYTES || !memory.tryHold(heldBytes + bytes)) {
            spill();
            memory.hold(bytes);
        }
        batches.add(owned);
        heldBytes += bytes;
    }

    public boolean hasSpilled() {
        return !runs.isEmpty();
    }

    public void finish(BatchSink sink) throws IOException {
        if (runs.isEmpty()) {
            emitSorted(sink);
        } else {
            spill();
            // A merge holds a block of each run, what it has taken of those, and that again in one piece.
            int fanIn = (int) Math.max(4, Math.min(30, memory.limit() / (3 * Batch.TARGET_BYTES)));
            while (runs.size() > fanIn) {
                writeRun(run -> merge(fanIn, run));
            }
            merge(runs.size(), sink);
        }
        memory.hold(0);
    }

    private void spill() throws IOException {
        if (!batches.isEmpty()) {
            writeRun(this::emitSorted);
        }
    }

    private void writeRun(BatchSource rows) throws IOException {
        GroupedFile file = disk.create();
        rows.readInto(batch -> file.add(batch, new int[batch.size()]));
        runs.add(file.finish());
    }

    private void merge(int count, BatchSink sink) throws IOException {
        List<BlockFile> files = Stream.generate(runs::remove).limit(count).toList();
        List<SortedReader> readers = new ArrayList<>();
        for (BlockFile file : files) {
            readers.add(new SortedReader(disk.open(file.ranges(0)), ordering));
        }
        for (Optional<SortedReader.Key> boundary = SortedReader.boundary(readers);
                boundary.isPresent();
                boundary = SortedReader.boundary(readers)) {
            for (SortedReader reader : readers) {
                Batch taken = reader.takeThrough(boundary.get());
                if (taken != null) {
                    batches.add(taken.compact());
                }
            }
            emitSorted(sink);
        }
        for (BlockFile file : files) {
            disk.delete(file);
        }
    }

    private void emitSorted(BatchSink sink) throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        Cancellation.check();
        Batch all = Batch.concatenate(batches);
        batches.clear();
        heldBytes = 0;
        int[] order = Sorter.order(ordering.keysOf(all));
        for (int first = 0; first < order.length; first += batchRows) {
            all.gather(order, first, Math.min(batchRows, order.length - first)).forEachPiece(Batch.TARGET_BYTES, sink);
        }
    }
}
