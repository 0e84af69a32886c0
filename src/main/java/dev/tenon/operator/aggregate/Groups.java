package dev.tenon.operator.aggregate;

import dev.tenon.common.Units;
import dev.tenon.function.define.Accumulator;
import dev.tenon.operator.Cancellation;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.GroupTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Groups in memory, with their accumulators. */
final class Groups {
    /** Keeps every array well below Java's limit, even after it has doubled. */
    private static final long MAX_BYTES = Units.GB;

    /** The next batch may double the arrays, and the old ones live until they are copied. */
    private static final int HEADROOM = 3;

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
        return spec.aggregations().stream()
                .map(aggregation -> aggregation.call().newAccumulator())
                .toList();
    }

    int size() {
        return table.size();
    }

    /** Takes keys and arguments. Returns whether there is room for more. */
    boolean add(Batch rows) {
        int[] groups = table.groupsOf(rows);
        List<List<Vector>> arguments = argumentsIn(rows);
        for (int index = 0; index < accumulators.size(); index++) {
            if (takesStates(index)) {
                accumulators.get(index).merge(arguments.get(index).get(0), groups, size());
            } else {
                accumulators.get(index).add(arguments.get(index), groups, size());
            }
        }
        return reserve(groups);
    }

    /** Takes keys and states. Returns whether there is room for more. */
    boolean merge(Batch states) {
        int[] groups = table.groupsOf(states);
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).merge(states.column(spec.keys().size() + index), groups, size());
        }
        return reserve(groups);
    }

    /** The rows as {@link #drainStates} would give them if each were a group of its own. */
    Batch asStates(Batch rows) {
        List<Vector> columns =
                new ArrayList<>(rows.columns().subList(0, spec.keys().size()));
        List<List<Vector>> arguments = argumentsIn(rows);
        for (int index = 0; index < accumulators.size(); index++) {
            columns.add(
                    takesStates(index)
                            ? arguments.get(index).get(0)
                            : accumulators.get(index).asStates(arguments.get(index)));
        }
        return new Batch(rows.size(), columns);
    }

    private boolean takesStates(int index) {
        return spec.aggregations().get(index).phase().takesStates();
    }

    private List<List<Vector>> argumentsIn(Batch rows) {
        List<List<Vector>> arguments = new ArrayList<>();
        int first = spec.keys().size();
        for (Aggregation aggregation : spec.aggregations()) {
            arguments.add(rows.columns()
                    .subList(first, first + aggregation.arguments().size()));
            first += aggregation.arguments().size();
        }
        return arguments;
    }

    /** A batch's worth of groups always has room, or nothing would advance. */
    private boolean reserve(int[] changed) {
        requireWithinLimit(changed);
        long bytes = bytes();
        return (bytes < MAX_BYTES && memory.tryHold(HEADROOM * bytes))
                || (size() <= batchRows && bytes <= 2 * Batch.TARGET_BYTES);
    }

    /** Puts the groups on the ledger though they pass its limit. */
    void reserveRegardless() {
        memory.hold(HEADROOM * bytes());
    }

    private long bytes() {
        long bytes = table.bytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.bytes();
        }
        return bytes;
    }

    private void requireWithinLimit(int[] changed) {
        long[] sizes = null;
        for (int index = 0; index < accumulators.size(); index++) {
            if (accumulators.get(index) instanceof Accumulator.Growing growing) {
                sizes = sizes == null ? new long[changed.length] : sizes;
                for (int row = 0; row < changed.length; row++) {
                    sizes[row] += growing.bytesOf(changed[row]);
                    if (sizes[row] > GroupLimit.BYTES) {
                        throw GroupLimit.passedByGroup(
                                spec.aggregations().get(index).output(),
                                spec.keys(),
                                table.keys(changed[row], changed[row] + 1).toList());
                    }
                }
            }
        }
    }

    /** Emits the keys and states of all groups, and starts again with none. */
    void drainStates(BatchSink sink) throws IOException {
        drain(sink, aggregation -> true);
    }

    /** Emits the keys and outputs of all groups, and starts again with none. */
    void drainOutputs(BatchSink sink) throws IOException {
        drain(sink, aggregation -> aggregation.phase().givesState());
    }

    private void drain(BatchSink sink, Predicate<Aggregation> asState) throws IOException {
        for (int first = 0; first < size(); first += batchRows) {
            Cancellation.check();
            int from = first;
            int to = Math.min(size(), first + batchRows);
            List<Vector> columns = Stream.concat(
                            table.keys(from, to),
                            IntStream.range(0, accumulators.size())
                                    .mapToObj(index ->
                                            asState.test(spec.aggregations().get(index))
                                                    ? accumulators.get(index).states(from, to)
                                                    : accumulators.get(index).results(from, to)))
                    .toList();
            new Batch(to - from, columns).forEachPiece(Batch.TARGET_BYTES, piece -> sink.accept(piece.compact()));
        }
        table = new GroupTable(spec.keyFormat());
        accumulators = newAccumulators();
        memory.hold(0);
    }
}
