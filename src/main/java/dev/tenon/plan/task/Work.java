package dev.tenon.plan.task;

import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.plan.stage.Holding;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Leaders;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.key.Ordering;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where one task's rows come from, before they enter the steps of its stage. */
public sealed interface Work {
    Holding holding();

    void accept(Visitor visitor) throws IOException;

    interface Visitor {
        void singleRow(SingleRow work) throws IOException;

        void scan(Scan work) throws IOException;

        void joinBucket(JoinBucket work) throws IOException;

        void sortPartitions(SortPartitions work) throws IOException;

        void read(Read work) throws IOException;

        void readPartitions(ReadPartitions work) throws IOException;

        void aggregatePartitions(AggregatePartitions work) throws IOException;

        void windowPartitions(WindowPartitions work) throws IOException;

        void windowOfPiece(WindowOfPiece work) throws IOException;

        void mergeFiles(MergeFiles work) throws IOException;

        void joinPartitions(JoinPartitions work) throws IOException;

        void joinTiles(JoinTiles work) throws IOException;

        void sampleRanges(SampleRanges work) throws IOException;

        void groupByRange(GroupByRange work) throws IOException;

        void leftovers(Leftovers work) throws IOException;
    }

    /** One row with no columns. */
    record SingleRow() implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.singleRow(this);
        }
    }

    record Scan(TableScan scan, List<Chunk> chunks) implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.scan(this);
        }
    }

    /** {@code shuffled} has the files of each partner that was shuffled into buckets, by join. */
    record JoinBucket(BucketTask task, Map<Integer, List<ShuffleFile>> shuffled) implements Work {

        /** The tables are those of the steps. */
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.joinBucket(this);
        }
    }

    /** Sorts each of some partitions on its own. Where several tasks have one partition, each has another {@code share}. */
    record SortPartitions(List<PartitionFiles> partitions, Ordering ordering, int share) implements Work {

        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.sortPartitions(this);
        }
    }

    /** One partition of some files, and of each block there, one of so many equal shares. */
    record PartitionFiles(int number, List<ShuffleFile> files, int share, int of) {
        public PartitionFiles(int number, List<ShuffleFile> files) {
            this(number, files, 0, 1);
        }
    }

    record Read(List<BlockRange> ranges) implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.read(this);
        }
    }

    record ReadPartitions(List<PartitionFiles> partitions) implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.readPartitions(this);
        }
    }

    /** Finishes the groups of some partitions, one after the other. The shuffle has {@code of} partitions in all. */
    record AggregatePartitions(AggregateSpec aggregate, List<ShuffleFile> files, List<Integer> partitions, int of)
            implements Work {

        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.aggregatePartitions(this);
        }
    }

    /** Sorts each of some partitions, and computes a window over it. */
    record WindowPartitions(
            WindowSpec window, @Nullable Leaders leaders, List<ShuffleFile> files, List<Integer> partitions, long line)
            implements Work {
        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.windowPartitions(this);
        }
    }
    /** Computes a window for the rows of one of its pieces. */
    record WindowOfPiece(WindowSpec window, List<WindowPiece> pieces, int own, long line) implements Work {
        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.windowOfPiece(this);
        }
    }

    /** Makes one file of several small ones that the stage has written. No rows pass through the steps. */
    record MergeFiles(List<WrittenFile> parts) implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.mergeFiles(this);
        }
    }

    /**
     * Joins some partitions of two shuffles, one after the other.
     *
     * @param left the files of the left side, in the order in which to read them
     * @param line more rows, pairs or bytes than this make a key that the sketches missed hot as well
     */
    record JoinPartitions(
            JoinSpec join, List<ShuffleFile> left, List<ShuffleFile> right, List<Partition> partitions, Size line)
            implements Work {

        @Override
        public Holding holding() {
            return Holding.JOIN_TABLE;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.joinPartitions(this);
        }
    }

    /** {@code hotKeys} is this partition's part of the frozen hot set: rows with these hashes are spilled, not joined. */
    record Partition(int number, Side build, Size probe, long[] hotKeys) {}

    /** A follow-up map join over spilled rows. */
    record JoinTiles(JoinSpec join, List<Tile> tiles) implements Work {

        @Override
        public Holding holding() {
            return Holding.JOIN_TABLE;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.joinTiles(this);
        }
    }

    /** Some rows of one hot key from each side. */
    record Tile(TileSide left, TileSide right, Side build) {}

    /** With {@code reports}, the tile holds only some of these rows' partners, and must not draw conclusions. They cover the rows in order. */
    record TileSide(List<BlockRange> ranges, List<Report> reports) {}

    /** So many rows of a tile are those from {@code first} on in a run that several tiles have. */
    record Report(RowsKey run, long first, long rows) {}

    /** Spilled rows of one side of the hot key with this number. One of over {@code wideBytes} is unusually wide. */
    record KeyPart(int key, Side side, List<BlockRange> ranges, long wideBytes) {}

    /** Samples where the rows of a range join's hot keys lie. It emits no rows. */
    record SampleRanges(JoinSpec join, List<KeyPart> parts) implements Work {
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.sampleRanges(this);
        }
    }
    /** Stores those rows again, in cells between the {@code bounds} of their key. It emits no rows. */
    record GroupByRange(JoinSpec join, List<KeyPart> parts, Map<Integer, Batch> bounds) implements Work {
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.groupByRange(this);
        }
    }
    /** Emits the rows that no task matched or, for a semi join, those that some task did. */
    record Leftovers(JoinSpec join, Side side, List<MatchedRows> runs) implements Work {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public void accept(Visitor visitor) throws IOException {
            visitor.leftovers(this);
        }
    }

    /** Rows, and which of them matched, as {@link BitSet#toLongArray}. */
    record MatchedRows(StoredRows rows, long[] matches) {}
}
