package dev.tenon.expression;

import dev.tenon.vector.Batch;
import java.util.function.Function;

/**
 * Cuts batches into pieces that stay within an {@link Allowance}. It remembers how many rows fitted, so that wide rows cost few
 * failed tries. The pieces depend on nothing but the batches so far.
 */
final class Pieces {
    /** What was made from so many rows. */
    record Made<T>(int rows, T result) {}

    private final int mostRows;
    private final boolean repeatable;
    private int rows;

    /** What is not {@code repeatable} is never given up half done, so its pieces start small. */
    Pieces(int mostRows, boolean repeatable) {
        this.mostRows = mostRows;
        this.repeatable = repeatable;
        rows = repeatable ? mostRows : 1;
    }

    /** Computes from as many of the rows from {@code first} on as fit: all of them, unless they are wide. */
    <T> Made<T> next(Batch batch, int first, Function<Input, T> computation) {
        while (true) {
            Batch piece = batch.slice(first, Math.min(rows, batch.size() - first));
            Allowance allowance = new Allowance(repeatable && piece.size() > 1);
            try {
                T result = computation.apply(new Input(piece, null, allowance));
                if (piece.size() == rows && allowance.isMostlyLeft()) {
                    rows = (int) Math.min(mostRows, 2L * rows);
                } else if (allowance.isOverdrawn()) {
                    rows = Math.max(1, piece.size() / 2);
                }
                return new Made<>(piece.size(), result);
            } catch (Allowance.Exceeded tooWide) {
                rows = piece.size() / 2;
            }
        }
    }
}
