package dev.tenon.operator.window;

import dev.tenon.common.TenonException;
import dev.tenon.function.define.WindowRows;
import dev.tenon.operator.aggregate.GroupLimit;
import dev.tenon.plan.logical.Frame;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Computes one call for slice after slice. */
final class CallRunner {
    private final WindowCall call;
    private final Pages pages;
    private final Mark peers;
    private final Bound first;
    private final Bound last;
    private final @Nullable FrameAggregator aggregator;

    private interface Bound {
        long[] of(Slice slice) throws IOException;
    }

    CallRunner(WindowSpec window, WindowCall call, Pages pages) {
        this.call = call;
        this.pages = pages;
        peers = new Mark.RunStart(window.partitionKeys() + call.orderKeys());
        first = bound(window, call.frame().first(), false);
        last = bound(window, call.frame().last(), true);
        aggregator = call.code() instanceof WindowCall.OfAggregate aggregate
                ? new FrameAggregator(
                        new Fold(aggregate, call.arguments()), pages, position -> tooLarge(window, position))
                : null;
    }

    private Bound bound(WindowSpec window, long distance, boolean isEnd) {
        if (distance == Frame.PARTITION_START) {
            return Slice::partitionStarts;
        }
        if (distance == Frame.PARTITION_END) {
            return Slice::partitionEnds;
        }
        if (call.frame().inRows()) {
            return slice -> moved(slice, isEnd ? distance + 1 : distance);
        }
        if (distance == 0) {
            return slice -> isEnd ? slice.ends(peers) : slice.starts(peers);
        }
        return new RangeSearch(window, pages, distance, isEnd)::bounds;
    }

    private static long[] moved(Slice slice, long rows) throws IOException {
        long[] bounds = Rows.plus(slice.positions(), rows);
        if (rows < 0) {
            long[] starts = slice.partitionStarts();
            Arrays.setAll(bounds, row -> Math.max(bounds[row], starts[row]));
        } else if (rows > 1) {
            long[] ends = slice.partitionEnds();
            Arrays.setAll(bounds, row -> Math.min(bounds[row], ends[row]));
        }
        return bounds;
    }

    private TenonException tooLarge(WindowSpec window, long position) throws IOException {
        Page page = pages.at(position);
        Batch key = window.partitionKey().keyColumns(page.rows().slice((int) (position - page.start()), 1));
        return GroupLimit.passedByFrame(call.output(), window.partitionColumns(), key.columns());
    }

    /** Absent if the values are too large to be made for so many rows at once. */
    @Nullable
    Vector compute(Slice slice) throws IOException {
        return aggregator != null
                ? aggregator.over(first.of(slice), last.of(slice))
                : ((WindowCall.OfFunction) call.code()).function().code().compute(new View(slice));
    }

    private final class View implements WindowRows {
        private final Slice slice;

        View(Slice slice) {
            this.slice = slice;
        }

        @Override
        public long[] positions() {
            return slice.positions();
        }

        @Override
        public long[] partitionStarts() throws IOException {
            return slice.partitionStarts();
        }

        @Override
        public long[] partitionEnds() throws IOException {
            return slice.partitionEnds();
        }

        @Override
        public long[] peerStarts() throws IOException {
            return slice.starts(peers);
        }

        @Override
        public long[] peerEnds() throws IOException {
            return slice.ends(peers);
        }

        @Override
        public long[] peerGroupsThrough(long[] positions) throws IOException {
            return pages.marksBefore(peers, Rows.plus(positions, 1));
        }

        @Override
        public long[] frameStarts() throws IOException {
            return first.of(slice);
        }

        @Override
        public long[] frameEnds() throws IOException {
            return last.of(slice);
        }

        @Override
        public Vector argument(int index) {
            return slice.valuesOf(call.arguments().get(index));
        }

        @Override
        public Vector valuesAt(long[] positions) throws IOException {
            return pages.valuesAt(call.arguments().get(0), positions);
        }

        @Override
        public long[] candidatesBefore(long[] positions) throws IOException {
            return ignoresNulls()
                    ? pages.marksBefore(new Mark.Present(call.arguments().get(0)), positions)
                    : positions;
        }

        @Override
        public long[] candidates(long[] numbers) throws IOException {
            return ignoresNulls()
                    ? pages.marked(new Mark.Present(call.arguments().get(0)), numbers)
                    : numbers;
        }

        private boolean ignoresNulls() {
            return ((WindowCall.OfFunction) call.code()).ignoresNulls();
        }
    }
}
