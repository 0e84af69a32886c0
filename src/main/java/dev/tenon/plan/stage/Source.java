package dev.tenon.plan.stage;

import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import java.util.List;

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
