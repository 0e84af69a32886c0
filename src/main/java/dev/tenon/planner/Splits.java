package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.Resources;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.storage.table.Chunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Groups a table's stripes into the inputs of scan tasks. */
final class Splits {
    /** With this much for every slot, a second wave lets later tasks learn of hot keys, and fast workers take more. */
    private static final long SECOND_WAVE_BYTES = 128 * Units.MB;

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

    /** At most {@code count} runs of about equal size. */
    static List<List<Chunk>> group(List<Chunk> chunks, long count) {
        double total =
                (double) Math.max(1, chunks.stream().mapToLong(Chunk::length).sum());
        Map<Long, List<Chunk>> splits = new LinkedHashMap<>();
        double before = 0;
        for (Chunk chunk : chunks) {
            long splitOfMiddle = (long) ((before + chunk.length() / 2.0) / total * count);
            splits.computeIfAbsent(splitOfMiddle, unused -> new ArrayList<>()).add(chunk);
            before += chunk.length();
        }
        return splits.values().stream().map(List::copyOf).toList();
    }
}
