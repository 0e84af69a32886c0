package dev.tenon.plan.stage;

import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stage's rows come from. */
public sealed interface Source {
    Holding holding();

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R singleRow(SingleRow row);

        R scan(Scan scan);

        R buckets(Buckets buckets);

        R collected(Collected collected);

        R partitions(Partitions partitions);

        R groups(Groups groups);

        R windows(Windows windows);

        R spread(Spread spread);

        R pieces(Pieces pieces);

        R shuffleJoin(ShuffleJoin shuffled);

        R fileRows(FileRows rows);

        R branches(Branches union);
    }

    record SingleRow() implements Source {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.singleRow(this);
        }
    }

    /** One task per split. */
    record Scan(TableScan scan, List<List<Chunk>> splits) implements Source {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    /** A bucketed table, read together with the partners of the stage's {@link Step.BucketProbe}s. */
    record Buckets(TableScan scan, List<BucketTask> tasks) implements Source {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.buckets(this);
        }
    }

    /** What an earlier stage collected. */
    record Collected(StageId stage, boolean inOneTask) implements Source {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.collected(this);
        }
    }

    /** A shuffle, with one task for each partition, in order. */
    record Partitions(StageId stage) implements Source {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.partitions(this);
        }
    }

    /** The groups of a shuffle of combined rows. */
    record Groups(StageId stage, AggregateSpec aggregate) implements Source {

        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.groups(this);
        }
    }

    /**
     * A window over the partitions of its shuffle, but for the {@code hot} ones.
     *
     * @param line a key with more rows is reported as hot
     */
    record Windows(
            StageId stage, WindowSpec window, @Nullable Leaders leaders, List<Integer> hot, long line)
            implements Source {
        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.windows(this);
        }
    }
    /** Some partitions of a shuffle, dealt out among tasks in any way. */
    record Spread(StageId stage, List<Integer> partitions, int tasks) implements Source {
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.spread(this);
        }
    }
    /** A window over the sorted pieces that a stage stored, with one task for each. */
    record Pieces(StageId stage, WindowSpec window, long line) implements Source {
        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.pieces(this);
        }
    }

    /** The join of two shuffles: join tasks first, then the follow-up for hot keys. */
    record ShuffleJoin(JoinSpec join) implements Source {

        @Override
        public Holding holding() {
            return Holding.JOIN_TABLE;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.shuffleJoin(this);
        }
    }

    /** The shuffled rows of an insert, sorted for writing. */
    record FileRows(StageId stage, FileGroups groups) implements Source {

        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.fileRows(this);
        }
    }

    /** The branches of a union. Each has tasks of its own, whose rows pass its steps and then those of the stage. */
    record Branches(List<Branch> branches) implements Source {

        /** Whether these are no union of the query's, but the cold partitions and the pieces of one window. */
        public boolean isOneWindow() {
            return branches.stream().anyMatch(branch -> branch.source() instanceof Pieces);
        }

        /** Each branch says what it holds. */
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.branches(this);
        }
    }

    record Branch(Source source, List<Step> steps) {}
}
