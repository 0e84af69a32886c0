package dev.tenon.plan.stage;

import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Batch;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;

/** Where a stage's rows go. */
public sealed interface Sink {
    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R shuffle(Shuffle shuffle);

        R toBuckets(ToBuckets buckets);

        R byKey(ByKey keyed);

        R toRanges(ToRanges ranges);

        R toWindows(ToWindows windows);

        R toPiece(ToPiece piece);

        R toFiles(ToFiles files);

        R collect(Collect collect);

        R write(Write write);
    }

    /** A shuffle of any kind. */
    sealed interface Partitioned extends Sink {
        int partitions();
    }

    /**
     * Partitions one side of a join by its keys.
     *
     * @param namedHotKeys the hashes of keys that are hot without being counted
     * @param line the rows or the bytes that make a key hot, by the estimates
     * @param first whether the other side waits for this one, and so can be filtered by its keys
     */
    record Shuffle(JoinSpec join, Side side, int partitions, long[] namedHotKeys, Size line, boolean first)
            implements Partitioned {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.shuffle(this);
        }
    }

    /** Partitions one side of a join as the table on the other side is bucketed. */
    record ToBuckets(KeyFormat key, Layout layout) implements Partitioned {
        @Override
        public int partitions() {
            return layout.buckets();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.toBuckets(this);
        }
    }

    /** Brings together the rows with equal keys. */
    record ByKey(KeyFormat key, int partitions) implements Partitioned {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.byKey(this);
        }
    }

    /** Partitions by ranges. {@code bounds} holds the sort columns of the rows between them, in order. */
    record ToRanges(Ordering ordering, Batch bounds) implements Partitioned {
        @Override
        public int partitions() {
            return bounds.size() + 1;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.toRanges(this);
        }
    }

    /** Brings together the rows of each partition of a window, and samples its sort columns in case some must be cut. */
    record ToWindows(WindowSpec window, int partitions) implements Partitioned {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.toWindows(this);
        }
    }
    /** Stores each task's rows, which come sorted, as one piece of a window. */
    record ToPiece(WindowSpec window) implements Sink {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.toPiece(this);
        }
    }

    /** Brings together the rows of an insert that belong in one file. */
    record ToFiles(FileGroups groups, int partitions) implements Partitioned {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.toFiles(this);
        }
    }

    /**
     * Stores the rows as blocks, for a later stage or the client.
     *
     * @param limit the stage is over once it has this many rows
     * @param keys to profile, if the rows are for a broadcast, or to sample, if they are for a sort
     */
    record Collect(long limit, KeyFormat keys, Order order) implements Sink {
        public static final long UNLIMITED = Long.MAX_VALUE;
        public static final Collect ALL = new Collect(UNLIMITED, KeyFormat.NONE, Order.ANY);

        public enum Order {
            ANY,
            /** The rows come sorted, task after task, and the limit takes the first. */
            SORTED,
            /** A sort follows. */
            TO_BE_SORTED
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.collect(this);
        }
    }

    record Write(FileGroups groups) implements Sink {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.write(this);
        }
    }
}
