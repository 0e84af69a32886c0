package dev.tenon.plan.task;

import dev.tenon.plan.Side;

/**
 * Names a run of one side's rows whose partners are spread over several tasks. Each of them reports which of these rows
 * matched, and a last task emits what the merged reports leave over.
 *
 * @param run tells apart the runs of one join and side
 */
public record RowsKey(int join, Side side, int run) {
    /** A cell of a range join. The runs that a follow-up cuts by itself count up from zero. */
    public static RowsKey cell(int join, Side side, int number) {
        return new RowsKey(join, side, -2 - number);
    }

    /** The whole small side of a broadcast join. */
    public static RowsKey broadcast(int join, Side side) {
        return new RowsKey(join, side, -1);
    }
}
