package dev.tenon.coordinator;

import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.operator.skew.KeyProfiler;
import dev.tenon.operator.sort.KeySample;
import dev.tenon.plan.OutputLimits;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.StoredRows;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.WindowPiece;
import dev.tenon.plan.task.Work;
import dev.tenon.planner.Measurement;
import dev.tenon.planner.tasks.PartitionShare;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.key.KeyFormat;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the winning attempts of a stage have written, summed as they report so that nothing is kept per pair of tasks. */
final class StageOutput {
    private final Sink sink;
    private final Settings settings;
    private final Set<List<Literal>> writtenPartitions = new HashSet<>();
    private final Map<Task, List<ShuffleFile>> shuffleFiles = new LinkedHashMap<>();
    private final Map<ShuffleFile, Task> producers = new HashMap<>();
    /** These three are in the order in which the tasks were planned, which is the order of sorted rows. */
    private final Map<Task, List<BlockRange>> ranges = new LinkedHashMap<>();

    private final Map<Task, Optional<WindowPiece>> pieces = new LinkedHashMap<>();
    private final Map<Task, List<WrittenFile>> writtenFiles = new LinkedHashMap<>();
    private final Map<WrittenFile, List<WrittenFile>> merged = new HashMap<>();
    private int fileCount;
    private final KeyProfiler keys;
    private final KeySample sample = new KeySample();
    private final long[] partitionRows;
    private final long[] partitionBytes;
    private Size size = Size.ZERO;
    private List<Task> readingOrder = List.of();
    /**
     * These are made when they are next needed, since a lost node's outputs come back one at a time. All consumers get the same
     * list, which lets the master send it once.
     */
    private @Nullable List<ShuffleFile> orderedFiles;

    private @Nullable List<BlockRange> orderedRanges;
    private final Map<List<Integer>, Work.PartitionFiles> shares = new HashMap<>();

    StageOutput(Sink sink, Settings settings) {
        this.settings = settings;
        this.sink = sink;
        int partitions = sink instanceof Sink.Partitioned shuffle ? shuffle.partitions() : 0;
        keys = sink instanceof Sink.Shuffle shuffle
                ? new KeyProfiler(shuffle.join().keyFormat(shuffle.side()), shuffle.first())
                : new KeyProfiler(sink instanceof Sink.Collect collect ? collect.keys() : KeyFormat.NONE, true);
        partitionRows = new long[partitions];
        partitionBytes = new long[partitions];
    }

    void expect(Task task) {
        ranges.put(task, List.of());
        writtenFiles.put(task, List.of());
        if (sink instanceof Sink.ToPiece) {
            pieces.put(task, Optional.empty());
        }
    }

    void add(Task task, TaskResult.Output output) {
        if (output instanceof TaskResult.Shuffled shuffled) {
            keepFiles(task, shuffled.files());
            for (int partition = 0; partition < partitionRows.length; partition++) {
                partitionRows[partition] += shuffled.rows()[partition];
                partitionBytes[partition] += shuffled.bytes()[partition];
            }
            size = size.plus(new Size(
                    Arrays.stream(shuffled.rows()).sum(),
                    Arrays.stream(shuffled.bytes()).sum()));
            addRanges(
                    task,
                    shuffled.diverted().stream()
                            .flatMap(key -> key.ranges().stream())
                            .toList());
            keys.merge(shuffled.keys());
            Optional.ofNullable(shuffled.sample()).ifPresent(sample::merge);
        } else if (output instanceof TaskResult.Pieced pieced) {
            pieces.put(task, Optional.ofNullable(pieced.piece()));
            size = pieced.piece() == null ? size : size.plus(pieced.piece().size());
        } else if (output instanceof TaskResult.Collected collected) {
            addRanges(task, BlockRange.slice(collected.ranges(), 0, limit() - size.rows()));
            keys.merge(collected.keys());
            Optional.ofNullable(collected.sample()).ifPresent(sample::merge);
        } else if (output instanceof TaskResult.Merged merge) {
            merge.parts().forEach(part -> merged.put(part, List.of()));
            merged.put(merge.parts().get(0), List.of(merge.file()));
        } else {
            TaskResult.Written written = (TaskResult.Written) output;
            writtenFiles.put(task, written.files());
            fileCount += written.files().size();
            for (WrittenFile file : written.files()) {
                size = size.plus(new Size(file.rows(), 0));
                writtenPartitions.add(file.partition());
            }
            OutputLimits.require(writtenPartitions.size(), "partitions", Settings.MAX_PARTITIONS, settings);
            OutputLimits.require(fileCount, "files", Settings.MAX_FILES, settings);
        }
    }

    private void addRanges(Task task, List<BlockRange> more) {
        ranges.put(task, more);
        orderedRanges = null;
        size = size.plus(BlockRange.sizeOf(more));
    }

    private void keepFiles(Task task, List<ShuffleFile> files) {
        shuffleFiles.put(task, files);
        files.forEach(file -> producers.put(file, task));
    }

    /** Of sorted rows the first are wanted, and any task may hold some of those. */
    private long limit() {
        return sink instanceof Sink.Collect collect && collect.order() != Sink.Collect.Order.SORTED
                ? collect.limit()
                : Sink.Collect.UNLIMITED;
    }

    boolean hasEnoughRows() {
        return size.rows() >= limit();
    }

    /** Fixes the order in which files are read, for good: by node, so that a reader asks each node once. */
    void seal() {
        if (sink instanceof Sink.Collect collect && size.rows() > collect.limit()) {
            size = Size.ZERO;
            new LinkedHashMap<>(ranges)
                    .forEach((task, own) -> addRanges(task, BlockRange.slice(own, 0, collect.limit() - size.rows())));
        }
        readingOrder = shuffleFiles.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .sorted(Comparator.comparing(
                        entry -> String.valueOf(entry.getValue().get(0).node())))
                .map(Map.Entry::getKey)
                .toList();
        forgetFileLists();
    }

    private void forgetFileLists() {
        orderedFiles = null;
        shares.clear();
    }

    private List<ShuffleFile> orderFiles() {
        return readingOrder.stream()
                .flatMap(task -> shuffleFiles.getOrDefault(task, List.of()).stream())
                .toList();
    }

    /** Forgets all the files of the task that made this one, and returns it, unless that has happened already. */
    Optional<Task> lose(ShuffleFile file) {
        Task producer = producers.get(file);
        if (producer != null) {
            shuffleFiles.getOrDefault(producer, List.of()).forEach(producers::remove);
        }
        return Optional.ofNullable(producer);
    }

    /** Puts a faithful rerun's files in the place of the lost ones. All else that the winner wrote still stands. */
    void replace(Task task, TaskResult.Shuffled rerun) {
        keepFiles(task, rerun.files());
        forgetFileLists();
    }

    List<ShuffleFile> shuffleFiles() {
        orderedFiles = orderedFiles == null ? orderFiles() : orderedFiles;
        return orderedFiles;
    }

    Work.PartitionFiles filesOf(PartitionShare part) {
        Work.PartitionFiles like =
                shares.computeIfAbsent(List.of(part.share(), part.of()), unused -> part.among(shuffleFiles()));
        return new Work.PartitionFiles(part.partition(), like.files(), like.share(), like.of());
    }

    /** All rows, hot or not. */
    StoredRows rows() {
        if (orderedRanges == null) {
            orderedRanges = ranges.values().stream().flatMap(List::stream).toList();
        }
        return new StoredRows(shuffleFiles(), orderedRanges);
    }

    List<WrittenFile> writtenFiles() {
        return writtenFiles.values().stream()
                .flatMap(List::stream)
                .flatMap(file -> merged.getOrDefault(file, List.of(file)).stream())
                .toList();
    }

    List<WindowPiece> pieces() {
        return pieces.values().stream().flatMap(Optional::stream).toList();
    }

    List<Size> partitionSizes() {
        return IntStream.range(0, partitionRows.length)
                .mapToObj(partition -> new Size(partitionRows[partition], partitionBytes[partition]))
                .toList();
    }

    Size size() {
        return size;
    }

    Measurement measurement() {
        return new Measurement(
                size, keys.rowsPerKey(size.rows()), keys.profile().values(), sample.rows(), partitionSizes());
    }
}
