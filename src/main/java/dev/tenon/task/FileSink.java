package dev.tenon.task;

import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.operator.exchange.DiskFull;
import dev.tenon.operator.sort.Sorter;
import dev.tenon.plan.Destination;
import dev.tenon.plan.OutputLimits;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.Work;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the attempt's own files in the staging directory. They are published only if the attempt wins. Rows arrive sorted by
 * partition and bucket, so one file is open at a time, however many there are.
 */
final class FileSink implements TaskSink {
    private final TaskContext context;
    private final FileGroups groups;
    private final MemoryLedger memory;
    private final long fileBytes;

    /** Stands for the bucket where rows get ids and the table has no buckets. */
    private final int writerNumber;

    private final List<WrittenFile> written = new ArrayList<>();
    private final Set<List<Literal>> partitions = new HashSet<>();
    private @Nullable OpenFile open;

    FileSink(TaskContext context, FileGroups groups) {
        this.context = context;
        this.groups = groups;
        fileBytes = context.spec().settings().get(Settings.FILE_SIZE);
        writerNumber = groups.destination().numbersRows()
                ? ((Work.SortPartitions) context.spec().work()).share()
                : 0;
        memory = context.buffer(BufferPlan::fileWriter);
        memory.hold(memory.limit());
        context.own(() -> {
            if (open != null) {
                open.writer.close();
            }
        });
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        if (!groups.destination().groupsRows()) {
            fileFor(List.of(), 0).write(batch);
            return;
        }
        Batch data = new Batch(batch.size(), batch.columns().subList(0, groups.dataColumns()));
        int[] starts = Sorter.runStarts(groups.byGroup().keysOf(batch), Rows.range(0, batch.size()));
        for (int run = 0; run + 1 < starts.length; run++) {
            int row = starts[run];
            List<Literal> partition = groups.partitionKey().parts().stream()
                    .map(part -> new Literal(part.type(), Values.get(part.type(), batch.column(part.position()), row)))
                    .toList();
            int bucket = (int) ((LongVector) batch.column(groups.bucketColumn())).values()[row];
            fileFor(partition, bucket + writerNumber).write(data.slice(row, starts[run + 1] - row));
        }
    }

    private OpenFile fileFor(List<Literal> partition, int bucket) throws IOException {
        // Hive expects one file per bucket, however large.
        if (open == null
                || open.bucket != bucket
                || !open.partition.equals(partition)
                || (groups.destination().layout() == null
                        && !groups.destination().numbersRows()
                        && open.writer.length() >= fileBytes)) {
            finishFile();
            partitions.add(partition);
            OutputLimits.require(
                    partitions.size(),
                    "partitions in one task",
                    Settings.MAX_PARTITIONS_PER_TASK,
                    context.spec().settings());
            OutputLimits.require(
                    partitions.size(),
                    "partitions",
                    Settings.MAX_PARTITIONS,
                    context.spec().settings());
            open = new OpenFile(
                    groups.destination().directory() + "/" + context.name() + "-" + written.size(), partition, bucket);
        }
        return open;
    }

    private void finishFile() throws IOException {
        if (open != null) {
            written.add(open.finish());
            open = null;
        }
    }

    @Override
    public TaskResult.Output finish() throws IOException {
        finishFile();
        return new TaskResult.Written(List.copyOf(written));
    }

    static TaskResult.Output merge(TaskContext context, List<WrittenFile> parts) throws IOException {
        Destination destination = ((Sink.Write) context.spec().sink()).groups().destination();
        String path = destination.directory() + "/" + context.name();
        try {
            long bytes = TableWriter.concatenate(destination.target().format(), parts, path, context.configuration());
            return new TaskResult.Merged(
                    parts,
                    new WrittenFile(
                            path,
                            List.of(),
                            0,
                            parts.stream().mapToLong(WrittenFile::rows).sum(),
                            bytes));
        } catch (IOException failure) {
            throw DiskFull.explain(failure, path);
        }
    }

    private final class OpenFile {
        private final String path;
        private final List<Literal> partition;
        private final int bucket;
        private final TableWriter writer;
        private long rows;

        OpenFile(String path, List<Literal> partition, int bucket) {
            this.path = path;
            this.partition = partition;
            this.bucket = bucket;
            Layout layout = groups.destination().layout();
            writer = TableWriter.open(
                    groups.destination().formatOf(bucket),
                    layout == null ? null : new LayoutStamp(layout, bucket),
                    path,
                    memory.limit(),
                    context.configuration());
        }

        void write(Batch batch) throws IOException {
            rows += batch.size();
            try {
                writer.accept(batch);
            } catch (IOException failure) {
                throw DiskFull.explain(failure, path);
            }
        }

        WrittenFile finish() throws IOException {
            try (writer) {
                return new WrittenFile(path, partition, bucket, rows, writer.finish());
            } catch (IOException failure) {
                throw DiskFull.explain(failure, path);
            }
        }
    }
}
