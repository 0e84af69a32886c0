package dev.tenon.operator.join;

import dev.tenon.plan.Side;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;

/** Candidate matches between a batch of probe rows and a batch of build rows, as row numbers. */
final class Pairs {
    private final Side buildSide;
    private final Batch probe;
    private final Batch build;
    private final int[] probeRows;
    private final int[] buildRows;
    private int count;

    /** Whether the pairs name each probe row once and in order, so that its columns pass through uncopied. */
    private boolean wholeProbe;

    Pairs(Side buildSide, Batch probe, Batch build, int capacity) {
        this.buildSide = buildSide;
        this.probe = probe;
        this.build = build;
        probeRows = new int[capacity];
        buildRows = new int[capacity];
    }

    /** Returns whether there is room for more. */
    boolean add(int probeRow, int buildRow) {
        probeRows[count] = probeRow;
        buildRows[count] = buildRow;
        return ++count < probeRows.length;
    }

    /** Takes the pairs of all probe rows, none of whose runs is longer than one. There must be room for all. */
    void setToSingles(long[] runs, BuildSide table) {
        int pairs = 0;
        for (int row = 0; row < runs.length; row++) {
            probeRows[pairs] = row;
            buildRows[pairs] = Slices.start(runs[row]);
            pairs += Slices.length(runs[row]);
        }
        for (int index = 0; index < pairs; index++) {
            buildRows[index] = table.rowAt(buildRows[index]);
        }
        count = pairs;
        wholeProbe = pairs == runs.length;
    }

    int count() {
        return count;
    }

    Vector gather(Side side, int column) {
        if (side == buildSide) {
            return build.column(column).gather(buildRows, 0, count);
        }
        return wholeProbe ? probe.column(column) : probe.column(column).gather(probeRows, 0, count);
    }

    /** Keeps the pairs with these numbers, which ascend. */
    void keep(int[] kept) {
        for (int index = 0; index < kept.length; index++) {
            probeRows[index] = probeRows[kept[index]];
            buildRows[index] = buildRows[kept[index]];
        }
        wholeProbe &= kept.length == count;
        count = kept.length;
    }

    void mark(Side side, boolean[] matched) {
        int[] rows = side == buildSide ? buildRows : probeRows;
        for (int index = 0; index < count; index++) {
            matched[rows[index]] = true;
        }
    }

    void clear() {
        count = 0;
        wholeProbe = false;
    }
}
