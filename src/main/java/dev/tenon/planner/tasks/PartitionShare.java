package dev.tenon.planner.tasks;

import dev.tenon.common.Units;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.Work;
import java.util.List;
import java.util.stream.IntStream;

/** One of so many shares of a partition whose rows need not meet. Shares divide the files, and where those are too few, the rows of each. */
public record PartitionShare(int partition, int share, int of) {
    /** At least as many as are wanted, such that each file has the same number. */
    public static int count(int wanted, int files) {
        return wanted <= files ? wanted : (int) Units.divideRoundingUp(wanted, files) * files;
    }

    /** The greatest {@link #count} within a limit. */
    static int atMost(int limit, int files) {
        return limit <= files || files == 0 ? limit : limit / files * files;
    }

    /** Files are dealt out in turn, because rows that are alike often come from neighbouring tasks. */
    public Work.PartitionFiles among(List<ShuffleFile> files) {
        int groups = Math.max(1, Math.min(of, files.size()));
        List<ShuffleFile> own = IntStream.iterate(
                        share % groups, index -> index < files.size(), index -> index + groups)
                .mapToObj(files::get)
                .toList();
        return new Work.PartitionFiles(partition, own, share / groups, of / groups);
    }
}
