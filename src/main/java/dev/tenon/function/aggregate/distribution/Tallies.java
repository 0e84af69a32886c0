package dev.tenon.function.aggregate.distribution;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Counts the rows of each distinct number in each group. A hot group with few values has a small state, however many rows it has. */
final class Tallies extends Accumulator.Growing {
    private final Function<List<Bins>, Vector> results;

    /** Numbers the pairs of a group and a value. */
    private final GroupTable pairs = new GroupTable(KeyFormat.leading(List.of(Type.INT, Type.DOUBLE)));

    // For each pair. Those of a group are chained from its last one back.
    private double[] values = new double[0];
    private long[] counts = new long[0];
    private int[] earlier = new int[0];

    // For each group.
    private int[] last = new int[0];
    private int[] sizes = new int[0];

    Tallies(Function<List<Bins>, Vector> results) {
        this.results = results;
    }

    @Override
    protected void resize(int capacity) {
        last = Arrays.copyOf(last, capacity);
        sizes = Arrays.copyOf(sizes, capacity);
    }

    @Override
    protected Vector rowStates(List<Vector> arguments) {
        return Bins.ofEach(arguments.get(0));
    }

    @Override
    protected void mergePresent(Vector states, int[] groups) {
        ListVector lists = ((ListVector) states).packed();
        List<Vector> bins = ((StructVector) lists.elements()).members();
        LongVector added = (LongVector) bins.get(0);
        long[] addedCounts = ((LongVector) bins.get(1)).values();
        long[] owners = new long[added.size()];
        for (int row = 0; row < groups.length; row++) {
            Arrays.fill(owners, lists.start(row), lists.start(row) + lists.length(row), groups[row]);
            seen[groups[row]] = true;
        }
        int[] numbers = pairs.groupsOf(new Batch(owners.length, List.of(new LongVector(owners, null), added)));
        if (pairs.size() > counts.length) {
            int capacity = Math.max(pairs.size(), 2 * counts.length);
            values = Arrays.copyOf(values, capacity);
            counts = Arrays.copyOf(counts, capacity);
            earlier = Arrays.copyOf(earlier, capacity);
        }
        for (int bin = 0; bin < numbers.length; bin++) {
            int pair = numbers[bin];
            if (counts[pair] == 0) {
                int group = (int) owners[bin];
                values[pair] = added.doubleAt(bin);
                earlier[pair] = last[group];
                last[group] = pair;
                sizes[group]++;
            }
            counts[pair] += addedCounts[bin];
        }
    }

    private List<Bins> binsOf(int from, int to) {
        List<Bins> all = new ArrayList<>(to - from);
        for (int group = from; group < to; group++) {
            double[] ownValues = new double[sizes[group]];
            long[] ownCounts = new long[ownValues.length];
            for (int index = 0, pair = last[group]; index < ownValues.length; index++, pair = earlier[pair]) {
                ownValues[index] = values[pair];
                ownCounts[index] = counts[pair];
            }
            all.add(Bins.sorted(ownValues, ownCounts, ownValues.length));
        }
        return all;
    }

    @Override
    protected Vector statesOf(int from, int to) {
        return Bins.toVector(binsOf(from, to));
    }

    @Override
    protected Vector resultsOf(int from, int to) {
        return results.apply(binsOf(from, to));
    }

    @Override
    public long bytesOf(int group) {
        return (long) Bins.BYTES_PER_BIN * sizes[group];
    }

    @Override
    public long bytes() {
        return pairs.bytes()
                + (long) (Bins.BYTES_PER_BIN + Integer.BYTES) * counts.length
                + (1L + 2 * Integer.BYTES) * last.length;
    }
}
