package dev.tenon.operator.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expressions;
import dev.tenon.operator.Cancellation;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a join's result from row numbers. Every strategy ends here, so each join type is implemented once: candidate pairs
 * go through {@link #emitPairs}, and each row whose fate is settled goes through {@link #leftovers}.
 */
public final class JoinOutput {
    /** Where a column comes from. */
    private record Origin(Side side, int position, Type type) {}

    private final JoinSpec join;
    private final int batchRows;
    private final BatchSink sink;
    private final List<Origin> outputColumns;
    private final List<Origin> residualColumns;
    private final @Nullable Evaluator residual;
    private long rowsOut;
    private long bytesOut;

    public JoinOutput(JoinSpec join, int batchRows, BatchSink sink) {
        this.join = join;
        this.batchRows = batchRows;
        this.sink = sink;
        List<Column> read = List.copyOf(Expressions.columns(join.residual()));
        outputColumns = origins(join, join.output());
        residualColumns = origins(join, read);
        residual = join.hasResidual() ? Evaluator.compile(join.residual(), read) : null;
    }

    private static List<Origin> origins(JoinSpec join, List<Column> columns) {
        return columns.stream()
                .map(column -> {
                    Side side = join.left().columns().contains(column) ? Side.LEFT : Side.RIGHT;
                    return new Origin(side, join.input(side).columns().indexOf(column), column.type());
                })
                .toList();
    }

    public JoinSpec join() {
        return join;
    }

    public Size emitted() {
        return new Size(rowsOut, bytesOut);
    }

    int batchRows() {
        return batchRows;
    }

    /** Drops from {@code pairs} those that fail the residual, and emits the others if the join type wants them. */
    void emitPairs(Pairs pairs) throws IOException {
        // A selective residual can run for long without any batch reaching the checks further down.
        Cancellation.check();
        if (residual != null) {
            pairs.keep(residual.matching(gather(residualColumns, pairs)));
        }
        if (join.type().emitsPairs()) {
            emit(gather(outputColumns, pairs));
        }
    }

    private static Batch gather(List<Origin> origins, Pairs pairs) {
        List<Vector> columns = new ArrayList<>(origins.size());
        for (Origin origin : origins) {
            columns.add(pairs.gather(origin.side(), origin.position()));
        }
        return new Batch(pairs.count(), columns);
    }

    /** Emits what the join type wants of rows that have met all their partners: the unmatched, or for SEMI the matched. */
    public MatchListener leftovers(Side side) {
        if (!join.type().needsMatches(side)) {
            return (rows, matched) -> {};
        }
        return (rows, matched) -> {
            int[] wanted = Rows.where(matched, join.type() == JoinType.SEMI);
            for (int first = 0; first < wanted.length; first += batchRows) {
                int count = Math.min(batchRows, wanted.length - first);
                List<Vector> columns = new ArrayList<>(outputColumns.size());
                for (Origin origin : outputColumns) {
                    columns.add(
                            origin.side() == side
                                    ? rows.column(origin.position()).gather(wanted, first, count)
                                    : Vectors.allNull(origin.type(), count));
                }
                emit(new Batch(count, columns));
            }
        };
    }

    private void emit(Batch batch) throws IOException {
        rowsOut += batch.size();
        long bytes = batch.logicalBytes();
        bytesOut += bytes;
        if (bytes > Batch.TARGET_BYTES) {
            batch.forEachPiece(Batch.TARGET_BYTES, sink);
        } else if (batch.size() > 0) {
            sink.accept(batch);
        }
    }
}
