package dev.tenon.planner.tasks;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Plans the map joins over the spills of hot keys, from exact counts.
 *
 * <p>A key's rows span a rectangle of pairs. It is cut, always across its longer side, until each tile is a modest task. A key
 * that is hot on one side so becomes splits of that side, each with all of the other; one hot on both becomes a grid.
 *
 * <pre>
 *        right                    right
 *       +--+                    +----+----+
 *       +--+                    |    |    |
 *  left +--+               left +----+----+
 *       +--+                    |    |    |
 *       +--+                    +----+----+
 * </pre>
 *
 * Without a residual, every row of a tile that has both sides matches. With one, a tile that holds only part of a row's
 * partners reports matches, and the row is padded later, once.
 */
public final class FollowUpPlanner {
    /** Spares a tile or a task that would be needed only for rounding. */
    private static final double TOLERANCE = 1.02;

    /**
     * The spilled rows of one hot key, or of one cell of a range join and all that it may match.
     *
     * @param shared the runs that one side's rows are made of, if other cells meet them too
     */
    public record KeyRows(List<BlockRange> left, List<BlockRange> right, Pairing pairing, List<Undecided> shared) {
        public KeyRows(List<BlockRange> left, List<BlockRange> right) {
            this(left, right, Pairing.ALL, List.of());
        }

        public List<BlockRange> of(Side side) {
            return side.of(left, right);
        }
    }

    /**
     * What comes of two sides' rows.
     *
     * @param selectivity the share of their pairs that must be looked at
     * @param leftOutlier the bytes of one very wide row that may match every row of the other side, or 0
     */
    public record Pairing(double selectivity, long leftOutlier, long rightOutlier) {
        static final Pairing ALL = new Pairing(1, 0, 0);
    }

    /**
     * The join as a whole, against which the follow-up is balanced.
     *
     * @param tasks the number of join tasks, by which a fair share is reckoned
     */
    public record Totals(Size input, Size coldOutput, int tasks) {}

    /** Rows that wait for the reports of all tiles: those of a run, from {@code first} on. */
    public record Undecided(RowsKey key, long first, List<BlockRange> ranges) {
        public long rows() {
            return BlockRange.sizeOf(ranges).rows();
        }
    }

    /** The tiles of each task, and then the undecided rows of each later task. A task's rows are all of one side. */
    public record FollowUp(List<List<Work.Tile>> tileTasks, List<List<Undecided>> leftoverTasks) {}

    private final JoinSpec join;
    private final List<KeyRows> keys;
    private final long maxTasks;
    /** Rows in plus pairs, for one task. */
    private final double workPerTask;
    /** Tiles repeat their inputs, and a selective residual leaves little else, so input has a limit of its own. */
    private final double inputPerTask;

    private final double bytesPerTask;

    private record Weighed(Work.Tile tile, double weight) {}

    private final List<Weighed> tiles = new ArrayList<>();
    private final List<Undecided> undecided = new ArrayList<>();

    private FollowUpPlanner(
            JoinSpec join,
            List<KeyRows> spilled,
            List<Undecided> shared,
            Totals totals,
            Settings settings,
            Resources resources) {
        this.join = join;
        keys = spilled.stream().flatMap(key -> worthJoining(key).stream()).toList();
        maxTasks = settings.get(Settings.FOLLOW_UP_TASKS);

        List<Shape> shapes = Stream.concat(
                        keys.stream().map(Shape::of), shared.stream().map(Shape::of))
                .toList();
        double work = shapes.stream().mapToDouble(Shape::work).sum();
        double bytes = shapes.stream().mapToDouble(Shape::bytes).sum();
        Size cold = totals.input().plus(totals.coldOutput());
        double fairWork =
                (cold.rows() + shapes.stream().mapToDouble(Shape::pairs).sum()) / totals.tasks();
        double fairBytes =
                (cold.bytes() + shapes.stream().mapToDouble(Shape::outputBytes).sum()) / totals.tasks();

        // Half a fair share, because a residual may leave the real output, and with it the real share, much smaller.
        double forBalance = Math.max(
                resources.slots(), 2 * Math.max(work / fairWork, bytes / Math.max(fairBytes, Long.BYTES * fairWork)));
        double forSize = bytes / settings.get(Settings.BYTES_PER_JOIN_TASK);
        double wanted = (double) Parallelism.wholeWaves((long) Math.ceil(Math.max(forBalance, forSize)), resources);
        double leastWork = settings.get(Settings.FOLLOW_UP_MIN_SPLIT) * work / Math.max(bytes, 1);
        double affordable = Math.floor(Math.min((double) maxTasks, work / Math.max(leastWork, 1)));
        double tasks = Math.max(1, Math.min(wanted, affordable));
        workPerTask = Math.max(1, work / tasks);
        bytesPerTask = Math.max(1, bytes / tasks);
        inputPerTask = Math.max(Math.max(leastWork, 1), 0.75 * totals.input().rows() / totals.tasks());
    }

    /** {@code shared} has every run that the keys' tiles report on together, if the join type needs such reports. */
    public static FollowUp plan(
            JoinSpec join,
            List<KeyRows> keys,
            List<Undecided> shared,
            Totals totals,
            Settings settings,
            Resources resources) {
        return new FollowUpPlanner(join, keys, shared, totals, settings, resources).plan(shared);
    }

    /** The size of a tile, or of all of a key. */
    private record Shape(Size left, Size right, Pairing pairing) {
        static Shape of(KeyRows key) {
            return new Shape(BlockRange.sizeOf(key.left()), BlockRange.sizeOf(key.right()), key.pairing());
        }

        static Shape of(Undecided rows) {
            return new Shape(BlockRange.sizeOf(rows.ranges()), Size.ZERO, Pairing.ALL);
        }

        Shape cut(int leftParts, int rightParts) {
            return new Shape(part(left, leftParts), part(right, rightParts), pairing);
        }

        private static Size part(Size size, int parts) {
            long rows = Units.divideRoundingUp(size.rows(), parts);
            return new Size(rows, (long) (rows * size.bytesPerRow()));
        }

        double input() {
            return (double) (left.rows() + right.rows());
        }

        /** A row with no partner is padded, which costs as much as a pair. */
        double pairs() {
            return left.rows() == 0 || right.rows() == 0 ? input() : pairing.selectivity * left.rows() * right.rows();
        }

        double work() {
            return input() + pairs();
        }

        double outputBytes() {
            return pairs() * (left.bytesPerRow() + right.bytesPerRow())
                    + bytesWithOutlier(Side.LEFT)
                    + bytesWithOutlier(Side.RIGHT);
        }

        double bytesWithOutlier(Side side) {
            return (double) side.of(left, right).rows() * side.of(pairing.rightOutlier, pairing.leftOutlier);
        }

        double bytes() {
            return Math.max(left.bytes() + right.bytes() + outputBytes(), Long.BYTES * work());
        }
    }

    private Optional<KeyRows> worthJoining(KeyRows key) {
        if (key.left().isEmpty() || key.right().isEmpty()) {
            return join.type().keepsUnmatched(key.left().isEmpty() ? Side.RIGHT : Side.LEFT)
                    ? Optional.of(key)
                    : Optional.empty();
        }
        if (!join.asksOnlyExistence()) {
            return Optional.of(key);
        }
        return join.type() == JoinType.SEMI
                ? Optional.of(new KeyRows(key.left(), BlockRange.slice(key.right(), 0, 1)))
                : Optional.empty();
    }

    private FollowUp plan(List<Undecided> shared) {
        keys.forEach(this::cut);
        for (Undecided run : shared) {
            long first = 0;
            for (List<BlockRange> part : BlockRange.cut(
                    run.ranges(), (int) Math.min((double) run.rows(), Math.ceil(weight(Shape.of(run)))))) {
                undecided.add(new Undecided(run.key(), first, part));
                first += BlockRange.sizeOf(part).rows();
            }
        }
        List<List<Undecided>> leftoverTasks = new ArrayList<>();
        for (Side side : Side.values()) {
            List<Undecided> ofSide =
                    undecided.stream().filter(rows -> rows.key().side() == side).toList();
            leftoverTasks.addAll(pack(ofSide, rows -> weight(Shape.of(rows))));
        }
        List<List<Work.Tile>> tileTasks = pack(tiles, Weighed::weight).stream()
                .map(task -> task.stream().map(Weighed::tile).toList())
                .toList();
        return new FollowUp(tileTasks, leftoverTasks);
    }

    private <T> List<List<T>> pack(List<T> items, ToDoubleFunction<T> weight) {
        double tasks = Math.ceil(items.stream().mapToDouble(weight).sum() / TOLERANCE);
        return Packing.pack(items, weight, Math.min(maxTasks, (long) tasks));
    }

    private void cut(KeyRows key) {
        Shape whole = Shape.of(key);
        int leftParts = 1;
        int rightParts = 1;
        while ((long) leftParts * rightParts < maxTasks) {
            Shape tile = whole.cut(leftParts, rightParts);
            if (weight(tile) <= TOLERANCE
                    || Math.max(tile.left().rows(), tile.right().rows()) == 1) {
                break;
            }
            if (length(tile, Side.LEFT) >= length(tile, Side.RIGHT)) {
                leftParts++;
            } else {
                rightParts++;
            }
        }

        List<Work.TileSide> rightRuns = runs(Side.RIGHT, key, rightParts, leftParts);
        for (Work.TileSide left : runs(Side.LEFT, key, leftParts, rightParts)) {
            for (Work.TileSide right : rightRuns) {
                Shape tile =
                        new Shape(BlockRange.sizeOf(left.ranges()), BlockRange.sizeOf(right.ranges()), key.pairing());
                tiles.add(new Weighed(
                        new Work.Tile(left, right, JoinTaskPlanner.buildSide(join, tile.left(), tile.right())),
                        weight(tile)));
            }
        }
    }

    /** Cutting one side repeats the other, so the one to cut is that which takes more of a task. */
    private double length(Shape tile, Side side) {
        Size size = side.of(tile.left(), tile.right());
        return size.rows() <= 1
                ? 0
                : Math.max(size.rows() / workPerTask, (size.bytes() + tile.bytesWithOutlier(side)) / bytesPerTask);
    }

    private List<Work.TileSide> runs(Side side, KeyRows key, int parts, int partnerParts) {
        boolean needsReports = join.hasResidual()
                && join.type().needsMatches(side)
                && !key.of(side).isEmpty();
        if (!key.shared().isEmpty() && key.shared().get(0).key().side() == side) {
            return sharesOfEach(key.shared(), parts, needsReports);
        }
        List<Work.TileSide> runs = new ArrayList<>();
        for (List<BlockRange> run : BlockRange.cut(key.of(side), parts)) {
            List<Work.Report> reports = List.of();
            if (needsReports && partnerParts > 1) {
                Undecided own = new Undecided(new RowsKey(join.id(), side, undecided.size()), 0, run);
                undecided.add(own);
                reports = List.of(new Work.Report(own.key(), 0, own.rows()));
            }
            runs.add(new Work.TileSide(run, reports));
        }
        return runs;
    }

    /** Cells differ in how wide their rows are and in how many of them match, so each part takes some of every cell. */
    private static List<Work.TileSide> sharesOfEach(List<Undecided> cells, int parts, boolean needsReports) {
        List<Work.TileSide> sides = Stream.generate(() -> new Work.TileSide(new ArrayList<>(), new ArrayList<>()))
                .limit(parts)
                .toList();
        int next = 0;
        for (Undecided cell : cells) {
            long first = 0;
            for (List<BlockRange> share : BlockRange.cut(cell.ranges(), (int) Math.min(parts, cell.rows()))) {
                Work.TileSide side = sides.get(next++ % parts);
                long rows = BlockRange.sizeOf(share).rows();
                side.ranges().addAll(share);
                if (needsReports) {
                    side.reports().add(new Work.Report(cell.key(), first, rows));
                }
                first += rows;
            }
        }
        return sides.stream().filter(side -> !side.ranges().isEmpty()).toList();
    }

    /** The part of one task that a tile of this shape takes. */
    private double weight(Shape tile) {
        return Math.max(Math.max(tile.work() / workPerTask, tile.bytes() / bytesPerTask), tile.input() / inputPerTask);
    }
}
