package dev.tenon.operator.aggregate;

import dev.tenon.common.Units;
import dev.tenon.operator.Cancellation;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.GroupTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Groups in memory, with their accumulators. */
final class Groups {
    /** Keeps every array well below Java's limit, even after it has doubled. */
    private static final long MAX_BYTES = Units.GB;

    private final AggregateSpec spec;
    private final MemoryLedger memory;
    private final int batchRows;
    private GroupTable table;
    private List<Accumulator> accumulators;

    Groups(AggregateSpec spec, MemoryLedger memory, int batchRows) {
        this.spec = spec;
        this.memory = memory;
        this.batchRows = batchRows;
        table = new GroupTable(spec.keyFormat());
        accumulators = newAccumulators();
    }

    private List<Accumulator> newAccumulators() {
        return spec.aggregations().stream().map(Accumulator::of).toList();
    }

    int size() {
        return table.size();
    }

    /** Returns whether there is room for more. A batch's worth of groups always has room, or nothing would advance. */
    boolean add(Batch batch) {
        int[] groups = table.groupsOf(batch);
        long bytes = table.bytes();
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).add(batch.column(spec.keys().size() + index), groups, table.size());
            bytes += accumulators.get(index).bytes();
        }
        // The next batch may double the arrays, and the old ones live until they are copied.
        long reserved = 3 * bytes;
        return (bytes < MAX_BYTES && memory.tryHold(reserved))
                || size() == 1
                || (size() <= batchRows && bytes <= 2 * Batch.TARGET_BYTES);
    }

    /** The batch as {@link #drainInto} would give it if each row were a group of its own. */
    Batch asGroups(Batch batch) {
        List<Vector> columns =
                new ArrayList<>(batch.columns().subList(0, spec.keys().size()));
        accumulators.forEach(accumulator -> columns.add(accumulator.asResults(batch.column(columns.size()))));
        return new Batch(batch.size(), columns);
    }

    /** Emits all groups, and starts again with none. */
    void drainInto(BatchSink sink) throws IOException {
        for (int first = 0; first < size(); first += batchRows) {
            Cancellation.check();
            int from = first;
            int to = Math.min(size(), first + batchRows);
            List<Vector> columns = Stream.concat(
                            table.keys(from, to),
                            accumulators.stream().map(accumulator -> accumulator.results(from, to)))
                    .toList();
            new Batch(to - from, columns).forEachPiece(Batch.TARGET_BYTES, piece -> sink.accept(piece.compact()));
        }
        table = new GroupTable(spec.keyFormat());
        accumulators = newAccumulators();
        memory.hold(0);
    }
}
