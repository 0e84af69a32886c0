package dev.tenon.planner.tasks;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.WrittenFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Packs the measured partitions of an insert's shuffle into the tasks that write its files. */
public final class WriteTaskPlanner {
    /** How much larger decoded rows usually are than the ORC file that holds them. */
    private static final int COMPRESSION = 4;

    /** A part is worth a file of its own from here on. */
    private static final long LEAST_PART_BYTES = 128 * Units.MB;

    private static final int MANY_PARTITIONS = 16;

    private WriteTaskPlanner() {}

    /** Enough to keep a thousand table partitions apart, or one per bucket. */
    public static int partitions(FileGroups groups) {
        long perBucket = groups.destination().partitionColumns() == 0 ? 1 : 256;
        return (int) Math.min(Parallelism.MOST_PARTITIONS, groups.buckets() * perBucket);
    }

    public static List<List<PartitionShare>> plan(
            FileGroups groups, List<Size> sizes, int shuffleFiles, Settings settings, Resources resources) {
        long total = sizes.stream().mapToLong(Size::bytes).sum();
        double fileBytes = (double) COMPRESSION * settings.get(Settings.FILE_SIZE);
        // Hive expects one file per bucket, so a bucket is not divided merely to keep slots busy.
        double partBytes = groups.buckets() > 1
                ? fileBytes
                : Math.min(fileBytes, (double) Math.max(LEAST_PART_BYTES, total / resources.slots()));
        double fairBytes = Math.max(
                (double) settings.get(Settings.FOLLOW_UP_MIN_SPLIT),
                (double) total / Parallelism.joinTasks(total, 1, settings, resources));
        // Many partitions of one size hold up nobody, even if they are fewer than the slots.
        double outstanding = (double) total
                / Math.max(
                        MANY_PARTITIONS,
                        sizes.stream().filter(size -> size.rows() > 0).count() / 2);
        double hotBytes = Math.max(Parallelism.TOLERATED_SHARES * fairBytes, outstanding);
        List<List<PartitionShare>> tasks = new ArrayList<>();
        List<PartitionShare> whole = new ArrayList<>();
        for (int partition = 0; partition < sizes.size(); partition++) {
            long bytes = sizes.get(partition).bytes();
            // Smaller files are the price of not holding up the statement.
            double forBalance = groups.buckets() == 1 && bytes > hotBytes ? Math.ceil(bytes / fairBytes) : 1;
            int wanted = (int) Math.max(forBalance, (double) Math.round(bytes / partBytes));
            int shares = groups.buckets() == 1 && bytes > 0
                    ? PartitionShare.count(wanted, shuffleFiles)
                    : Math.min(shuffleFiles, wanted);
            if (groups.destination().numbersRows()) {
                // A file's number is part of its rows' ids, and only a table without buckets may choose it.
                shares = groups.destination().layout() == null
                        ? Math.min(shares, PartitionShare.atMost(RowId.MOST_BUCKETS, shuffleFiles))
                        : 1;
            }
            if (shares > 1) {
                // Each in a task of its own, where it cannot run on into the file of the share before it.
                for (int share = 0; share < shares; share++) {
                    tasks.add(List.of(new PartitionShare(partition, share, shares)));
                }
            } else if (sizes.get(partition).rows() > 0) {
                whole.add(new PartitionShare(partition, 0, 1));
            }
        }
        ToLongFunction<PartitionShare> weight =
                part -> sizes.get(part.partition()).bytes();
        tasks.addAll(Packing.pack(
                whole,
                weight::applyAsLong,
                Parallelism.joinTasks(whole.stream().mapToLong(weight).sum(), 1, settings, resources)));
        return tasks;
    }

    /** Runs of small neighbours that are better as one file. Rows that were grouped have one file per group already. */
    public static List<List<WrittenFile>> merges(Destination destination, List<WrittenFile> files, Settings settings) {
        long most = Math.min(
                settings.get(Settings.FILE_SIZE), destination.target().format().largestConcatenation());
        if (destination.groupsRows() || !settings.get(Settings.MERGE_FILES) || most == 0) {
            return List.of();
        }
        List<List<WrittenFile>> runs = new ArrayList<>();
        long room = 0;
        for (WrittenFile file : files) {
            boolean small = file.bytes() < settings.get(Settings.SMALL_FILE_SIZE);
            if (!small || file.bytes() > room) {
                runs.add(new ArrayList<>());
                room = small ? most : 0;
            }
            runs.get(runs.size() - 1).add(file);
            room -= file.bytes();
        }
        return runs.stream().filter(run -> run.size() > 1).toList();
    }
}
