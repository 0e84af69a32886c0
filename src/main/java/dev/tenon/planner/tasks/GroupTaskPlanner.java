package dev.tenon.planner.tasks;

import dev.tenon.common.Settings;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.AggregateSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Packs the measured partitions of the shuffle of an aggregation or a window into tasks. */
public final class GroupTaskPlanner {
    private GroupTaskPlanner() {}

    public static List<List<Integer>> plan(
            AggregateSpec aggregate, List<Size> sizes, Settings settings, Resources resources) {
        List<Integer> partitions = IntStream.range(0, sizes.size())
                .filter(partition -> sizes.get(partition).rows() > 0
                        || aggregate.grandTotalIn(partition, sizes.size()).isPresent())
                .boxed()
                .toList();
        return pack(partitions, sizes, settings, resources);
    }

    /** All partitions with rows, but for the {@code hot} ones. */
    public static List<List<Integer>> cold(
            List<Integer> hot, List<Size> sizes, Settings settings, Resources resources) {
        Set<Integer> leftOut = Set.copyOf(hot);
        return pack(
                IntStream.range(0, sizes.size())
                        .boxed()
                        .filter(partition -> sizes.get(partition).rows() > 0 && !leftOut.contains(partition))
                        .toList(),
                sizes,
                settings,
                resources);
    }

    private static List<List<Integer>> pack(
            List<Integer> partitions, List<Size> sizes, Settings settings, Resources resources) {
        long bytes = sizes.stream().mapToLong(Size::bytes).sum();
        return Packing.packBySize(partitions, sizes::get, Parallelism.joinTasks(bytes, 1, settings, resources));
    }
}
