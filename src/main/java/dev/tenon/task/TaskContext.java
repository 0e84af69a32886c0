package dev.tenon.task;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.operator.exchange.BlockEncoder;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.BlockRangeReader;
import dev.tenon.operator.exchange.FileShuffleStore;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.operator.exchange.ShuffleReader;
import dev.tenon.operator.exchange.ShuffleStore;
import dev.tenon.operator.join.JoinOutput;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.operator.join.MatchBitmap;
import dev.tenon.operator.join.MatchListener;
import dev.tenon.operator.skew.KeySpiller;
import dev.tenon.plan.Counters;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.storage.scan.TableReader;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Oddities;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One attempt's memory, files and figures. Closing it gives back all that the attempt held, however it ended. */
final class TaskContext implements Closeable {
    private final TaskSpec spec;
    private final TaskRunner.JobState job;
    private final @Nullable ShuffleStore service;
    private final BlockEncoder encoder = new BlockEncoder();
    private final MemoryLedger buffers;
    private final MemoryLedger hashTables;
    private final BlockRangeReader rangeReader;
    private final LocalSpills localSpills;
    private final Deque<Closeable> owned = new ArrayDeque<>();
    private final List<BlockFile> skewSpills = new ArrayList<>();
    private final List<JoinTally> joins = new ArrayList<>();
    private final Map<RowsKey, MatchBitmap> matches = new HashMap<>();
    private final List<SpilledKey> spilledKeys = new ArrayList<>();
    private final List<TableReader> scans = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final TrafficCounter traffic = new TrafficCounter();
    private final int shares;
    private int sharesTaken;
    private long shuffleBytes;

    TaskContext(TaskSpec spec, TaskRunner.JobState job, @Nullable ShuffleStore service, List<Path> localDirectories) {
        this.spec = spec;
        this.job = job;
        this.service = service;
        buffers = new MemoryLedger(spec.memory().bufferBytes());
        hashTables = job.hashTables().part(spec.memory().hashTableBytes());
        shares = MemoryNeed.ofTask(spec.work(), spec.steps(), 0).shares();
        rangeReader = own(new BlockRangeReader(job.configuration()));
        localSpills = own(new LocalSpills(this, localDirectories));
        job.broadcasts().claim(spec.broadcasts().values());
    }

    TaskSpec spec() {
        return spec;
    }

    Configuration configuration() {
        return job.configuration();
    }

    BlockEncoder encoder() {
        return encoder;
    }

    /** Unique within the run. */
    String name() {
        return spec.job() + "-" + spec.attempt();
    }

    int batchRows() {
        return spec.settings().getInt(Settings.BATCH_ROWS);
    }

    /** Blocks are longer than batches, so that a dictionary sent with each pays for itself. */
    int blockRows() {
        return 4 * batchRows();
    }

    <T extends Closeable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    // Memory.

    /** A ledger of its own for an operator, or for {@code count} that work as one. */
    MemoryLedger takeShares(int count) {
        sharesTaken += count;
        if (sharesTaken > shares) {
            throw new IllegalStateException(
                    "An operator takes a share of memory that its step or work does not declare.");
        }
        return hashTables.part(hashTables.limit() / shares * count);
    }

    MemoryLedger buffer(ToLongFunction<BufferPlan> part) {
        return buffers.part(part.applyAsLong(new BufferPlan(buffers.limit())));
    }

    LocalDisk localDisk() {
        return localSpills;
    }

    JoinTable broadcastTable(Step.Probe probe) throws IOException {
        TaskSpec.Broadcast broadcast =
                requireNonNull(spec.broadcasts().get(probe.join().id()));
        return job.broadcasts().table(broadcast, probe, read(broadcast.rows()));
    }

    // Rows from and for other tasks.

    BatchCursor scan(TableScan scan, List<Chunk> chunks) {
        TableReader reader = new TableReader(
                spec.settings().get(Settings.SEARCH_ARGUMENTS) ? scan : scan.unfiltered(),
                chunks,
                batchRows(),
                configuration());
        scans.add(reader);
        return traffic.in(own(reader));
    }

    long heldByScans() {
        return scans.stream().mapToLong(TableReader::heldBytes).sum();
    }

    BatchSource read(List<BlockRange> ranges) {
        return rangeReader.source(ranges);
    }

    BatchCursor open(List<BlockRange> ranges) {
        return rangeReader.cursor(ranges);
    }

    BatchSource read(StoredRows rows) {
        return sink -> {
            new ShuffleReader(shuffleStore()).allPartitions(rows.files()).readInto(sink);
            read(rows.ranges()).readInto(sink);
        };
    }

    ShuffleStore shuffleStore() {
        return new EitherShuffleStore(
                own(new FileShuffleStore(spec.scratch() + "/shuffle", configuration())),
                service,
                spec.settings().get(Settings.SHUFFLE) != Settings.Shuffle.FILESYSTEM);
    }

    /** A private file in the job's scratch directory. */
    BlockFile scratchFile(String folder, String suffix) {
        return own(new BlockFile(spec.scratch() + "/" + folder + "/" + name() + suffix, configuration(), encoder));
    }

    /** For rows that a follow-up is to join. */
    GroupedFile skewFile(String suffix, ToLongFunction<BufferPlan> buffer) {
        BlockFile file = scratchFile("skew", suffix);
        skewSpills.add(file);
        return new GroupedFile(file, buffer(buffer), blockRows());
    }

    KeySpiller keySpiller(JoinSpec join, Side side) {
        return new KeySpiller(
                side,
                join.keyFormat(side),
                skewFile("-join" + join.id() + side.of("-left", "-right"), BufferPlan::spill));
    }

    // What the attempt reports.

    JoinTally tally(JoinSpec join, BatchSink sink) {
        JoinTally tally = new JoinTally(new JoinOutput(join, batchRows(), sink));
        joins.add(tally);
        return tally;
    }

    /** Takes the matches of rows whose partners are spread over several tasks. Tiles of one task may share such rows. */
    MatchListener reportMatches(RowsKey rows, long first) {
        MatchBitmap bitmap = matches.computeIfAbsent(rows, unused -> new MatchBitmap());
        bitmap.seek(first);
        return bitmap;
    }

    void reportSpilled(List<SpilledKey> keys) {
        spilledKeys.addAll(keys);
    }

    void report(List<? extends Finding> more) {
        findings.addAll(more);
    }

    TrafficCounter traffic() {
        return traffic;
    }

    void countShuffled(long bytes) {
        shuffleBytes += bytes;
    }

    TaskResult result(TaskResult.Output output, long millis) {
        Map<RowsKey, long[]> bitmaps = new HashMap<>();
        matches.forEach((rows, bitmap) -> bitmaps.put(rows, bitmap.toWords()));
        Counters counters = new Counters(
                scans.stream().mapToLong(TableReader::rowsRead).sum(),
                shuffleBytes,
                skewSpills.stream().mapToLong(BlockFile::length).sum(),
                localSpills.bytesWritten(),
                job.hashTables().peak(),
                scans.stream().map(TableReader::oddities).reduce(Oddities.NONE, Oddities::plus));
        List<TaskResult.JoinRows> joinRows = joins.stream().map(JoinTally::rows).toList();
        return new TaskResult(
                output,
                List.copyOf(spilledKeys),
                bitmaps,
                joinRows,
                List.copyOf(findings),
                traffic.total(),
                counters,
                encoder.digest(),
                millis);
    }

    @Override
    public void close() throws IOException {
        hashTables.close();
        job.broadcasts().release(spec.broadcasts().values());
        // Newest first, and all of them even if some fail.
        Exception failure = null;
        for (Closeable resource : owned) {
            try {
                resource.close();
            } catch (IOException | TenonException thrown) {
                failure = failure == null ? thrown : failure;
            }
        }
        if (failure instanceof IOException ofFileSystem) {
            throw ofFileSystem;
        }
        if (failure != null) {
            throw TenonException.from(failure);
        }
    }
}
