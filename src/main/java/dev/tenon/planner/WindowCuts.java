package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.operator.sort.Ranges;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Which partitions of a window's shuffle are too large for one task, and the ranges that they are cut into. Any cold keys that
 * share such a partition go along, so no row has to be told apart.
 *
 * @param bounds the sort columns of the rows between the ranges
 */
record WindowCuts(List<Integer> partitions, Batch bounds) {
    static Optional<WindowCuts> of(WindowSpec window, Measurement shuffle, Settings settings, Resources resources) {
        Batch sample = shuffle.sample();
        if (sample == null || window.uncuttable().isPresent()) {
            return Optional.empty();
        }
        Size all = shuffle.size();
        int tasks = Parallelism.joinTasks(all.bytes(), 1, settings, resources);
        List<Size> sizes = shuffle.partitions();
        long[] hashes = window.partitionKey().ofKeyColumns().keysOf(sample).hashes();
        IntPredicate isHot = partition -> {
            Size size = sizes.get(partition);
            return (size.rows() > settings.leastHotKeyRows()
                            && size.rows() > Parallelism.TOLERATED_SHARES * all.rows() / tasks)
                    || (size.bytes() > Parallelism.LEAST_TASK_BYTES
                            && size.bytes() > Parallelism.TOLERATED_SHARES * all.bytes() / tasks);
        };
        int[] sampled = IntStream.range(0, hashes.length)
                .filter(row -> isHot.test(Hashing.partition(hashes[row], sizes.size())))
                .toArray();
        if (sampled.length == 0) {
            return Optional.empty();
        }
        // The hot rows are sorted while nothing else runs, so they are spread over all the tasks.
        return Optional.of(new WindowCuts(
                IntStream.range(0, sizes.size()).filter(isHot).boxed().toList(),
                Ranges.bounds(window.ordering(), sample.select(sampled), tasks)));
    }

    int ranges() {
        return bounds.size() + 1;
    }
}
