package dev.tenon.operator.join;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Rows;
import java.io.IOException;
import java.util.BitSet;

/** Which of a run of rows have matched, for the coordinator to merge with what other tasks saw of the same rows. */
public final class MatchBitmap implements MatchListener {
    private final BitSet bits = new BitSet();
    private int position;

    @Override
    public void accept(Batch rows, boolean[] matched) {
        for (int row : Rows.where(matched, true)) {
            bits.set(position + row);
        }
        position = Math.addExact(position, rows.size());
    }

    /** Prepares to hear of the rows from this one on, perhaps again. What has matched stays matched. */
    public void seek(long row) {
        position = Math.toIntExact(row);
    }

    public long[] toWords() {
        return bits.toLongArray();
    }

    /** Tells a listener what a merged bitmap says of the same rows, read again. */
    public static BatchSink replay(long[] words, MatchListener listener) {
        BitSet merged = BitSet.valueOf(words);
        return new BatchSink() {
            private int first;

            @Override
            public void accept(Batch rows) throws IOException {
                boolean[] matched = new boolean[rows.size()];
                for (int row = 0; row < matched.length; row++) {
                    matched[row] = merged.get(first + row);
                }
                first += rows.size();
                listener.accept(rows, matched);
            }
        };
    }
}
