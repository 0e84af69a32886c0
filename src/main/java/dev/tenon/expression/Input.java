package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Some rows of a batch. Narrowing copies nothing: a column is gathered only if a kernel asks for it. */
public record Input(Batch batch, int @Nullable [] rows, Allowance allowance) {
    public int size() {
        return rows == null ? batch.size() : rows.length;
    }

    Vector column(int position) {
        Vector column = batch.column(position);
        return rows == null ? column : column.gather(rows, 0, rows.length);
    }

    /** Keeps the given rows of this input, which are distinct and in order. */
    public Input select(int[] kept) {
        if (kept.length == size()) {
            return this;
        }
        return new Input(batch, rows == null ? kept : pick(rows, kept), allowance);
    }

    public static int[] pick(int[] values, int[] indices) {
        int[] picked = new int[indices.length];
        for (int index = 0; index < picked.length; index++) {
            picked[index] = values[indices[index]];
        }
        return picked;
    }
}
