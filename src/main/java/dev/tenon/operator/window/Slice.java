package dev.tenon.operator.window;

import dev.tenon.expression.Expression;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The rows of a page that are computed together, and the runs that they lie in. All calls share what it works out. */
final class Slice {
    private final Pages pages;
    private final Page page;
    private final int first;
    private final Batch rows;
    private final long[] positions;
    private final Mark partition;
    private final Map<Mark, long[]> runsThrough = new HashMap<>();
    private final Map<Mark, long[]> starts = new HashMap<>();
    private final Map<Mark, long[]> ends = new HashMap<>();

    Slice(WindowSpec window, Pages pages, Page page, long start, int size) {
        this.pages = pages;
        this.page = page;
        first = (int) (start - page.start());
        rows = page.rows().slice(first, size);
        positions = new long[size];
        for (int row = 0; row < size; row++) {
            positions[row] = start + row;
        }
        partition = new Mark.RunStart(window.partitionKeys());
    }

    Batch rows() {
        return rows;
    }

    long start() {
        return positions[0];
    }

    long[] positions() {
        return positions;
    }

    Vector valuesOf(Expression argument) {
        Vector all = page.valuesOf(argument);
        return all.size() == rows.size() ? all : all.gather(Rows.range(first, rows.size()), 0, rows.size());
    }

    long[] partitionStarts() throws IOException {
        return starts(partition);
    }

    long[] partitionEnds() throws IOException {
        return ends(partition);
    }

    long[] starts(Mark run) throws IOException {
        return edges(starts, run, -1);
    }

    long[] ends(Mark run) throws IOException {
        return edges(ends, run, 0);
    }

    private long[] edges(Map<Mark, long[]> known, Mark run, int shift) throws IOException {
        long[] edges = known.get(run);
        if (edges == null) {
            long[] through = runsThrough.get(run);
            if (through == null) {
                through = pages.marksBefore(run, Rows.plus(positions, 1));
                runsThrough.put(run, through);
            }
            edges = pages.marked(run, Rows.plus(through, shift));
            known.put(run, edges);
        }
        return edges;
    }
}
