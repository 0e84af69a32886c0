package dev.tenon.function.aggregate.distribution;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Keeps a bounded number of bins for each group. Added ones wait behind the others, and are sorted in when the room is used up. */
final class Histograms extends Accumulator.Sized {
    /** Two arrays and the references to them. */
    private static final int BYTES_PER_GROUP = 56;

    /** A small histogram is reduced less often, which is quicker and more exact. */
    private static final int LEAST_ROOM = 256;

    private final int limit;
    private final int mostRoom;
    private final Function<List<Bins>, Vector> results;
    private double[][] values = new double[0][];
    private long[][] counts = new long[0][];
    private int[] sizes = new int[0];
    private long room;

    Histograms(int limit, Function<List<Bins>, Vector> results) {
        this.limit = limit;
        this.results = results;
        mostRoom = Math.max(LEAST_ROOM, 2 * limit);
    }

    @Override
    protected void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
        counts = Arrays.copyOf(counts, capacity);
        Arrays.fill(values, sizes.length, capacity, Bins.NONE.values());
        Arrays.fill(counts, sizes.length, capacity, Bins.NONE.counts());
        sizes = Arrays.copyOf(sizes, capacity);
    }

    @Override
    protected Vector rowStates(List<Vector> arguments) {
        return Bins.ofEach(arguments.get(0));
    }

    @Override
    protected void mergePresent(Vector states, int[] groups) {
        ListVector lists = (ListVector) states;
        List<Vector> bins = ((StructVector) lists.elements()).members();
        LongVector added = (LongVector) bins.get(0);
        long[] addedCounts = ((LongVector) bins.get(1)).values();
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            for (int bin = lists.start(row); bin < lists.start(row) + lists.length(row); bin++) {
                if (sizes[group] == values[group].length) {
                    makeRoom(group);
                }
                values[group][sizes[group]] = added.doubleAt(bin);
                counts[group][sizes[group]++] = addedCounts[bin];
            }
            seen[group] = true;
        }
    }

    private void makeRoom(int group) {
        Bins bins = Bins.sorted(values[group], counts[group], sizes[group]);
        if (2 * bins.size() > mostRoom && sizes[group] == mostRoom) {
            bins = bins.reducedTowards(mostRoom / 2);
        }
        int capacity = Math.min(mostRoom, Math.max(sizes[group], 2 * bins.size() + 2));
        room += capacity - values[group].length;
        values[group] = Arrays.copyOf(bins.values(), capacity);
        counts[group] = Arrays.copyOf(bins.counts(), capacity);
        sizes[group] = bins.size();
    }

    private List<Bins> binsOf(int from, int to, int most) {
        return IntStream.range(from, to)
                .mapToObj(group ->
                        Bins.sorted(values[group], counts[group], sizes[group]).reducedTo(most))
                .toList();
    }

    @Override
    protected Vector statesOf(int from, int to) {
        return Bins.toVector(binsOf(from, to, mostRoom / 2));
    }

    @Override
    protected Vector resultsOf(int from, int to) {
        return results.apply(binsOf(from, to, limit));
    }

    @Override
    public long bytesOf(int group) {
        return (long) Bins.BYTES_PER_BIN * sizes[group];
    }

    @Override
    public long ceilingBytes() {
        return (long) Bins.BYTES_PER_BIN * mostRoom;
    }

    @Override
    public long bytes() {
        return Bins.BYTES_PER_BIN * room + (long) BYTES_PER_GROUP * sizes.length;
    }
}
