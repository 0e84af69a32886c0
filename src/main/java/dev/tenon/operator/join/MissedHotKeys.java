package dev.tenon.operator.join;

import dev.tenon.plan.Side;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Slices;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.LongStream;

/**
 * Finds, by exact counts, the hot keys that the sketches missed. Above all these are keys of modest counts whose product is
 * huge, which no task that sees only one side can know of.
 */
final class MissedHotKeys {
    /** Shorter runs cannot multiply a key that is under the line into a task's fair share, so need no count of the probe side. */
    private static final int SHORTEST_SUSPECT_RUN = 4;

    /** Many keys with large products balance each other. One is hot when it outweighs this part of its partition. */
    private static final double DOMINANT_SHARE = 1.0 / 8;

    /** A very low line must not make the coordinator track every key. */
    private static final int MAX_PER_PARTITION = 64;

    private record Suspect(long run, double pairs) {
        int buildRows() {
            return Slices.length(run);
        }
    }

    private MissedHotKeys() {}

    static long[] find(JoinTable table, JoinSpec join, Side probeSide, BatchSource probe, long probeRows, long line)
            throws IOException {
        boolean mayExplode = !join.asksOnlyExistence()
                && table.longestRun() >= SHORTEST_SUSPECT_RUN
                && (double) table.longestRun() * probeRows > line;
        if (!mayExplode && table.longestRun() <= line) {
            return new long[0];
        }
        long[] probeCounts = new long[table.rows().size()];
        if (mayExplode) {
            KeyFormat keys = join.keyFormat(probeSide);
            probe.readInto(batch -> {
                for (long run : table.find(batch, keys)) {
                    probeCounts[Slices.start(run)] += run == Slices.EMPTY ? 0 : 1;
                }
            });
        }
        return heaviest(table, probeCounts, line);
    }

    private static long[] heaviest(JoinTable table, long[] probeCounts, long line) {
        Comparator<Suspect> byWeight = Comparator.comparingDouble(suspect -> suspect.pairs() + suspect.buildRows());
        PriorityQueue<Suspect> suspects = new PriorityQueue<>(byWeight);
        double[] remainingPairs = {0};
        table.forEachRun(run -> {
            double pairs = (double) Slices.length(run) * probeCounts[Slices.start(run)];
            remainingPairs[0] += pairs;
            if (pairs > line || Slices.length(run) > line) {
                suspects.add(new Suspect(run, pairs));
                if (suspects.size() > MAX_PER_PARTITION) {
                    suspects.remove();
                }
            }
        });
        LongStream.Builder hot = LongStream.builder();
        for (Suspect suspect : suspects.stream().sorted(byWeight.reversed()).toList()) {
            if (suspect.buildRows() > line || suspect.pairs() > remainingPairs[0] * DOMINANT_SHARE) {
                hot.add(table.hashOf(suspect.run()));
                remainingPairs[0] -= suspect.pairs();
            }
        }
        return hot.build().toArray();
    }
}
