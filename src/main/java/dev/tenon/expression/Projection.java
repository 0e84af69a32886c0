package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Computes a list of expressions for one thread, and passes their values on in batches of bounded size. */
public final class Projection implements BatchSink {
    private final List<Kernel> kernels;
    private final Pieces pieces;
    private final BatchSink next;
    private final boolean widens;

    /** Prepares for batches whose columns are those of {@code layout}, in that order. */
    public Projection(List<Expression> expressions, List<Column> layout, BatchSink next) {
        this.next = next;
        kernels = expressions.stream()
                .map(expression -> Evaluator.kernel(expression, layout))
                .toList();
        pieces = new Pieces(
                (int) Math.max(1, Allowance.BYTES / Long.BYTES / Math.max(1, expressions.size())),
                expressions.stream().allMatch(Expression::isDeterministic));
        Set<Expression> seen = new HashSet<>();
        widens = expressions.stream()
                .filter(expression -> Evaluator.canBeWide(expression.type()))
                .anyMatch(expression -> !(expression instanceof Column && seen.add(expression)));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        int first = 0;
        while (first < batch.size()) {
            Pieces.Made<Batch> made = pieces.next(batch, first, this::compute);
            if (widens) {
                made.result().forEachPiece(Batch.LARGEST_BYTES, next);
            } else {
                next.accept(made.result());
            }
            first += made.rows();
        }
    }

    private Batch compute(Input input) {
        List<Vector> columns = new ArrayList<>(kernels.size());
        for (Kernel kernel : kernels) {
            columns.add(kernel.evaluate(input));
        }
        return new Batch(input.size(), columns);
    }
}
