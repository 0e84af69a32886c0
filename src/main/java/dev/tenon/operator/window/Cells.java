package dev.tenon.operator.window;

/**
 * The frames of some rows, cut at each other's bounds. A cell is a run of rows that no frame starts or ends within, so each row
 * is folded once, into its cell, and a frame is a run of cells. Rows in no frame are in no cell.
 *
 * <pre>
 *   frames   [0 ........ 6)
 *               [2 ......... 7)     [9 .. 12)
 *   cells    [0,2) [2,6) [6,7)      [9,12)
 * </pre>
 */
final class Cells {
    /** For each row. Neighbours with the same frame share one, and an empty frame has the number after the last. */
    final int[] frameOfRow;

    final int frames;
    /** For each frame, its first cell and the one after its last. */
    final int[] firstCell;

    final int[] pastCell;

    final int count;
    /** For each cell, positions. */
    final long[] starts;

    final long[] ends;

    /** Neither bound may be less for a later row. */
    Cells(long[] startOfRow, long[] endOfRow) {
        frameOfRow = new int[startOfRow.length];
        long[] from = new long[startOfRow.length];
        long[] to = new long[startOfRow.length];
        frames = distinctFrames(startOfRow, endOfRow, from, to);
        firstCell = new int[frames];
        pastCell = new int[frames];
        starts = new long[2 * frames];
        ends = new long[2 * frames];
        count = cut(from, to);
    }

    private int distinctFrames(long[] startOfRow, long[] endOfRow, long[] from, long[] to) {
        int found = 0;
        for (int row = 0; row < frameOfRow.length; row++) {
            if (startOfRow[row] >= endOfRow[row]) {
                frameOfRow[row] = -1;
                continue;
            }
            if (found == 0 || from[found - 1] != startOfRow[row] || to[found - 1] != endOfRow[row]) {
                from[found] = startOfRow[row];
                to[found++] = endOfRow[row];
            }
            frameOfRow[row] = found - 1;
        }
        for (int row = 0; row < frameOfRow.length; row++) {
            frameOfRow[row] = frameOfRow[row] < 0 ? found : frameOfRow[row];
        }
        return found;
    }

    /** Sweeps over both kinds of bound in order. */
    private int cut(long[] from, long[] to) {
        int cells = 0;
        int opened = 0;
        long position = 0;
        for (int closed = 0; closed < frames; ) {
            boolean opens = opened < frames && from[opened] < to[closed];
            long next = opens ? from[opened] : to[closed];
            if (opened > closed && next > position) {
                starts[cells] = position;
                ends[cells++] = next;
            }
            position = next;
            if (opens) {
                firstCell[opened++] = cells;
            } else {
                pastCell[closed++] = cells;
            }
        }
        return cells;
    }

    /** As for whole partitions. */
    boolean areTheFrames() {
        for (int frame = 0; frame < frames; frame++) {
            if (firstCell[frame] != frame || pastCell[frame] != frame + 1) {
                return false;
            }
        }
        return true;
    }
}
