package dev.tenon.operator.join;

import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One task's use of a {@link BuildSide}: it pairs batches with the table's rows, and remembers which of those matched. */
public final class Prober {
    private final BuildSide table;
    private final Side buildSide;
    private final JoinOutput output;
    private final KeyFormat probeKeys;
    private final boolean @Nullable [] buildMatched;

    public Prober(BuildSide table, Side buildSide, JoinOutput output) {
        this.table = table;
        this.buildSide = buildSide;
        this.output = output;
        probeKeys = output.join().keyFormat(buildSide.other());
        buildMatched = output.join().type().needsMatches(buildSide)
                ? new boolean[table.rows().size()]
                : null;
    }

    /** Emits the batch's pairs, and returns which of its rows have any. */
    public boolean[] probe(Batch batch) throws IOException {
        return probe(batch, find(batch));
    }

    long[] find(Batch batch) {
        return table.find(batch, probeKeys);
    }

    /** For rows whose runs have been found already. */
    boolean[] probe(Batch batch, long[] runs) throws IOException {
        boolean[] matched = new boolean[batch.size()];
        if (output.join().asksOnlyExistence()) {
            markRuns(runs, matched);
        } else if (table.longestRun() <= 1 && batch.size() <= pairsInMemory(batch)) {
            Pairs pairs = new Pairs(buildSide, batch, table.rows(), batch.size());
            pairs.setToSingles(runs, table);
            flush(pairs, matched);
        } else {
            expandRuns(batch, runs, matched);
        }
        return matched;
    }

    private void markRuns(long[] runs, boolean[] matched) {
        for (int row = 0; row < runs.length; row++) {
            int start = Slices.start(runs[row]);
            matched[row] = runs[row] != Slices.EMPTY;
            // A run is marked whole or not at all, so each is walked once.
            if (buildMatched != null && matched[row] && !buildMatched[table.rowAt(start)]) {
                for (int index = 0; index < Slices.length(runs[row]); index++) {
                    buildMatched[table.rowAt(start + index)] = true;
                }
            }
        }
    }

    private void expandRuns(Batch batch, long[] runs, boolean[] matched) throws IOException {
        Pairs pairs = new Pairs(buildSide, batch, table.rows(), Math.min(output.batchRows(), pairsInMemory(batch)));
        boolean onePartnerIsEnough = !output.join().type().emitsPairs() && buildSide == Side.RIGHT;
        for (int row = 0; row < runs.length; row++) {
            int end = Slices.start(runs[row]) + Slices.length(runs[row]);
            for (int position = Slices.start(runs[row]); position < end; position++) {
                if (!pairs.add(row, table.rowAt(position))) {
                    flush(pairs, matched);
                    if (onePartnerIsEnough && matched[row]) {
                        break;
                    }
                }
            }
        }
        flush(pairs, matched);
    }

    /** Wide rows make fewer, so that what a residual computes from them stays small. */
    private int pairsInMemory(Batch batch) {
        double bytesPerPair = 1 + Size.of(batch).bytesPerRow() + table.bytesPerRow();
        return (int) Math.max(1, Batch.TARGET_BYTES / bytesPerPair);
    }

    private void flush(Pairs pairs, boolean[] matched) throws IOException {
        if (pairs.count() == 0) {
            return;
        }
        output.emitPairs(pairs);
        pairs.mark(buildSide.other(), matched);
        if (buildMatched != null) {
            pairs.mark(buildSide, buildMatched);
        }
        pairs.clear();
    }

    /** After the last batch: reports on the table's rows, if the join type cares. */
    public void finish(MatchListener listener) throws IOException {
        if (buildMatched != null) {
            listener.accept(table.rows(), buildMatched);
        }
    }
}
