package dev.tenon.operator.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.operator.range.RangeIndex;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Step;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One task's use of a {@link BuildSide}: it pairs batches with the table's rows, and remembers which of those matched. */
public final class Prober {
    private final BuildSide table;
    private final Side buildSide;
    private final JoinOutput output;
    private final KeyFormat probeKeys;
    private final KeyFormat probeRanges;
    private final Step.Probe.Share share;
    private final boolean @Nullable [] buildMatched;

    public Prober(BuildSide table, Side buildSide, JoinOutput output) {
        this(table, buildSide, output, Step.Probe.Share.ALL);
    }

    /** It pairs each row with only a {@code share} of its candidates. */
    public Prober(BuildSide table, Side buildSide, JoinOutput output, Step.Probe.Share share) {
        this.share = share;
        probeRanges = output.join().rangeKey(buildSide.other());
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

    Candidates find(Batch batch) {
        long[] runs = table.find(batch, probeKeys);
        RangeIndex ranges = table.ranges();
        if (ranges == null) {
            return new Candidates(runs, null);
        }
        RangeIndex.Search search = ranges.search(probeRanges.keyColumns(batch), runs);
        return new Candidates(search.runs(), search.ceilings());
    }

    /** For rows whose candidates have been found already. */
    boolean[] probe(Batch batch, Candidates candidates) throws IOException {
        boolean[] matched = new boolean[batch.size()];
        long[] runs = candidates.runs();
        if (output.join().asksOnlyExistence()) {
            markRuns(runs, matched);
        } else if (table.longestRun() <= 1 && batch.size() <= pairsInMemory(batch) && share.of() == 1) {
            Pairs pairs = new Pairs(buildSide, batch, table.rows(), batch.size());
            pairs.setToSingles(runs, table);
            flush(pairs, matched);
        } else {
            Pairs pairs = new Pairs(buildSide, batch, table.rows(), Math.min(output.batchRows(), pairsInMemory(batch)));
            if (!output.join().type().emitsPairs() && buildSide == Side.RIGHT) {
                findOnePartner(candidates, pairs, matched);
            } else if (candidates.ceilings() != null) {
                searchRuns(candidates, pairs, matched);
            } else {
                expandRuns(runs, pairs, matched);
            }
            flush(pairs, matched);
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

    private void expandRuns(long[] runs, Pairs pairs, boolean[] matched) throws IOException {
        for (int row = 0; row < runs.length; row++) {
            int end = Slices.start(runs[row]) + Slices.length(runs[row]);
            for (int position = Slices.start(runs[row]) + firstOwn(row); position < end; position += share.of()) {
                if (!pairs.add(row, table.rowAt(position))) {
                    flush(pairs, matched);
                }
            }
        }
    }

    private void searchRuns(Candidates candidates, Pairs pairs, boolean[] matched) throws IOException {
        for (int row = 0; row < matched.length; row++) {
            int start = Slices.start(candidates.runs()[row]);
            int toSkip = firstOwn(row);
            for (int position = previous(candidates, row, lastOf(candidates.runs()[row]));
                    position >= start;
                    position = previous(candidates, row, position - 1)) {
                if (toSkip-- == 0) {
                    toSkip = share.of() - 1;
                    if (!pairs.add(row, table.rowAt(position))) {
                        flush(pairs, matched);
                    }
                }
            }
        }
    }

    /** Shares take turns at a row's first candidate, so that they are even for short runs too. */
    private int firstOwn(int row) {
        return share.of() == 1 ? 0 : (share.number() + row) % share.of();
    }

    /** The rows that have no partner yet try twice as many candidates in each round, so none tries over twice what it must. */
    private void findOnePartner(Candidates candidates, Pairs pairs, boolean[] matched) throws IOException {
        long[] runs = candidates.runs();
        int[] next = new int[runs.length];
        Arrays.setAll(next, row -> previous(candidates, row, lastOf(runs[row])));
        int[] looking = Rows.range(0, runs.length);
        for (long tries = 1; looking.length > 0; tries *= 2) {
            for (int row : looking) {
                for (long tried = 0; tried < tries && next[row] >= Slices.start(runs[row]); tried++) {
                    if (!pairs.add(row, table.rowAt(next[row]))) {
                        flush(pairs, matched);
                    }
                    next[row] = previous(candidates, row, next[row] - 1);
                }
            }
            flush(pairs, matched);
            looking = Arrays.stream(looking)
                    .filter(row -> !matched[row] && next[row] >= Slices.start(runs[row]))
                    .toArray();
        }
    }

    private static int lastOf(long run) {
        return Slices.start(run) + Slices.length(run) - 1;
    }

    /** A row's last candidate up to a position. It lies before the run if there is none. */
    private int previous(Candidates candidates, int row, int position) {
        long[] ceilings = candidates.ceilings();
        return ceilings == null
                ? position
                : requireNonNull(table.ranges())
                        .previous(position, Slices.start(candidates.runs()[row]), ceilings[row]);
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
