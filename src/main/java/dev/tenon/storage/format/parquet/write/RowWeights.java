package dev.tenon.storage.format.parquet.write;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;

/** About what each row takes in the buffers of a page. It depends on the row's values alone. */
final class RowWeights {
    /** A value and its levels. */
    private static final int ENTRY_BYTES = 16;

    private RowWeights() {}

    static long[] of(Batch batch) {
        long[] weights = new long[batch.size()];
        long fixed = 0;
        for (Vector column : batch.columns()) {
            if (column instanceof LongVector || column instanceof PairVector) {
                fixed += ENTRY_BYTES;
            } else if (column instanceof BytesVector strings) {
                fixed += ENTRY_BYTES;
                for (int row = 0; row < weights.length; row++) {
                    weights[row] += strings.isNull(row) ? 0 : strings.length(row);
                }
            } else {
                for (int row = 0; row < weights.length; row++) {
                    weights[row] += of(column, row);
                }
            }
        }
        for (int row = 0; row < weights.length; row++) {
            weights[row] += fixed;
        }
        return weights;
    }

    private static long of(Vector values, int row) {
        if (values.isNull(row)) {
            return ofNothing(values);
        }
        long weight = 0;
        if (values instanceof ListVector lists) {
            for (int index = 0; index < lists.length(row); index++) {
                weight += of(lists.elements(), lists.start(row) + index);
            }
            return weight == 0 ? ofNothing(values) : weight;
        }
        if (values instanceof StructVector struct) {
            for (Vector member : struct.members()) {
                weight += of(member, row);
            }
            return weight;
        }
        return ENTRY_BYTES + (values instanceof BytesVector strings ? (long) strings.length(row) : 0);
    }

    /** Even a NULL has an entry in each leaf. */
    private static long ofNothing(Vector values) {
        if (values instanceof StructVector struct) {
            return struct.members().stream().mapToLong(RowWeights::ofNothing).sum();
        }
        return values instanceof ListVector lists ? ofNothing(lists.elements()) : ENTRY_BYTES;
    }
}
