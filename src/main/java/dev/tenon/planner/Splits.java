package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.Resources;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.storage.table.Chunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Groups a table's stripes into the inputs of scan tasks. */
final class Splits {
    /** With this much for every slot, a second wave lets later tasks learn of hot keys, and fast workers take more. */
    private static final long SECOND_WAVE_BYTES = 128 * Units.MB;

    /** Rows of nearly one width must not spoil whole waves. */
    private static final double TOLERATED_WEIGHT = 1.1;

    private Splits() {}

    static List<List<Chunk>> of(Node.Scan scan, Settings settings, Resources resources) {
        long decodedBytes = scan.estimate().size().bytes();
        long useful = Parallelism.usefulTasks((double) decodedBytes, resources)
                * (decodedBytes / resources.slots() >= SECOND_WAVE_BYTES ? 2 : 1);
        long bySize = Units.divideRoundingUp(scan.files().fileBytes(), settings.get(Settings.MAX_SPLIT));
        long most = scan.files().fileBytes() / Math.max(1, settings.get(Settings.MIN_SPLIT));
        long count = Math.max(1, Math.min(most, Parallelism.wholeWaves(Math.max(useful, bySize), resources)));

        // The sort is stable, so the stripes of a file that lie on one host stay in order.
        List<Chunk> chunks = scan.files().chunks().stream()
                .sorted(Comparator.comparing(
                        chunk -> chunk.hosts().isEmpty() ? "" : chunk.hosts().get(0)))
                .toList();
        return group(chunks, count);
    }

    /**
     * Runs with about one in {@code count} of the bytes or of the rows, whichever comes first. Where rows differ in width, that makes
     * more runs, and twice as many at most.
     */
    static List<List<Chunk>> group(List<Chunk> chunks, long count) {
        double bytes =
                (double) Math.max(1, chunks.stream().mapToLong(Chunk::length).sum());
        double rows =
                (double) Math.max(1, chunks.stream().mapToLong(Chunk::rows).sum());
        ToDoubleFunction<Chunk> weight = chunk -> Math.max(chunk.length() / bytes, chunk.rows() / rows);
        double total = chunks.stream().mapToDouble(weight).sum();
        double runs = total < TOLERATED_WEIGHT ? (double) count : Math.floor(count * total);
        Map<Long, List<Chunk>> splits = new LinkedHashMap<>();
        double before = 0;
        for (Chunk chunk : chunks) {
            long splitOfMiddle = (long) ((before + weight.applyAsDouble(chunk) / 2) / total * runs);
            splits.computeIfAbsent(splitOfMiddle, unused -> new ArrayList<>()).add(chunk);
            before += weight.applyAsDouble(chunk);
        }
        return splits.values().stream().map(List::copyOf).toList();
    }
}
