package dev.tenon.operator.window;

import dev.tenon.common.Units;
import dev.tenon.function.define.Accumulator;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Makes and reads the rows that stand for pages and pieces. Such a row has the number of rows, the count of each mark, whether
 * the states are known, and the state of each aggregate.
 *
 * <p>States serve only frames that take in all the rows, so they are known only where no partition starts after the first row.
 * Pages of small partitions therefore cost no folding. States that grow with their rows are never kept.
 */
final class Summaries {
    /** The least of long strings can be as large as a page. */
    private static final long MAX_STATE_BYTES = 64 * Units.KB;

    private final List<Mark> marks;
    private final List<Fold> folds;

    Summaries(WindowSpec window) {
        Set<Mark> allMarks = new LinkedHashSet<>(List.of(new Mark.RunStart(window.partitionKeys())));
        Set<Fold> allFolds = new LinkedHashSet<>();
        for (WindowCall call : window.calls()) {
            allMarks.add(new Mark.RunStart(window.partitionKeys() + call.orderKeys()));
            if (call.code() instanceof WindowCall.OfFunction function && function.ignoresNulls()) {
                allMarks.add(new Mark.Present(call.arguments().get(0)));
            } else if (call.code() instanceof WindowCall.OfAggregate aggregate && !aggregate.grows()) {
                allFolds.add(new Fold(aggregate, call.arguments()));
            }
        }
        marks = List.copyOf(allMarks);
        folds = List.copyOf(allFolds);
    }

    List<Mark> marks() {
        return marks;
    }

    Batch of(Page page) {
        int size = page.rows().size();
        List<Vector> columns = new ArrayList<>(List.of(word(size)));
        for (Mark mark : marks) {
            long count = 0;
            for (boolean flag : mark.flagsIn(page)) {
                count += flag ? 1 : 0;
            }
            columns.add(word(count));
        }
        long laterPartitions =
                ((LongVector) columns.get(1)).values()[0] - (marks.get(0).flagsIn(page)[0] ? 1 : 0);
        return withStates(
                columns,
                laterPartitions == 0,
                (fold, accumulator) -> accumulator.add(fold.operandsIn(page), new int[size], 1));
    }

    /** Of the pages of a piece, whose first row starts no run until it is known what precedes it. */
    Batch ofAll(Batch pages) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column <= marks.size(); column++) {
            columns.add(word(Arrays.stream(words(pages, column)).sum()));
        }
        boolean known = ((LongVector) columns.get(1)).values()[0] == 0
                && Arrays.stream(known(pages)).allMatch(flag -> flag == 1);
        return withStates(
                columns,
                known,
                (fold, accumulator) -> accumulator.merge(states(pages, fold), new int[pages.size()], 1));
    }

    private Batch withStates(List<Vector> counts, boolean wanted, BiConsumer<Fold, Accumulator> fill) {
        List<Vector> states = new ArrayList<>();
        for (int index = 0; wanted && index < folds.size(); index++) {
            Accumulator accumulator = folds.get(index).newAccumulator();
            fill.accept(folds.get(index), accumulator);
            states.add(accumulator.states(0, 1).compact());
        }
        boolean known = wanted && states.stream().allMatch(state -> state.logicalBytes() <= MAX_STATE_BYTES);
        List<Vector> columns = new ArrayList<>(counts);
        columns.add(word(known ? 1 : 0));
        columns.addAll(
                known ? states : folds.stream().map(fold -> fold.noStates(1)).toList());
        return new Batch(1, columns);
    }

    /** Counts the runs that the first row of the first summary turns out to start. */
    Batch afterRowSharing(int sharedColumns, Batch summaries) {
        List<Vector> columns = new ArrayList<>(summaries.columns());
        for (int index = 0; index < marks.size(); index++) {
            if (marks.get(index) instanceof Mark.RunStart run && sharedColumns < run.columns()) {
                long[] counts = words(summaries, 1 + index).clone();
                counts[0]++;
                columns.set(1 + index, new LongVector(counts, null));
            }
        }
        return new Batch(summaries.size(), columns);
    }

    long[] rows(Batch summaries) {
        return words(summaries, 0);
    }

    long[] counts(Batch summaries, Mark mark) {
        return words(summaries, 1 + marks.indexOf(mark));
    }

    /** 1 where the states are. */
    long[] known(Batch summaries) {
        return words(summaries, 1 + marks.size());
    }

    boolean hasStatesOf(Fold fold) {
        return folds.contains(fold);
    }

    Vector states(Batch summaries, Fold fold) {
        return summaries.column(2 + marks.size() + folds.indexOf(fold));
    }

    private static long[] words(Batch batch, int column) {
        return ((LongVector) batch.column(column)).values();
    }

    private static Vector word(long value) {
        return new LongVector(new long[] {value}, null);
    }
}
