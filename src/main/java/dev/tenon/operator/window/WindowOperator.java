package dev.tenon.operator.window;

import dev.tenon.expression.Expressions;
import dev.tenon.operator.Cancellation;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.WindowPiece;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Computes a window's calls for the rows of one task, and notes the keys that have very many. */
public final class WindowOperator {
    private final WindowSpec window;
    private final Summaries summaries;
    private final long line;
    private final MemoryLedger memory;
    private final BatchSink next;
    private final List<Finding.WindowKey> hotKeys = new ArrayList<>();

    /** A partition of more rows than {@code line} is hot. */
    public WindowOperator(WindowSpec window, long line, MemoryLedger memory, BatchSink next) {
        this.window = window;
        this.line = line;
        this.memory = memory;
        this.next = next;
        summaries = new Summaries(window);
    }

    /** For whole partitions, in any order. If they do not fit in memory, their pages go to local disk. */
    public void sortAndCompute(BatchSource rows, LocalDisk disk, int batchRows) throws IOException {
        MemoryLedger forSort = memory.part(memory.limit());
        ExternalSort sort = new ExternalSort(window.ordering(), forSort, disk, batchRows);
        rows.readInto(sort);
        BlockFile file = sort.hasSpilled() ? disk.createPlain() : null;
        long held = file == null ? forSort.peak() : 0;
        PageWriter writer = new PageWriter(window, summaries, file, Page.NO_ROW_BEFORE);
        sort.finish(writer);
        forSort.hold(held);
        if (file != null) {
            file.close();
        }
        if (!writer.places().isEmpty()) {
            Directory directory = new Directory(summaries, writer.summaries(), writer.places());
            compute(directory, disk::open, 0, directory.rows());
        }
        forSort.close();
        if (file != null) {
            disk.delete(file);
        }
    }

    /** For one of the pieces that a window's hot partitions were cut into. */
    public void computePiece(List<WindowPiece> pieces, int own, Function<List<BlockRange>, BatchCursor> files)
            throws IOException {
        Directory directory = Directory.ofPieces(window, summaries, pieces);
        compute(directory, files, directory.start(own), directory.start(own + 1));
    }

    private void compute(Directory directory, Function<List<BlockRange>, BatchCursor> files, long from, long to)
            throws IOException {
        try (MemoryLedger forPages = memory.part(memory.available())) {
            Pages pages = new Pages(window, directory, files, forPages);
            List<CallRunner> calls = window.calls().stream()
                    .map(call -> new CallRunner(window, call, pages))
                    .toList();
            long sliceRows = Integer.MAX_VALUE;
            for (long position = from; position < to; ) {
                Cancellation.check();
                Page page = pages.at(position);
                int size = (int) Math.min(sliceRows, page.end() - position);
                Slice slice = new Slice(window, pages, page, position, size);
                Batch output = outputOf(slice, calls);
                if (output == null) {
                    sliceRows = size / 2;
                    continue;
                }
                noteHotKeys(slice);
                output.forEachPiece(Batch.LARGEST_BYTES, next);
                position += size;
                sliceRows = Math.min(Integer.MAX_VALUE, sliceRows + sliceRows / 4 + 1);
            }
        }
    }

    private static @Nullable Batch outputOf(Slice slice, List<CallRunner> calls) throws IOException {
        List<Vector> columns = new ArrayList<>(slice.rows().columns());
        for (CallRunner call : calls) {
            Vector values = call.compute(slice);
            if (values == null) {
                return null;
            }
            columns.add(values);
        }
        return new Batch(slice.rows().size(), columns);
    }

    /** The task that has a partition's first row reports it. */
    private void noteHotKeys(Slice slice) throws IOException {
        if (window.partitionKeys() == 0) {
            return;
        }
        long[] ends = slice.partitionEnds();
        long[] starts = slice.partitionStarts();
        for (int row = 0; row < starts.length && hotKeys.size() < Finding.MOST_KEYS; row++) {
            if (ends[row] - starts[row] > line && starts[row] == slice.start() + row) {
                Batch key = window.partitionKey().keyColumns(slice.rows().slice(row, 1));
                hotKeys.add(new Finding.WindowKey(
                        window.number(),
                        ValueText.ofRow(Expressions.types(window.partitionColumns()), key.columns()),
                        ends[row] - starts[row]));
            }
        }
    }

    public List<Finding.WindowKey> hotKeys() {
        return List.copyOf(hotKeys);
    }
}
