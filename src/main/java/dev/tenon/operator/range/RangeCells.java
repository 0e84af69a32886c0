package dev.tenon.operator.range;

import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Inequality;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sorts the rows of a range join into cells, so that each cell of one side need meet only a few of the other.
 *
 * <p>Each row is an interval, and a point is a short one. Bounds cut the line into ranges, and each bound is a range of its own, which sets frequent values apart. A row's cell says where it starts, and how
 * many ranges it spans, as a power of two. So no row is copied, and a few long intervals do not widen the cells of the short ones.
 *
 * <pre>
 *   ranges    | 0 | 1 | 2 | 3 | 4 | 5 |
 *   level 0    --  -   -- -  -  --        a cell for each range
 *   level 1      ----      -----          a cell for each two
 *   level 3    ---------------------      a cell for each eight
 * </pre>
 */
public final class RangeCells {
    /** Enough for the most ranges. */
    private static final int LEVELS = 16;

    /** Ordinary and wide. Tiles are cut by rows, so the rows of a cell should be alike. */
    private static final int WIDTHS = 2;

    private static final int KINDS = LEVELS * WIDTHS;

    private final List<Inequality> inequalities;
    private final SortedValues bounds;
    private final int lastRange;

    public RangeCells(JoinSpec join, Batch bounds) {
        inequalities = onOneLine(join.inequalities());
        this.bounds = new SortedValues(inequalities.get(0).left().type(), bounds.column(0));
        lastRange = 2 * bounds.size();
    }

    /** Two give each row a start and an end, if they point opposite ways and are of one type. */
    private static List<Inequality> onOneLine(List<Inequality> all) {
        return all.size() == 2
                        && all.get(0).lesser() != all.get(1).lesser()
                        && all.get(0).left().type().equals(all.get(1).left().type())
                ? all
                : all.subList(0, 1);
    }

    /** Bounds that give each range a like part of two samples of {@link JoinSpec#rangeKey}. */
    public static Batch bounds(JoinSpec join, Batch left, Batch right, int ranges) {
        Vector sorted = SortedValues.sort(
                join.inequalities().get(0).left().type(),
                Vectors.concatenate(
                        IntStream.range(0, onOneLine(join.inequalities()).size())
                                .boxed()
                                .flatMap(end -> Stream.of(left.column(end), right.column(end)))
                                .toList()));
        int count = Math.min(ranges - 1, sorted.size());
        int[] picked = IntStream.range(0, count)
                .map(bound -> (int) ((bound + 1L) * sorted.size() / (count + 1)))
                .toArray();
        return new Batch(count, List.of(sorted.gather(picked, 0, count).compact()));
    }

    /** No cell has this number or a higher one. */
    public int count() {
        return (lastRange + 1) * KINDS;
    }

    /** The cell of each row, given the columns of {@link JoinSpec#rangeKey}. */
    public int[] of(Side side, Batch columns) {
        int starting = inequalities.get(0).lesser() == side ? 0 : inequalities.size() - 1;
        int ending = inequalities.size() - 1 - starting;
        int[] starts = rangesOf(starting, side, columns);
        Vector last = columns.column(ending);
        // A point is placed once, unless its NULLs differ between the two.
        boolean isPoint = inequalities
                        .get(starting)
                        .of(side)
                        .equals(inequalities.get(ending).of(side))
                && (starting == ending || last.nulls() == null);
        int[] ends = isPoint ? starts : rangesOf(ending, side, columns);
        int[] cells = new int[starts.length];
        for (int row = 0; row < cells.length; row++) {
            int level = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, ends[row] - starts[row]));
            cells[row] = (starts[row] >> level) * KINDS + level * WIDTHS;
        }
        return cells;
    }

    /** The cell for wide rows that lie like those of an ordinary one. */
    public static int wide(int cell) {
        return cell + 1;
    }

    public static int ordinary(int cell) {
        return cell - cell % WIDTHS;
    }

    private int[] rangesOf(int inequality, Side side, Batch columns) {
        Vector values = columns.column(inequality);
        long[] places = bounds.places(values);
        int ofNull = inequalities.get(inequality).nullIsLeast(side) ? 0 : lastRange;
        int[] ranges = new int[places.length];
        for (int row = 0; row < ranges.length; row++) {
            ranges[row] = values.isNull(row) ? ofNull : (int) places[row];
        }
        return ranges;
    }

    /** Whether a row of the one could match a row of the other. */
    public boolean meet(int leftCell, int rightCell) {
        for (Inequality inequality : inequalities) {
            Side lesser = inequality.lesser();
            if (firstRange(lesser.of(leftCell, rightCell)) > lastRange(lesser.of(rightCell, leftCell))) {
                return false;
            }
        }
        return true;
    }

    /** Whether its rows span whole ranges, so that many of the rows that they meet do match. */
    public static boolean isLong(int cell) {
        return level(cell) >= 3;
    }

    private static int firstRange(int cell) {
        return (cell / KINDS) << level(cell);
    }

    private static int level(int cell) {
        return cell % KINDS / WIDTHS;
    }

    private static int lastRange(int cell) {
        return firstRange(cell) + 2 * ((1 << level(cell)) - 1);
    }
}
