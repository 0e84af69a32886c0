package dev.tenon.plan.task;

import dev.tenon.plan.Side;
import dev.tenon.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a task tells the coordinator besides its output, for a later task or for the report. */
public sealed interface Finding {
    /** Of hot keys: for one task, and for one join or window in a report. */
    int MOST_KEYS = 100;

    /** A hot partition of a window, with the text of each key column. */
    record WindowKey(int window, List<@Nullable String> key, long rows) implements Finding {}

    /**
     * A key with many rows in a broadcast table, and how many of the task's rows have it.
     *
     * @param run tells it from the table's other keys, in every worker alike
     */
    record BroadcastKey(int join, long run, List<@Nullable String> key, long buildRows, long probeRows)
            implements Finding {}

    /**
     * Rows that have not met a broadcast table yet, because they have many partners there.
     *
     * @param group rows in the same one have about as many
     * @param work the pairs that they will make, where a wide partner counts as several
     */
    record SetAside(int join, int group, List<BlockRange> ranges, long work) implements Finding {}

    /** Of the columns of a range join's inequalities, in one side's rows of the hot key with this number. */
    record RangeSample(int join, int key, Side side, Batch sample) implements Finding {}

    /** Some of those rows, whose ranges lie alike. */
    record RangeCell(int join, int key, Side side, int cell, List<BlockRange> ranges, long widestRow)
            implements Finding {}
}
