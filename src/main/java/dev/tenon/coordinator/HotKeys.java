package dev.tenon.coordinator;

import dev.tenon.operator.skew.FrequentKeys;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.planner.tasks.FollowUpPlanner;
import dev.tenon.planner.tasks.Parallelism;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The coordinator's part of the skew protocol for one shuffle join: merged sketches, the hot set and the spills' manifests. */
final class HotKeys {

    private final Map<Side, FrequentKeys> sketches = new EnumMap<>(Side.class);
    /** By whole key, in the order in which they came. */
    private final Map<String, Spills> spills = new LinkedHashMap<>();

    private final Set<Long> known = new LinkedHashSet<>();
    private final Size estimatedLine;
    private final int counters;
    private final boolean redacted;

    /** If {@code redacted}, keys are reported by a number in the place of their text. */
    HotKeys(Sink.Shuffle shuffle, boolean redacted) {
        this.redacted = redacted;
        estimatedLine = shuffle.line();
        counters = Parallelism.sketchCounters(shuffle.partitions());
        Arrays.stream(shuffle.namedHotKeys()).forEach(known::add);
    }

    /** For a task that starts now. Wrong guesses of earlier tasks are left out, as there may be many. */
    TaskSpec.Diversion diversion(int producers) {
        long[] hashes = known.stream().mapToLong(Long::longValue).toArray();
        return new TaskSpec.Diversion(
                hashes,
                estimatedLine.rows(),
                (long) Math.max(1, estimatedLine.bytesPerRow()),
                Math.max(producers, 1),
                counters);
    }

    void addProducer(Side side, TaskResult.Shuffled output) {
        output.diverted().forEach(key -> spillsOf(key).add(key));
        if (output.frequentKeys().length > 0) {
            FrequentKeys merged = sketches.computeIfAbsent(side, unused -> new FrequentKeys(counters));
            merged.merge(output.frequentKeys());
            Arrays.stream(merged.near(estimatedLine.rows())).forEach(known::add);
        }
    }

    /** Once both sides are done: every key that any task diverted, or that is hot by the line of the measured sizes. */
    Set<Long> freeze(long line) {
        Set<Long> frozen = new HashSet<>(known);
        spills.values().forEach(key -> frozen.add(key.hash));
        sketches.values().forEach(sketch -> Arrays.stream(sketch.near(line)).forEach(frozen::add));
        return frozen;
    }

    void addJoinTask(List<SpilledKey> spilled) {
        for (SpilledKey key : spilled) {
            Spills own = spillsOf(key);
            own.add(key);
            own.shuffledRows += BlockRange.sizeOf(key.ranges()).rows();
        }
    }

    private Spills spillsOf(SpilledKey key) {
        return spills.computeIfAbsent(
                key.identity(),
                unused -> new Spills(
                        key.hash(),
                        redacted
                                ? Collections.nCopies(key.text().size(), "redacted " + (spills.size() + 1))
                                : key.text()));
    }

    List<FollowUpPlanner.KeyRows> keyRows() {
        return spills.values().stream()
                .map(key -> new FollowUpPlanner.KeyRows(List.copyOf(key.left), List.copyOf(key.right)))
                .toList();
    }

    List<JobResult.HotKey> overEstimatedLine() {
        return provenHot(estimatedLine, new Size(Long.MAX_VALUE, Long.MAX_VALUE));
    }

    /** Leaves out the wrong guesses: keys of which neither side passes the line, and whose pairs do not pass {@code outputLine}. */
    List<JobResult.HotKey> provenHot(Size line, Size outputLine) {
        return heaviest(spills.values().stream()
                .filter(key -> key.passes(line, outputLine))
                .map(key ->
                        new JobResult.HotKey(key.text, key.leftSize.rows(), key.rightSize.rows(), key.shuffledRows)));
    }

    static List<JobResult.HotKey> heaviest(Stream<JobResult.HotKey> keys) {
        return keys.sorted(Comparator.comparingDouble(
                                (JobResult.HotKey key) -> key.leftRows() + key.rightRows() + pairs(key))
                        .reversed())
                .limit(Finding.MOST_KEYS)
                .toList();
    }

    private static double pairs(JobResult.HotKey key) {
        return (double) key.leftRows() * key.rightRows();
    }

    private static final class Spills {
        private final long hash;
        private final List<@Nullable String> text;
        private final List<BlockRange> left = new ArrayList<>();
        private final List<BlockRange> right = new ArrayList<>();
        private Size leftSize = Size.ZERO;
        private Size rightSize = Size.ZERO;
        private long shuffledRows;

        Spills(long hash, List<@Nullable String> text) {
            this.hash = hash;
            this.text = text;
        }

        void add(SpilledKey key) {
            key.side().of(left, right).addAll(key.ranges());
            Size size = BlockRange.sizeOf(key.ranges());
            leftSize = leftSize.plus(key.side().of(size, Size.ZERO));
            rightSize = rightSize.plus(key.side().of(Size.ZERO, size));
        }

        boolean passes(Size line, Size outputLine) {
            double pairs = (double) leftSize.rows() * rightSize.rows();
            return Math.max(leftSize.rows(), rightSize.rows()) > line.rows()
                    || Math.max(leftSize.bytes(), rightSize.bytes()) > line.bytes()
                    || pairs > outputLine.rows()
                    || pairs * (leftSize.bytesPerRow() + rightSize.bytesPerRow()) > outputLine.bytes();
        }
    }
}
