package dev.tenon.planner.tasks;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.TaskSpec;

/** How many tasks and partitions an amount of work gets, and where the line between hot and cold keys lies. */
public final class Parallelism {
    /** Less than this is not worth starting a task for. */
    public static final long LEAST_TASK_BYTES = 16 * Units.MB;

    /** Join tasks take several partitions each, so that they can be evened out by measured size. */
    private static final int PARTITIONS_PER_TASK = 4;

    /** Empty partitions cost nothing, and an estimate may be far too low. */
    private static final int LEAST_PARTITIONS = 32;

    public static final int MOST_PARTITIONS = 4096;

    /** A partition's hash table should stay near the processor's cache. */
    private static final long PARTITION_TABLE_BYTES = 8 * Units.MB;

    /** With fewer tasks than this, a fair share is so large that the line would let a hot key leak too many rows. */
    private static final int LEAST_TASKS_FOR_LINE = 16;

    /** Dividing a partition has its costs, so one with up to so many of a task's fair shares stays whole. */
    public static final double TOLERATED_SHARES = 1.25;

    /** Turns the least rows of a hot key into its least bytes. */
    private static final int ORDINARY_ROW_BYTES = 64;

    private Parallelism() {}

    /** As many as can run at once and have enough to do. */
    public static long usefulTasks(double bytes, Resources resources) {
        return (long) Math.max(1, Math.min(resources.slots(), bytes / LEAST_TASK_BYTES));
    }

    /** Rounds up to whole waves, so that the last one does not leave slots idle. */
    public static long wholeWaves(long tasks, Resources resources) {
        return tasks <= resources.slots()
                ? tasks
                : Units.divideRoundingUp(tasks, resources.slots()) * resources.slots();
    }

    /** For a join whose input has {@code bytes}, and which multiplies its rows by about {@code growth}. */
    public static int joinTasks(long bytes, double growth, Settings settings, Resources resources) {
        if (settings.get(Settings.JOIN_TASKS) > 0) {
            return settings.getInt(Settings.JOIN_TASKS);
        }
        long bySize = Units.divideRoundingUp(bytes, settings.get(Settings.BYTES_PER_JOIN_TASK));
        long tasks = wholeWaves(Math.max(bySize, usefulTasks(bytes * growth, resources)), resources);
        long most = settings.get(Settings.MAX_JOIN_TASKS);
        // A limit just over the slots would make a second wave of a few tasks.
        return (int) Math.min(tasks, most < resources.slots() ? most : most - most % resources.slots());
    }

    /** For rows that an earlier stage stored. */
    public static int readTasks(Size size, Settings settings, Resources resources) {
        long bySize = Units.divideRoundingUp(size.bytes(), settings.get(Settings.MAX_SPLIT));
        return (int) Math.min(
                size.rows(),
                Math.min(MOST_PARTITIONS, Math.max(bySize, usefulTasks((double) size.bytes(), resources))));
    }

    /** For the rows of a broadcast that its join keeps. Each is read and may be written, hence twice the join's tasks. */
    public static int leftoverTasks(Size size, Settings settings, Resources resources) {
        long affordable = Math.max(1, size.bytes() / settings.get(Settings.FOLLOW_UP_MIN_SPLIT));
        long wanted =
                Math.min(2L * joinTasks(size.bytes(), 1, settings, resources), settings.get(Settings.FOLLOW_UP_TASKS));
        return (int) Math.min(size.rows(), Math.min(affordable, wanted));
    }

    public static int partitions(int tasks, long buildTableBytes) {
        long wanted = Math.max((long) tasks * PARTITIONS_PER_TASK, buildTableBytes / PARTITION_TABLE_BYTES);
        return (int) Math.max(tasks, Math.min(MOST_PARTITIONS, Math.max(LEAST_PARTITIONS, wanted)));
    }

    /** The rows or the bytes on one side that make a key hot: by default, a quarter of a join task's fair share. */
    public static Size line(JoinSpec join, Size input, int tasks, Settings settings) {
        if (join.nestedLoop() || !settings.get(Settings.SKEW_JOIN)) {
            return new Size(TaskSpec.Diversion.NEVER, TaskSpec.Diversion.NEVER);
        }
        double leastBytes = (double) ORDINARY_ROW_BYTES * settings.leastHotKeyRows();
        return new Size(line(input.rows(), tasks, settings), (long)
                Math.max(leastBytes, quarterShare((double) input.bytes(), tasks)));
    }

    public static long line(long rows, int tasks, Settings settings) {
        long given = settings.get(Settings.SKEW_KEY);
        return given != Settings.AUTOMATIC
                ? given
                : Math.max(settings.leastHotKeyRows(), (long) quarterShare((double) rows, tasks));
    }

    public static double quarterShare(double amount, int tasks) {
        return amount / Math.max(tasks, LEAST_TASKS_FOR_LINE) / 4;
    }

    /** Counters enough to see a key at the line clearly: sixteen for each join task. */
    public static int sketchCounters(int partitions) {
        return Math.max(1024, 16 * partitions / PARTITIONS_PER_TASK);
    }
}
