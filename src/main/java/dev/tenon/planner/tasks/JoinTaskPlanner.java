package dev.tenon.planner.tasks;

import dev.tenon.operator.join.JoinTable;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.vector.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Packs the measured partitions of a shuffle into join tasks. */
public final class JoinTaskPlanner {
    private JoinTaskPlanner() {}

    /** {@code left} and {@code right} hold one size per partition, and {@code hotKeys} is the frozen hot set. */
    public static List<List<Work.Partition>> plan(
            JoinSpec join, List<Size> left, List<Size> right, Set<Long> hotKeys, int tasks) {
        JoinType type = join.type();
        Map<Integer, List<Long>> hotByPartition =
                hotKeys.stream().sorted().collect(Collectors.groupingBy(hash -> Hashing.partition(hash, left.size())));
        List<Work.Partition> partitions = new ArrayList<>();
        for (int number = 0; number < left.size(); number++) {
            long[] hot = hotByPartition.getOrDefault(number, List.of()).stream()
                    .mapToLong(Long::longValue)
                    .toArray();
            Size leftSize = left.get(number);
            Size rightSize = right.get(number);
            // Rows of a hot key may have partners in the spills, even when this partition has none.
            boolean leftMatters =
                    leftSize.rows() > 0 && (rightSize.rows() > 0 || hot.length > 0 || type.keepsUnmatched(Side.LEFT));
            boolean rightMatters = rightSize.rows() > 0 && (hot.length > 0 || type.keepsUnmatched(Side.RIGHT));
            if (leftMatters || rightMatters) {
                Side build = buildSide(join, leftSize, rightSize);
                partitions.add(new Work.Partition(number, build, build.of(rightSize, leftSize), hot));
            }
        }
        return Packing.packBySize(
                partitions, partition -> left.get(partition.number()).plus(right.get(partition.number())), tasks);
    }

    static Side buildSide(JoinSpec join, Size left, Size right) {
        return JoinTable.peakBytes(left) < JoinTable.peakBytes(right) && join.mayBuild(Side.LEFT)
                ? Side.LEFT
                : Side.RIGHT;
    }
}
