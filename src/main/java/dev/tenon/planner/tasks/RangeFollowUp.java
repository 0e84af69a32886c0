package dev.tenon.planner.tasks;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Traits;
import dev.tenon.operator.range.RangeCells;
import dev.tenon.operator.range.RangeIndex;
import dev.tenon.operator.sort.KeySample;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Inequality;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.Work;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the follow-up of a range join up to its tiles. A hot key that is more than one task's work is sampled, and stored again in
 * {@link RangeCells}. Each cell of one side then makes a rectangle with the few cells of the other that it can meet. A join without an
 * equality has one such key.
 */
public final class RangeFollowUp {
    /** So that tiles can be packed evenly. */
    private static final int RANGES_PER_TASK = 2;
    /** Of the pairs of two cells that meet, if one is long. A sample may well miss a few long intervals. */
    private static final double LEAST_SELECTIVITY_OF_LONG_CELLS = 1.0 / 8;

    /** Of the bytes of all the rows beside it. */
    private static final double OUTLYING_SHARE = 1.0 / 16;

    private static final int TELLING_WIDTH = 4;
    private static final int EXACT_COUNTS_IN_SAMPLE = 16;

    /** What the tiles are to be cut from. */
    public record Rectangles(List<FollowUpPlanner.KeyRows> keys, List<FollowUpPlanner.Undecided> shared) {}

    /** One side of a key. */
    private static final class Rows {
        private final KeySample sample = new KeySample();
        private final Map<Integer, List<BlockRange>> cells = new TreeMap<>();
        private final Map<Integer, Long> widestRows = new HashMap<>();

        Batch sample() {
            return requireNonNull(sample.rows());
        }
    }

    private record Large(FollowUpPlanner.KeyRows spilled, Rows left, Rows right) {
        Rows of(Side side) {
            return side.of(left, right);
        }
    }

    private final JoinSpec join;
    private final Settings settings;
    private final Resources resources;
    private final List<FollowUpPlanner.KeyRows> small = new ArrayList<>();
    private final List<Large> large = new ArrayList<>();
    private final Map<Integer, Batch> bounds = new HashMap<>();

    public RangeFollowUp(JoinSpec join, List<FollowUpPlanner.KeyRows> keys, Settings settings, Resources resources) {
        this.join = join;
        this.settings = settings;
        this.resources = resources;
        for (FollowUpPlanner.KeyRows key : keys) {
            Size left = BlockRange.sizeOf(key.left());
            Size right = BlockRange.sizeOf(key.right());
            if ((double) left.rows() * right.bytes() + (double) right.rows() * left.bytes()
                    > settings.get(Settings.FOLLOW_UP_MIN_SPLIT)) {
                large.add(new Large(key, new Rows(), new Rows()));
            } else {
                small.add(key);
            }
        }
    }

    /** The input of each task that samples or groups the large keys. */
    public List<List<Work.KeyPart>> parts() {
        double bytes = large.stream().mapToDouble(RangeFollowUp::bytes).sum();
        int tasks = tasksFor(bytes);
        List<Work.KeyPart> parts = new ArrayList<>();
        for (int key = 0; key < large.size(); key++) {
            for (Side side : Side.values()) {
                List<BlockRange> ranges = large.get(key).spilled().of(side);
                Size size = BlockRange.sizeOf(ranges);
                for (List<BlockRange> part : BlockRange.cut(ranges, (int)
                        Math.min((double) size.rows(), Math.ceil(RANGES_PER_TASK * tasks * (size.bytes() / bytes))))) {
                    parts.add(new Work.KeyPart(key, side, part, (long) (TELLING_WIDTH * size.bytesPerRow())));
                }
            }
        }
        return Packing.packBySize(parts, part -> BlockRange.sizeOf(part.ranges()), tasks);
    }

    private static double bytes(Large key) {
        return (double) BlockRange.sizeOf(key.spilled().left())
                .plus(BlockRange.sizeOf(key.spilled().right()))
                .bytes();
    }

    private int tasksFor(double bytes) {
        long affordable = (long) Math.min(resources.slots(), bytes / settings.get(Settings.FOLLOW_UP_MIN_SPLIT));
        return (int) Math.max(affordable, Parallelism.joinTasks((long) bytes, 1, settings, resources));
    }

    public void add(Finding finding) {
        if (finding instanceof Finding.RangeSample found && found.join() == join.id()) {
            large.get(found.key()).of(found.side()).sample.merge(found.sample());
        } else if (finding instanceof Finding.RangeCell found && found.join() == join.id()) {
            Rows rows = large.get(found.key()).of(found.side());
            rows.cells.computeIfAbsent(found.cell(), cell -> new ArrayList<>()).addAll(found.ranges());
            rows.widestRows.merge(found.cell(), found.widestRow(), Math::max);
        }
    }

    /** Once the samples are in: the bounds of the keys that a task groups. */
    public Map<Integer, Batch> boundsFor(List<Work.KeyPart> parts) {
        Map<Integer, Batch> own = new TreeMap<>();
        for (Work.KeyPart part : parts) {
            own.put(part.key(), bounds.computeIfAbsent(part.key(), number -> {
                Large key = large.get(number);
                // Little input may still make much output, which any slot should be able to help with.
                long ranges = RANGES_PER_TASK * Math.max(resources.slots(), (long) tasksFor(bytes(key)));
                return RangeCells.bounds(join, key.left.sample(), key.right.sample(), (int)
                        Math.min(Parallelism.MOST_PARTITIONS, ranges));
            }));
        }
        return own;
    }

    /** Once the cells are in. */
    public Rectangles rectangles() {
        List<FollowUpPlanner.KeyRows> keys = new ArrayList<>(small);
        List<FollowUpPlanner.Undecided> shared = new ArrayList<>();
        // Each row of this side is in one rectangle. It had best be the points, whose cells are narrow.
        Side own = join.type().emitsPairs() && isPoints(Side.RIGHT) && !isPoints(Side.LEFT) ? Side.RIGHT : Side.LEFT;
        for (int number = 0; number < large.size(); number++) {
            Large key = large.get(number);
            RangeCells cells = new RangeCells(join, requireNonNull(bounds.get(number)));
            Map<Integer, FollowUpPlanner.Undecided> partners = new LinkedHashMap<>();
            key.of(own.other()).cells.forEach((cell, ranges) -> {
                partners.put(
                        cell,
                        new FollowUpPlanner.Undecided(RowsKey.cell(join.id(), own.other(), shared.size()), 0, ranges));
                shared.add(partners.get(cell));
            });
            keepOnlyTheDecisive(partners);
            Map<Integer, Double> partnersPerRow = partnersPerRow(key, own, cells);
            key.of(own)
                    .cells
                    .keySet()
                    .forEach(cell -> keys.add(
                            rectangle(key, own, cell, cells, partners, partnersPerRow.get(RangeCells.ordinary(cell)))));
        }
        return new Rectangles(keys, join.type().needsMatches(own.other()) ? shared : List.of());
    }

    private boolean isPoints(Side side) {
        return join.inequalities().stream()
                        .map(inequality -> inequality.of(side))
                        .distinct()
                        .count()
                == 1;
    }

    /** Whether any row is greater than another is decided by the greatest, and likewise for less. */
    private void keepOnlyTheDecisive(Map<Integer, FollowUpPlanner.Undecided> partners) {
        Inequality only = join.inequalities().get(0);
        boolean isAll = join.inequalities().size() == 1
                && only.open() == null
                && join.residual() instanceof Call call
                && call.traits().role() == Traits.Role.COMPARES;
        if (isAll && !join.type().emitsPairs()) {
            int decisive = RangeCells.ordinary(
                    only.lesser() == Side.LEFT
                            ? Collections.max(partners.keySet())
                            : Collections.min(partners.keySet()));
            partners.keySet().retainAll(Set.of(decisive, RangeCells.wide(decisive)));
        }
    }

    /** For each cell with a sampled row, by joining the samples. */
    private Map<Integer, Double> partnersPerRow(Large key, Side own, RangeCells cells) {
        Batch rows = key.of(own).sample();
        Batch others = key.of(own.other()).sample();
        RangeIndex index = new RangeIndex(
                join.inequalities(),
                own.other(),
                others,
                IntStream.range(0, others.size()).toArray(),
                new long[others.size()]);
        long[] runs = new long[rows.size()];
        Arrays.fill(runs, Slices.of(0, others.size()));
        RangeIndex.Search search = index.search(rows, runs);
        double scale = (double) BlockRange.sizeOf(key.spilled().of(own.other())).rows() / others.size();
        int[] cellOfRow = cells.of(own, rows);
        return IntStream.range(0, runs.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        row -> cellOfRow[row],
                        Collectors.averagingDouble(row -> scale
                                * index.count(search.runs()[row], search.ceilings()[row], EXACT_COUNTS_IN_SAMPLE))));
    }

    private FollowUpPlanner.KeyRows rectangle(
            Large key,
            Side own,
            int cell,
            RangeCells cells,
            Map<Integer, FollowUpPlanner.Undecided> partners,
            @Nullable Double partnersPerRow) {
        List<FollowUpPlanner.Undecided> met = new ArrayList<>();
        double inLongCells = 0;
        long widestPartner = 0;
        for (Map.Entry<Integer, FollowUpPlanner.Undecided> partner : partners.entrySet()) {
            int other = partner.getKey();
            if (cells.meet(own.of(cell, other), own.of(other, cell))) {
                met.add(partner.getValue());
                widestPartner =
                        Math.max(widestPartner, key.of(own.other()).widestRows.getOrDefault(other, 0L));
                inLongCells +=
                        RangeCells.isLong(other) ? (double) partner.getValue().rows() : 0;
            }
        }
        List<BlockRange> others =
                met.stream().flatMap(run -> run.ranges().stream()).toList();
        // A cell that the sample has missed has few rows, and may well match all that it meets.
        double sampled =
                partnersPerRow == null ? (double) BlockRange.sizeOf(others).rows() : partnersPerRow;
        double expected =
                join.type().emitsPairs() ? Math.max(sampled, LEAST_SELECTIVITY_OF_LONG_CELLS * inLongCells) : 0;
        // A row that is kept comes out at least once.
        double selectivity = Math.max(expected, join.type().needsMatches(own) ? 1 : 0)
                / Math.max(1, BlockRange.sizeOf(others).rows());
        List<BlockRange> ranges = requireNonNull(key.of(own).cells.get(cell));
        long ownOutlier = outlier(key.of(own).widestRows.getOrDefault(cell, 0L), ranges);
        long otherOutlier = outlier(widestPartner, others);
        return new FollowUpPlanner.KeyRows(
                own.of(ranges, others),
                own.of(others, ranges),
                new FollowUpPlanner.Pairing(
                        Math.min(1, selectivity), own.of(ownOutlier, otherOutlier), own.of(otherOutlier, ownOutlier)),
                met);
    }

    /** The widest of some rows, if their mean says nothing about it, and otherwise 0. */
    private long outlier(long widestRow, List<BlockRange> rows) {
        return join.type().emitsPairs()
                        && widestRow > OUTLYING_SHARE * BlockRange.sizeOf(rows).bytes()
                ? widestRow
                : 0;
    }
}
