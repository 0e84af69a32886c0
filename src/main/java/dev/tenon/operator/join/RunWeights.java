package dev.tenon.operator.join;

import dev.tenon.plan.task.Finding;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** What it costs to pair one row with each run of a table, counted in ordinary rows. A wide row counts as several. */
final class RunWeights {
    /** What a pair costs however narrow its rows are. */
    private static final int PAIR_BYTES = 32;
    /** Unless some row is this many times as wide as most, a run's length will do. */
    private static final int TELLING_WIDTH = 4;

    private final double unitBytes;
    private final double meanBytes;
    /** By position, and one more. */
    private final long @Nullable [] bytesBefore;

    private final long heaviest;
    private final double mean;
    private final long[] heaviestRuns;

    RunWeights(JoinTable table) {
        meanBytes = table.bytesPerRow();
        unitBytes = PAIR_BYTES + meanBytes;
        bytesBefore = bytesBefore(table, TELLING_WIDTH * unitBytes);
        LongSummaryStatistics weights = new LongSummaryStatistics();
        PriorityQueue<Long> top = new PriorityQueue<>(Comparator.comparingLong(this::of));
        if (bytesBefore == null && table.longestRun() <= 1) {
            weights.accept(1);
        } else {
            table.forEachRun(run -> {
                weights.accept(of(run));
                if (of(run) > 1 && (top.size() < Finding.MOST_KEYS || of(run) > of(top.element()))) {
                    top.add(run);
                    if (top.size() > Finding.MOST_KEYS) {
                        top.remove();
                    }
                }
            });
        }
        heaviest = Math.max(1, weights.getMax());
        mean = weights.getAverage();
        heaviestRuns = top.stream().mapToLong(Long::longValue).sorted().toArray();
    }

    private static long @Nullable [] bytesBefore(JoinTable table, double tellingBytes) {
        if (table.rows().columns().stream().mapToDouble(RunWeights::widestValue).sum() < tellingBytes) {
            return null;
        }
        long[] ofRow = table.rows().rowBytes();
        if (Arrays.stream(ofRow).max().orElse(0) < tellingBytes) {
            return null;
        }
        long[] before = new long[ofRow.length + 1];
        table.forEachRun(run -> {
            for (int position = Slices.start(run); position < Slices.start(run) + Slices.length(run); position++) {
                before[position + 1] = ofRow[table.rowAt(position)];
            }
        });
        for (int position = 0; position < ofRow.length; position++) {
            before[position + 1] += before[position];
        }
        return before;
    }

    /** An upper bound that is quick to find, since all the tasks that share a table wait for it. */
    private static double widestValue(Vector column) {
        if (column instanceof BytesVector strings) {
            int longest = 0;
            for (long slice : strings.slices()) {
                longest = Math.max(longest, Slices.length(slice));
            }
            return (double) Long.BYTES + longest;
        }
        if (column instanceof LongVector) {
            return Long.BYTES;
        }
        return column instanceof PairVector ? 2 * Long.BYTES : Double.POSITIVE_INFINITY;
    }

    double bytesOf(long run) {
        return bytesBefore == null
                ? Slices.length(run) * meanBytes
                : (double) (bytesBefore[Slices.start(run) + Slices.length(run)] - bytesBefore[Slices.start(run)]);
    }

    long of(long run) {
        return bytesBefore == null
                ? Slices.length(run)
                : Math.max(Slices.length(run), (long) (bytesOf(run) / unitBytes));
    }

    long heaviest() {
        return heaviest;
    }

    /** Those that a report may name, in the order of their words. */
    long[] heaviestRuns() {
        return heaviestRuns;
    }

    double mean() {
        return mean;
    }

    /** An upper bound. */
    double mostBytes() {
        return (heaviest + 1) * unitBytes;
    }
}
