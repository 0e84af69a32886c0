package dev.tenon.plan.stage;

import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import java.util.List;

/** Where a stage's rows come from. */
public sealed interface Source {
    record SingleRow() implements Source {}

    /** One task per split. */
    record Scan(TableScan scan, List<List<Chunk>> splits) implements Source {}

    /** A bucketed table, read together with the partners of the stage's {@link Step.BucketProbe}s. */
    record Buckets(TableScan scan, List<BucketTask> tasks) implements Source {}

    /** What earlier stages collected, one after the other. */
    record Collected(List<StageId> stages, boolean inOneTask) implements Source {}

    /** A shuffle, with one task for each partition, in order. */
    record Partitions(StageId stage) implements Source {}

    /** The groups of a shuffle of combined rows. */
    record Groups(StageId stage, AggregateSpec aggregate) implements Source {}

    /** The join of two shuffles: join tasks first, then the follow-up for hot keys. */
    record ShuffleJoin(JoinSpec join) implements Source {}

    /** The shuffled rows of an insert, sorted for writing. */
    record FileRows(StageId stage, FileGroups groups) implements Source {}
}
