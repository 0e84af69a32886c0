package dev.tenon.planner.tasks;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spreads the rows that tasks have set aside for a broadcast join over the tasks of its follow-up, by the pairs that they will make. */
public final class SetAsidePlanner {
    /** Rows of which a task could take only so few are shared out by their partners instead. */
    private static final int LEAST_ROWS_PER_TASK = 8;

    /** What one task reads, and which of each row's partners it takes. */
    public record Part(List<BlockRange> rows, Step.Probe.Share share) {}

    private record Group(List<BlockRange> ranges, long rows, double work) {
        static Group of(List<Finding.SetAside> parts) {
            List<BlockRange> ranges =
                    parts.stream().flatMap(part -> part.ranges().stream()).toList();
            return new Group(
                    ranges,
                    BlockRange.sizeOf(ranges).rows(),
                    parts.stream().mapToDouble(Finding.SetAside::work).sum());
        }
    }

    private SetAsidePlanner() {}

    public static List<Part> plan(
            Step.Probe probe, List<Finding.SetAside> found, Size table, Settings settings, Resources resources) {
        Group all = Group.of(found);
        double bytes = all.work
                * (Long.BYTES
                        + table.bytesPerRow()
                        + BlockRange.sizeOf(all.ranges).bytesPerRow());
        // Twice the slots, because a residual makes the output of equal work differ.
        long wanted = Parallelism.wholeWaves(
                (long) Math.max(
                        (probe.join().hasResidual() ? 2.0 : 1.0) * resources.slots(),
                        bytes / settings.get(Settings.BYTES_PER_JOIN_TASK)),
                resources);
        double affordable = Math.min(
                (double) settings.get(Settings.FOLLOW_UP_TASKS), bytes / settings.get(Settings.FOLLOW_UP_MIN_SPLIT));
        double perTask = all.work / Math.max(1, Math.floor(Math.min((double) wanted, affordable)));

        Map<Boolean, List<Group>> byWeight = found.stream()
                .collect(Collectors.groupingBy(Finding.SetAside::group, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Group::of)
                .collect(Collectors.partitioningBy(
                        group -> probe.canSharePartners() && group.work / group.rows * LEAST_ROWS_PER_TASK > perTask));
        List<Part> parts = byRows(requireNonNull(byWeight.get(false)), perTask);
        List<Group> heaviest = requireNonNull(byWeight.get(true));
        List<BlockRange> few =
                heaviest.stream().flatMap(group -> group.ranges.stream()).toList();
        int shares = tasks(heaviest, perTask);
        IntStream.range(0, shares).forEach(share -> parts.add(new Part(few, new Step.Probe.Share(share, shares))));
        return parts;
    }

    private static int tasks(List<Group> groups, double perTask) {
        return groups.isEmpty()
                ? 0
                : (int) Math.max(
                        1, Math.round(groups.stream().mapToDouble(Group::work).sum() / perTask));
    }

    /** Every task takes a like part of every group, and the odd rows go round. */
    private static List<Part> byRows(List<Group> groups, double perTask) {
        int tasks = tasks(groups, perTask);
        List<List<BlockRange>> rows =
                Stream.<List<BlockRange>>generate(ArrayList::new).limit(tasks).toList();
        int next = 0;
        for (Group group : groups) {
            for (List<BlockRange> part : BlockRange.cut(group.ranges, (int) Math.min(tasks, group.rows))) {
                rows.get(next++ % tasks).addAll(part);
            }
        }
        return rows.stream()
                .filter(ranges -> !ranges.isEmpty())
                .map(ranges -> new Part(List.copyOf(ranges), Step.Probe.Share.ALL))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
