package dev.tenon.plan.task;

import dev.tenon.plan.Counters;
import dev.tenon.plan.Size;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a successful attempt did.
 *
 * @param spilled hot keys that reached this join task through the shuffle
 * @param matches per run of rows, which of them matched here, as {@link BitSet#toLongArray}
 * @param joins rows in and out for each join that it took part in
 * @param digest a checksum of every block that it wrote, by which a rerun is known to be faithful
 */
public record TaskResult(
        Output output,
        List<SpilledKey> spilled,
        Map<RowsKey, long[]> matches,
        List<JoinRows> joins,
        List<Finding> findings,
        Traffic traffic,
        Counters counters,
        long digest,
        long millis) {
    public record JoinRows(int join, Size in, Size out) {}

    /** The rows that its source read and their decoded size, and the rows that reached its sink. */
    public record Traffic(long rowsIn, long bytesIn, long rowsOut) {
        public static final Traffic NONE = new Traffic(0, 0, 0);
    }

    /** What the sink wrote. */
    public sealed interface Output {}

    /**
     * One side of a shuffle.
     *
     * @param rows per partition
     * @param bytes per partition
     * @param frequentKeys a sketch of them; empty if none was kept
     * @param sample of the sort columns, if the rows are for a window and there are any
     */
    public record Shuffled(
            List<ShuffleFile> files,
            long[] rows,
            long[] bytes,
            List<SpilledKey> diverted,
            byte[] frequentKeys,
            KeyProfile keys,
            @Nullable Batch sample)
            implements Output {}

    /** There is a {@code sample} of the keys if the rows are to be sorted, and there are any. */
    public record Collected(
            List<BlockRange> ranges,
            KeyProfile keys,
            @Nullable Batch sample) implements Output {}

    /** No rows make no piece. */
    public record Pieced(@Nullable WindowPiece piece) implements Output {}

    /** Nothing: the task found a reason why its bucket join should be a shuffle join. */
    public record Abandoned(String reason, boolean layoutIsFalse) implements Output {}

    /** No rows make no file. */
    public record Written(List<WrittenFile> files) implements Output {}

    public record Merged(List<WrittenFile> parts, WrittenFile file) implements Output {}
}
