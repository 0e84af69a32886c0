package dev.tenon.operator.window;

import dev.tenon.common.TenonException;
import dev.tenon.function.define.Accumulator;
import dev.tenon.operator.aggregate.GroupLimit;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the frames of slice after slice, at a cost for each row that does not depend on their width.
 *
 * <p>Rows are folded into {@link Cells}. Some cell boundaries then become pivots, so that each frame has one in it, and the cells
 * are scanned from each pivot in both directions. A frame is the merge of two running states. Nothing is ever subtracted, so
 * this serves every aggregate, and floating-point sums do not drift.
 *
 * <pre>
 *   cells    a b c d | e f g h |       frame c..f  =  (c d)  +  (e f)
 *              backward  forward
 * </pre>
 */
final class FrameAggregator {
    /** What the states of one slice may take together, unless it has a single frame. */
    private static final long SLICE_BYTES = 4 * Batch.TARGET_BYTES;

    /** Makes the error for a frame that collects too much. */
    interface Overflow {
        TenonException at(long position) throws IOException;
    }

    /** The last frame so far, with which a running frame goes on. */
    private record Last(long start, long end, Vector state, Vector result) {}

    private final Fold fold;
    private final Pages pages;
    private final Overflow overflow;
    private final Scans scans;
    private @Nullable Last last;

    FrameAggregator(Fold fold, Pages pages, Overflow overflow) {
        this.fold = fold;
        this.pages = pages;
        this.overflow = overflow;
        scans = new Scans(fold);
    }

    /** Absent if the states are too large for so many frames at once. */
    @Nullable
    Vector over(long[] starts, long[] ends) throws IOException {
        Cells cells = new Cells(starts, ends);
        if (cells.frames == 0) {
            return Vectors.allNull(fold.code().call().resultType(), starts.length);
        }
        if (cells.count == 1 && last != null && last.start == cells.starts[0] && last.end == cells.ends[0]) {
            return last.result.gather(cells.frameOfRow, 0, starts.length);
        }
        Accumulator frames = foldCells(cells);
        if (frames != null && !cells.areTheFrames()) {
            frames = fits(frames, cells) ? joinCells(frames.states(0, cells.count), cells) : null;
        }
        if (frames == null) {
            return null;
        }
        for (int frame = 0; frame < cells.frames; frame++) {
            requireWithinLimit(frames, frame, cells.starts[cells.firstCell[frame]]);
        }
        Vector results = fold.results(frames, cells.frames + 1);
        int lastFrame = cells.frames - 1;
        last = new Last(
                cells.starts[cells.firstCell[lastFrame]],
                cells.ends[cells.count - 1],
                frames.states(lastFrame, lastFrame + 1).compact(),
                results.gather(Rows.range(lastFrame, 2), 0, 2).compact());
        return results.gather(cells.frameOfRow, 0, starts.length);
    }

    /** A group for each cell, and an empty one after them. Whole pages and pieces within a cell come from their summaries. */
    private @Nullable Accumulator foldCells(Cells cells) throws IOException {
        Accumulator groups = fold.newAccumulator();
        long position = cells.starts[0];
        Vector carried = fold.noStates(1);
        if (last != null && last.start == position && last.end <= cells.ends[0]) {
            carried = last.state;
            position = last.end;
        }
        groups.merge(carried, new int[1], cells.count + 1);
        for (int cell = 0; cell < cells.count; ) {
            if (position >= cells.ends[cell]) {
                requireWithinLimit(groups, cell, cells.starts[cell]);
                cell++;
                continue;
            }
            position = foldFrom(Math.max(position, cells.starts[cell]), cell, cells, groups);
            requireWithinLimit(groups, cell, cells.starts[cell]);
            if (cells.frames > 1 && groups.bytes() > GroupLimit.BYTES + SLICE_BYTES) {
                return null;
            }
        }
        return groups;
    }

    /** Folds some rows from a position in a cell on, and returns how far it came. */
    private long foldFrom(long position, int cell, Cells cells, Accumulator groups) throws IOException {
        Directory directory = pages.directory();
        int entry = directory.entryAt(position);
        if (directory.start(entry) == position) {
            Vector states = directory.statesFrom(entry, cells.ends[cell], fold);
            if (states.size() > 0) {
                int[] same = new int[states.size()];
                Arrays.fill(same, cell);
                groups.merge(states, same, cells.count + 1);
                return directory.start(entry + states.size());
            }
        }
        return pages.open(entry) ? position : foldPage(pages.at(position), position, cell, cells, groups);
    }

    private long foldPage(Page page, long position, int firstCell, Cells cells, Accumulator groups) {
        int most = (int) (Math.min(page.end(), cells.ends[cells.count - 1]) - position);
        int[] rows = new int[most];
        int[] owners = new int[most];
        int count = 0;
        for (int cell = firstCell; cell < cells.count && cells.starts[cell] < page.end(); cell++) {
            int end = (int) (Math.min(cells.ends[cell], page.end()) - page.start());
            for (int row = (int) (Math.max(cells.starts[cell], position) - page.start()); row < end; row++) {
                rows[count] = row;
                owners[count++] = cell;
            }
        }
        Batch operands = new Batch(page.rows().size(), fold.operandsIn(page)).select(Arrays.copyOf(rows, count));
        groups.add(operands.columns(), Arrays.copyOf(owners, count), cells.count + 1);
        return page.end();
    }

    /** No running state is larger than the largest frame, nor that than its cells together. */
    private static boolean fits(Accumulator ofCells, Cells cells) {
        if (!(ofCells instanceof Accumulator.Sized sized) || cells.frames == 1) {
            return true;
        }
        long[] before = new long[cells.count + 1];
        long ceiling = sized.ceilingBytes();
        for (int cell = 0; cell < cells.count; cell++) {
            long bytes = sized.bytesOf(cell);
            before[cell + 1] = before[cell] + bytes;
            ceiling = Math.max(ceiling, bytes);
        }
        long largest = 0;
        for (int frame = 0; frame < cells.frames; frame++) {
            largest = Math.max(largest, before[cells.pastCell[frame]] - before[cells.firstCell[frame]]);
        }
        return Math.min(largest, ceiling) * cells.count <= SLICE_BYTES;
    }

    private Accumulator joinCells(Vector states, Cells cells) {
        boolean[] isPivot = new boolean[cells.count + 1];
        int[] pivots = new int[cells.frames];
        boolean looksBack = false;
        int pivot = -1;
        for (int frame = 0; frame < cells.frames; frame++) {
            if (cells.firstCell[frame] > pivot) {
                pivot = Math.max(cells.firstCell[frame], frame == 0 ? 0 : cells.pastCell[frame - 1]);
                isPivot[pivot] = true;
            }
            pivots[frame] = pivot;
            looksBack |= cells.firstCell[frame] < pivot;
        }
        Vector before = looksBack
                ? Scans.pick(
                        scans.backward(states, isPivot),
                        cells.frames,
                        frame -> cells.firstCell[frame] < pivots[frame] ? cells.firstCell[frame] : -1)
                : fold.noStates(cells.frames);
        Vector after = Scans.pick(
                scans.forward(states, isPivot),
                cells.frames,
                frame -> cells.pastCell[frame] > pivots[frame] ? cells.pastCell[frame] - 1 : -1);
        return scans.merge(before, after);
    }

    private void requireWithinLimit(Accumulator groups, int group, long position) throws IOException {
        if (groups instanceof Accumulator.Growing growing && growing.bytesOf(group) > GroupLimit.BYTES) {
            throw overflow.at(position);
        }
    }
}
