package dev.tenon.planner;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.scan.TableReader;
import dev.tenon.storage.table.Chunk;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cuts a bucket join into tasks, so that the number of buckets does not cap them. A merge divides a bucket by ranges of the key.
 * A hash join divides the streamed table's stripes, and gives each task the bucket's whole partner, unless the join keeps the
 * partner's rows: only a task that sees the whole bucket can tell which of those are unmatched.
 */
final class BucketTasks {
    /** What the fullest bucket has open at once in a merge. */
    record OpenFiles(long count, long bytes) {}

    /** A reader holds a stripe's compressed columns, and a decompressed buffer and a batch besides. */
    private static final long READER_BYTES = Units.MB;

    private BucketTasks() {}

    static List<BucketTask> of(
            Flow.Scanned origin, List<Step.BucketProbe> probes, Settings settings, Resources resources) {
        Step.BucketProbe first = probes.get(0);
        int buckets = layout(origin.scan()).buckets();
        List<Node.Scan> tables = Stream.concat(Stream.of(origin.scan()), origin.partners().values().stream())
                .toList();
        Size total = tables.stream().map(scan -> scan.estimate().size()).reduce(Size.ZERO, Size::plus);
        int wanted = Parallelism.joinTasks(total.bytes(), 1, settings, resources);
        long line = Parallelism.line(first.join(), total, wanted, settings).rows();
        boolean divisible = probes.stream()
                        .allMatch(probe -> probe.merge() || !probe.join().type().needsMatches(probe.build()))
                && (!first.merge() || tables.stream().allMatch(BucketTasks::hasRanges));
        boolean anyShuffled = probes.size() > origin.partners().size();

        IdentityHashMap<Node.Scan, Map<Integer, List<Chunk>>> chunks = new IdentityHashMap<>();
        tables.forEach(table -> chunks.put(table, byBucket(table, buckets)));
        List<BucketTask> tasks = new ArrayList<>();
        for (int bucket = 0; bucket < buckets; bucket++) {
            BucketTask.Input stream = input(
                    origin.scan(),
                    chunks,
                    bucket,
                    buckets,
                    first.join(),
                    first.build().other());
            Map<Integer, BucketTask.Input> partners = new HashMap<>();
            double rows = rows(stream, buckets);
            for (Step.BucketProbe probe : probes) {
                Node.Scan table = origin.partners().get(probe.join().id());
                if (table != null) {
                    BucketTask.Input partner = input(table, chunks, bucket, buckets, probe.join(), probe.build());
                    partners.put(probe.join().id(), partner);
                    rows += rows(partner, buckets);
                }
            }
            // Even a bucket that can have no result is read, for the rows in it that belong to another.
            int parts = rows == 0
                    ? 0
                    : divisible ? (int) Math.max(1, Math.round(rows * wanted / Math.max(1, total.rows()))) : 1;
            if (first.merge() || stream.chunks().isEmpty()) {
                int ranges = first.merge() && parts > 0 ? parts : parts > 0 || anyShuffled ? 1 : 0;
                for (int range = 0; range < ranges; range++) {
                    tasks.add(new BucketTask(bucket, stream, partners, new BucketTask.KeyRange(range, ranges), line));
                }
            } else {
                for (List<Chunk> split : Splits.group(stream.chunks(), Math.max(1, parts))) {
                    BucketTask.Input part =
                            new BucketTask.Input(stream.scan(), stream.layout(), split, stream.keepsNulls());
                    tasks.add(new BucketTask(bucket, part, partners, BucketTask.KeyRange.ALL, line));
                }
            }
        }
        return tasks;
    }

    /** Ranges need a file to seek in, and bounds that can be written as literals. */
    private static boolean hasRanges(Node.Scan table) {
        return TableReader.canSeek(table.files().chunks())
                && layout(table).order().stream()
                        .limit(1)
                        .noneMatch(key ->
                                table.scan().filterColumn(key.position()).type().equals(Type.BINARY));
    }

    /** A table with more buckets than the join has several for each of the join's. */
    private static Map<Integer, List<Chunk>> byBucket(Node.Scan table, int buckets) {
        return table.files().chunks().stream().collect(Collectors.groupingBy(chunk -> chunk.bucket() % buckets));
    }

    private static BucketTask.Input input(
            Node.Scan table,
            IdentityHashMap<Node.Scan, Map<Integer, List<Chunk>>> chunks,
            int bucket,
            int buckets,
            JoinSpec join,
            Side side) {
        List<Chunk> own = requireNonNull(chunks.get(table))
                .getOrDefault(bucket % Math.min(buckets, layout(table).buckets()), List.of());
        boolean keepsNulls = join.nullSafe().contains(true) || join.type().keepsUnmatched(side);
        return new BucketTask.Input(table.scan(), layout(table), own, keepsNulls);
    }

    private static double rows(BucketTask.Input input, int buckets) {
        return input.chunks().stream()
                        .mapToDouble(chunk -> (double) Math.max(1, chunk.rows()))
                        .sum()
                / Math.max(1, buckets / input.layout().buckets());
    }

    static OpenFiles openFiles(List<Node.Scan> tables, int buckets) {
        long count = 0;
        long bytes = 0;
        for (Node.Scan table : tables) {
            double neededShare = (double) table.estimate().size().bytes()
                    / Math.max(
                            1,
                            table.files().columnBytes().stream()
                                    .mapToLong(Long::longValue)
                                    .sum());
            List<Collection<Long>> largestStripes = byBucket(table, buckets).values().stream()
                    .map(chunks -> chunks.stream()
                            .collect(Collectors.toMap(Chunk::path, Chunk::length, Math::max))
                            .values())
                    .toList();
            count += largestStripes.stream().mapToLong(Collection::size).max().orElse(0);
            bytes += largestStripes.stream()
                    .mapToLong(files -> files.stream()
                            .mapToLong(stripe -> READER_BYTES + (long) (stripe * neededShare))
                            .sum())
                    .max()
                    .orElse(0);
        }
        return new OpenFiles(count, bytes);
    }

    /**
     * Whether a hash join would leave one task with a piece of the stream that it cannot share: a bucket swollen by a hot key, or
     * one of too few buckets for the slots.
     */
    static boolean hasStraggler(
            Node.Join join, Node.Scan stream, boolean wholeBuckets, Settings settings, Resources resources) {
        Size size = stream.estimate().size();
        int buckets = layout(stream).buckets();
        int tasks = Parallelism.joinTasks(size.bytes(), 1, settings, resources);
        long line = Parallelism.line(join.spec(), size, tasks, settings).rows();
        boolean tooFew = wholeBuckets && 2L * buckets < Parallelism.usefulTasks((double) size.bytes(), resources);
        return tooFew
                || byBucket(stream, buckets).values().stream().anyMatch(chunks -> {
                    long rows = chunks.stream().mapToLong(Chunk::rows).sum();
                    long piece = wholeBuckets
                            ? rows
                            : chunks.stream().mapToLong(Chunk::rows).max().orElse(0);
                    return rows - size.rows() / buckets > line && piece > size.rows() / tasks;
                });
    }

    private static Layout layout(Node.Scan table) {
        return requireNonNull(table.files().layout());
    }
}
