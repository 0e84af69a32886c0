package dev.tenon.operator.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Input;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.range.RangeIndex;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.Finding;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Slices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins a task's rows with a broadcast table, without letting rows that have many partners there hold the task up.
 *
 * <p>Such rows are joined like any others until they have made more pairs than the line allows. From then on they are set aside,
 * grouped by how many partners they have, and a follow-up spreads them over many tasks. Each still meets the whole table, so
 * every join type works as before. A table without such keys costs nothing here.
 */
public final class BroadcastProbe implements BatchSink {
    /** Setting a row aside costs little beside this many pairs, so it is done even if all rows have as many. */
    private static final int ALWAYS_HEAVY = 64;
    /** With a range, nothing is known beforehand of how many candidates are usual. */
    private static final int HEAVY_IN_RANGE = 16;
    /** The weights in one group differ by under a fifth. */
    private static final int GROUPS_PER_DOUBLING = 4;

    private final Step.Probe step;
    private final JoinTable table;
    private final Prober prober;
    private final MatchListener leftovers;
    private final Supplier<GroupedFile> files;
    private final long heavy;
    private final long[] hotRuns;
    private final long[] rowsOfHotRun;
    private final long[] workOfGroup = new long[Long.SIZE * GROUPS_PER_DOUBLING];
    private @Nullable GroupedFile aside;
    private double allowance;

    /** {@code files} is asked once at most. */
    public BroadcastProbe(Step.Probe step, JoinTable table, JoinOutput output, Supplier<GroupedFile> files) {
        this.step = step;
        this.table = table;
        this.files = files;
        prober = new Prober(table, step.build(), output, step.share());
        // Rows whose partners are shared out all have some.
        leftovers = step.share().of() == 1 ? output.leftovers(step.build().other()) : (rows, matched) -> {};
        heavy = leastHeavyWeight();
        hotRuns = heavy == Long.MAX_VALUE || table.ranges() != null
                ? new long[0]
                : table.weights().heaviestRuns();
        rowsOfHotRun = new long[hotRuns.length];
        allowance = (double) step.line();
    }

    private long leastHeavyWeight() {
        JoinSpec join = step.join();
        boolean stopsAtFirstPartner = join.asksOnlyExistence() || (!join.type().emitsPairs() && join.hasRange());
        if (step.line() == Long.MAX_VALUE || stopsAtFirstPartner) {
            return Long.MAX_VALUE;
        }
        if (table.ranges() != null) {
            return HEAVY_IN_RANGE;
        }
        long least = (long) Math.min(ALWAYS_HEAVY, Math.ceil(2 * table.weights().mean()));
        return table.weights().heaviest() >= Math.max(2, least) ? least : Long.MAX_VALUE;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        Candidates candidates = prober.find(batch);
        int[] groups = heavy == Long.MAX_VALUE ? null : groupsToSetAside(candidates);
        if (groups == null) {
            leftovers.accept(batch, prober.probe(batch, candidates));
            return;
        }
        aside = aside == null ? files.get() : aside;
        int[] later = IntStream.range(0, groups.length)
                .filter(row -> groups[row] >= 0)
                .toArray();
        aside.add(batch.select(later), Input.pick(groups, later));
        int[] now =
                IntStream.range(0, groups.length).filter(row -> groups[row] < 0).toArray();
        Batch light = batch.select(now);
        leftovers.accept(light, prober.probe(light, candidates.select(now)));
    }

    /** Negative for a row that is joined now. Absent if all are. */
    private int @Nullable [] groupsToSetAside(Candidates candidates) {
        long[] runs = candidates.runs();
        long[] weights = weightsOf(candidates);
        // A long task may make a quarter more rows than it reads.
        allowance += runs.length / 4.0;
        int[] groups = null;
        for (int row = 0; row < runs.length; row++) {
            if (weights[row] < heavy) {
                continue;
            }
            count(runs[row]);
            if (weights[row] <= allowance) {
                allowance -= (double) weights[row];
                continue;
            }
            if (groups == null) {
                groups = new int[runs.length];
                Arrays.fill(groups, -1);
            }
            groups[row] = (int) (GROUPS_PER_DOUBLING * Math.log((double) weights[row]) / Math.log(2));
            workOfGroup[groups[row]] += weights[row];
        }
        return groups;
    }

    private long[] weightsOf(Candidates candidates) {
        long[] runs = candidates.runs();
        long[] ceilings = candidates.ceilings();
        long[] weights = new long[runs.length];
        if (ceilings == null) {
            RunWeights ofRuns = table.weights();
            Arrays.setAll(weights, row -> ofRuns.of(runs[row]));
        } else {
            RangeIndex ranges = requireNonNull(table.ranges());
            Arrays.setAll(weights, row -> ranges.count(runs[row], ceilings[row], HEAVY_IN_RANGE));
        }
        return weights;
    }

    private void count(long run) {
        int number = Arrays.binarySearch(hotRuns, run);
        if (number >= 0) {
            rowsOfHotRun[number]++;
        }
    }

    /** After the last batch. {@code listener} hears which of the table's rows matched here, if the join type cares. */
    public List<Finding> finish(Supplier<MatchListener> listener) throws IOException {
        int join = step.join().id();
        if (step.join().type().needsMatches(step.build())) {
            prober.finish(listener.get());
        }
        List<Finding> findings = new ArrayList<>();
        for (int number = 0; number < hotRuns.length; number++) {
            long run = hotRuns[number];
            if (rowsOfHotRun[number] > 0) {
                findings.add(new Finding.BroadcastKey(
                        join, run, table.textOf(run), Slices.length(run), rowsOfHotRun[number]));
            }
        }
        if (aside != null) {
            BlockFile file = aside.finish();
            for (int group = 0; group < workOfGroup.length; group++) {
                if (workOfGroup[group] > 0) {
                    findings.add(new Finding.SetAside(join, group, file.ranges(group), workOfGroup[group]));
                }
            }
        }
        return findings;
    }
}
