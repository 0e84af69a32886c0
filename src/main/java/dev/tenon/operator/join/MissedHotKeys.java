package dev.tenon.operator.join;

import dev.tenon.operator.range.RangeIndex;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Slices;
import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.LongStream;

/**
 * Finds, by exact counts, the hot keys that the sketches missed. Above all these are keys whose product is huge, in rows or in
 * bytes, which no task that sees only one side can know of.
 */
final class MissedHotKeys {
    /** Lighter runs cannot multiply a key that is under the line into a task's fair share, so need no count of the probe side. */
    private static final int LIGHTEST_SUSPECT_RUN = 4;

    /** Many keys with large products balance each other. One is hot when it outweighs this part of its partition. */
    private static final double DOMINANT_SHARE = 1.0 / 8;

    /** A very low line must not make the coordinator track every key. */
    private static final int MAX_PER_PARTITION = 64;

    /** {@code output} is in lines, of pairs or of bytes, whichever is more. */
    private record Suspect(long run, double output, boolean isOverLine) {}

    private final JoinTable table;
    private final Size line;
    /** These two are by the start of a run. */
    private final long[] pairs;

    private final double[] bytes;

    private MissedHotKeys(JoinTable table, Size line) {
        this.table = table;
        this.line = line;
        pairs = new long[table.size()];
        bytes = new double[table.size()];
    }

    static long[] find(JoinTable table, JoinSpec join, Side probeSide, BatchSource probe, Size probeSize, Size line)
            throws IOException {
        if (line.rows() == TaskSpec.Diversion.NEVER) {
            return new long[0];
        }
        boolean mayExplode = !join.asksOnlyExistence() && mayExplode(table, probeSize, line);
        if (!mayExplode && table.longestRun() <= line.rows()) {
            return new long[0];
        }
        MissedHotKeys keys = new MissedHotKeys(table, line);
        if (mayExplode) {
            probe.readInto(batch -> keys.count(batch, join, probeSide));
        }
        return keys.heaviest();
    }

    private static boolean mayExplode(JoinTable table, Size probe, Size line) {
        RunWeights weights = table.weights();
        double longest = table.longestRun();
        return weights.heaviest() >= LIGHTEST_SUSPECT_RUN
                && (longest * probe.rows() > line.rows()
                        || longest * probe.bytes() + weights.mostBytes() * probe.rows() > line.bytes());
    }

    private void count(Batch batch, JoinSpec join, Side side) {
        long[] runs = table.find(batch, join.keyFormat(side));
        RangeIndex ranges = table.ranges();
        RangeIndex.Search search =
                ranges == null ? null : ranges.search(join.rangeKey(side).keyColumns(batch), runs);
        RunWeights weights = table.weights();
        long[] ownBytes = batch.rowBytes();
        for (int row = 0; row < runs.length; row++) {
            int length = Slices.length(runs[row]);
            if (length > 0) {
                long partners = ranges == null || search == null
                        ? length
                        : ranges.count(search.runs()[row], search.ceilings()[row], LIGHTEST_SUSPECT_RUN);
                pairs[Slices.start(runs[row])] += partners;
                bytes[Slices.start(runs[row])] += partners * (ownBytes[row] + weights.bytesOf(runs[row]) / length);
            }
        }
    }

    private long[] heaviest() {
        Comparator<Suspect> byWeight = Comparator.comparingDouble(
                suspect -> suspect.output() + (double) Slices.length(suspect.run()) / line.rows());
        PriorityQueue<Suspect> suspects = new PriorityQueue<>(byWeight);
        double[] remaining = {0};
        table.forEachRun(run -> {
            double output =
                    Math.max((double) pairs[Slices.start(run)] / line.rows(), bytes[Slices.start(run)] / line.bytes());
            remaining[0] += output;
            if (output > 1 || Slices.length(run) > line.rows()) {
                suspects.add(new Suspect(run, output, Slices.length(run) > line.rows()));
                if (suspects.size() > MAX_PER_PARTITION) {
                    suspects.remove();
                }
            }
        });

        LongStream.Builder hot = LongStream.builder();
        for (Suspect suspect : suspects.stream().sorted(byWeight.reversed()).toList()) {
            if (suspect.isOverLine() || suspect.output() > remaining[0] * DOMINANT_SHARE) {
                hot.add(table.hashOf(suspect.run()));
                remaining[0] -= suspect.output();
            }
        }
        return hot.build().toArray();
    }
}
