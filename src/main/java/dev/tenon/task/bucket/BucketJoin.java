package dev.tenon.task.bucket;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Expressions;
import dev.tenon.operator.Cancellation;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.operator.join.SortedRows;
import dev.tenon.operator.join.TableLoader;
import dev.tenon.operator.sort.SortedReader;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Streams one bucket of a table through a pipeline whose {@link BucketProbe}s hold the partners of that bucket.
 *
 * <p>Partners that are merged advance with the stream in windows: all the rows of all the tables up to the least key that any
 * file has in hand. A window is about a batch of each file, whatever the size of the tables. Partners that are not merged come
 * after those, and are one window: a hash table of the whole bucket.
 */
public final class BucketJoin {
    /**
     * What the task provides.
     *
     * @param shuffled the rows of each partner that was shuffled into buckets, by join
     * @param transform puts filters and projections in front of a sink
     * @param windowBytes bounds the rows of one key of one table
     * @param bufferBytes what the open files of a merge may take, besides the share for hash tables if there are none
     * @param heldByFiles what they take now
     */
    public record Environment(
            BucketFiles.Opener opener,
            Map<Integer, BatchSource> shuffled,
            Transform transform,
            MemoryLedger hashTables,
            long windowBytes,
            long bufferBytes,
            LongSupplier heldByFiles,
            Configuration configuration) {}

    public interface Transform {
        BatchSink apply(List<Step> steps, BatchSink sink) throws IOException;
    }

    private final BucketTask task;
    private final Environment environment;
    private final BatchSink pipeline;
    private final List<BucketProbe> merged;
    private final List<BucketProbe> hashed;

    /** The probes are in the pipeline's order. */
    public BucketJoin(BucketTask task, Environment environment, BatchSink pipeline, List<BucketProbe> probes) {
        this.task = task;
        this.environment = environment;
        this.pipeline = pipeline;
        merged = probes.stream().filter(probe -> probe.step().merge()).toList();
        hashed = probes.stream().filter(probe -> !probe.step().merge()).toList();
    }

    public void run() throws IOException {
        for (BucketProbe probe : hashed) {
            probe.openWindow(loadTable(probe.step()));
        }
        if (merged.isEmpty()) {
            files(task.stream()).readInto(pipeline);
        } else {
            merge();
        }
        for (BucketProbe probe : hashed) {
            probe.closeWindow();
        }
    }

    private JoinTable loadTable(Step.BucketProbe step) throws IOException {
        MemoryLedger memory =
                environment.hashTables().part(environment.hashTables().limit() / hashed.size());
        TableLoader loader = new TableLoader(step.join(), step.build(), memory);
        BatchSource rows = environment.shuffled().containsKey(step.join().id())
                ? environment.shuffled().get(step.join().id())
                : files(partner(step))::readInto;
        rows.readInto(environment.transform().apply(step.partnerSteps(), batch -> {
            if (!loader.tryAdd(batch.compact())) {
                throw BucketJoinAbandoned.tooLarge("a bucket");
            }
        }));
        JoinTable table = loader.build();
        // Nothing is known of the stream's duplicates, so a run that would reach the line if the stream had its like is
        // too long.
        double longest = table.longestRun();
        if (longest * (step.join().asksOnlyExistence() ? 1 : longest) > task.line()) {
            throw BucketJoinAbandoned.hotKey(task.line());
        }
        return table;
    }

    private void merge() throws IOException {
        List<BucketTask.Input> inputs = Stream.concat(
                        Stream.of(task.stream()), merged.stream().map(probe -> partner(probe.step())))
                .toList();
        KeyRanges.Range range = KeyRanges.of(task.range(), inputs, environment.configuration());
        List<SortedFiles> tables = new ArrayList<>();
        for (BucketTask.Input input : inputs) {
            tables.add(new SortedFiles(
                    files(input), range, task.line(), environment.windowBytes() / inputs.size(), this::requireRoom));
        }
        List<SortedReader> readers =
                tables.stream().flatMap(table -> table.readers().stream()).toList();
        for (Optional<SortedReader.Key> boundary = SortedReader.boundary(readers);
                boundary.isPresent();
                boundary = SortedReader.boundary(readers)) {
            List<List<Batch>> window = new ArrayList<>();
            for (SortedFiles table : tables) {
                window.add(table.takeThrough(boundary.get()));
            }
            // The partners' rows are copied twice on their way into one batch.
            requireRoom(2
                    * window.stream()
                            .skip(1)
                            .flatMap(List::stream)
                            .mapToLong(Batch::logicalBytes)
                            .sum());
            joinWindow(window, tables.get(0).longestRun(window.get(0)));
        }
        List<List<Batch>> nulls = tables.stream().map(SortedFiles::nullWindow).toList();
        joinWindow(nulls, nulls.get(0).stream().mapToLong(Batch::size).sum());
    }

    /** The planner goes by compressed stripes, which say little of how wide the rows are. */
    private void requireRoom(long moreBytes) {
        long limit = environment.bufferBytes()
                + (hashed.isEmpty() ? environment.hashTables().limit() : 0);
        if (environment.heldByFiles().getAsLong() + moreBytes > limit) {
            throw BucketJoinAbandoned.tooLarge("the merge of a bucket's files");
        }
    }

    /** {@code window} has the stream's rows, and then those of each merged partner. */
    private void joinWindow(List<List<Batch>> window, long longestStreamRun) throws IOException {
        Cancellation.check();
        double worstPairs = (double) Math.max(1, longestStreamRun);
        for (int index = 0; index < merged.size(); index++) {
            Step.BucketProbe step = merged.get(index).step();
            SortedRows partners = partners(step, window.get(index + 1));
            worstPairs *= step.join().asksOnlyExistence() ? 1 : Math.max(1, partners.longestRun());
            merged.get(index).openWindow(partners);
        }
        if (worstPairs > task.line()) {
            throw BucketJoinAbandoned.hotKey(task.line());
        }
        for (Batch batch : window.get(0)) {
            pipeline.accept(batch);
        }
        for (BucketProbe probe : merged) {
            probe.closeWindow();
        }
    }

    private SortedRows partners(Step.BucketProbe step, List<Batch> scanned) throws IOException {
        List<Batch> rows = new ArrayList<>();
        BatchSink transformed = environment
                .transform()
                .apply(step.partnerSteps(), batch -> rows.add(scanned.size() > 1 ? batch.compact() : batch));
        for (Batch batch : scanned) {
            transformed.accept(batch);
        }
        JoinSpec join = step.join();
        Batch all = rows.isEmpty()
                ? Batch.empty(Expressions.types(join.input(step.build()).columns()))
                : Batch.concatenate(rows);
        return new SortedRows(all, join, step.build());
    }

    private BucketTask.Input partner(Step.BucketProbe step) {
        return requireNonNull(task.partners().get(step.join().id()));
    }

    private BucketFiles files(BucketTask.Input input) {
        return new BucketFiles(input, task.bucket(), task.stream().layout().buckets(), environment.opener());
    }
}
