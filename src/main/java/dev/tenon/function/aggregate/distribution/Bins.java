package dev.tenon.function.aggregate.distribution;

import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/** Distinct numbers in ascending order, each with how many rows it stands for. NaN is the greatest. */
record Bins(double[] values, long[] counts) {
    static final Bins NONE = new Bins(new double[0], new long[0]);

    /** The state of a group: its bins, in any order. */
    static final Type TYPE = Type.array(Type.struct(List.of(new Field("x", Type.DOUBLE), new Field("y", Type.BIGINT))));

    static final int BYTES_PER_BIN = Double.BYTES + Long.BYTES;

    /** Each number as a state of one bin. */
    static Vector ofEach(Vector numbers) {
        long[] slices = new long[numbers.size()];
        Arrays.setAll(slices, row -> Slices.of(row, 1));
        return new ListVector(
                new StructVector(slices.length, List.of(numbers, Words.compute(slices.length, null, row -> 1)), null),
                slices,
                null);
    }

    static Vector toVector(List<Bins> groups) {
        long[] slices = new long[groups.size()];
        int size = 0;
        for (int row = 0; row < slices.length; row++) {
            slices[row] = Slices.of(size, groups.get(row).size());
            size += groups.get(row).size();
        }
        long[] values = groups.stream()
                .flatMapToDouble(bins -> Arrays.stream(bins.values))
                .mapToLong(Double::doubleToRawLongBits)
                .toArray();
        long[] counts = groups.stream()
                .flatMapToLong(bins -> Arrays.stream(bins.counts))
                .toArray();
        return new ListVector(
                new StructVector(size, List.of(new LongVector(values, null), new LongVector(counts, null)), null),
                slices,
                null);
    }

    /** Of the first {@code size} values, which are in any order and may repeat. */
    static Bins sorted(double[] values, long[] counts, int size) {
        double[] distinct = new double[size];
        // Adding zero turns -0.0 into 0.0.
        Arrays.setAll(distinct, index -> values[index] + 0.0);
        Arrays.sort(distinct);
        int count = 0;
        for (double value : distinct) {
            if (count == 0 || Double.compare(value, distinct[count - 1]) != 0) {
                distinct[count++] = value;
            }
        }
        long[] totals = new long[count];
        for (int index = 0; index < size; index++) {
            totals[Arrays.binarySearch(distinct, 0, count, values[index] + 0.0)] += counts[index];
        }
        return new Bins(Arrays.copyOf(distinct, count), totals);
    }

    int size() {
        return values.length;
    }

    private long rows() {
        return Arrays.stream(counts).sum();
    }

    /** The value of the row at a place, counted from 0. */
    private double at(long place) {
        int bin = 0;
        for (long passed = counts[0]; passed <= place; passed += counts[bin]) {
            bin++;
        }
        return values[bin];
    }

    /** Between the two rows that are nearest to that fraction of the way from the first to the last. */
    double continuous(double fraction) {
        double place = fraction * (rows() - 1);
        double below = at((long) Math.floor(place));
        double above = at((long) Math.ceil(place));
        return below == above ? below : (Math.ceil(place) - place) * below + (place - Math.floor(place)) * above;
    }

    /** The first value that has that fraction of the rows at or before it. The product is decimal, since 0.07 * 100 is over 7 as a double. */
    double discrete(double fraction) {
        long rows = BigDecimal.valueOf(fraction)
                .multiply(BigDecimal.valueOf(rows()))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        return at(Math.max(0, rows - 1));
    }

    /** Hive's estimate, which takes a bin's rows to lie evenly between its value and that of the bin before. */
    double estimated(double fraction) {
        double rows = (double) rows();
        int bin = 0;
        long before = 0;
        while ((before + counts[bin]) / rows < fraction) {
            before += counts[bin++];
        }
        return bin == 0
                ? values[0]
                : values[bin - 1] + (fraction * rows - before) * (values[bin] - values[bin - 1]) / counts[bin];
    }

    /** Joins the nearest bins until there are few enough. */
    Bins reducedTo(int limit) {
        Bins bins = this;
        while (bins.size() > limit) {
            bins = bins.reducedTowards(limit);
        }
        return bins;
    }

    /**
     * Takes as many of the narrowest gaps as there are bins too many, and replaces the two bins beside each by one at their mean.
     * No bin is joined twice, so this may go only half of the way.
     */
    Bins reducedTowards(int limit) {
        int excess = size() - limit;
        double[] gaps = new double[size() - 1];
        Arrays.setAll(gaps, bin -> values[bin + 1] - values[bin]);
        Arrays.sort(gaps);
        double widest = gaps[excess - 1];
        // Of the gaps that tie for the widest, only so many are taken that none of the narrower ones is left out.
        int ties = (int) Arrays.stream(gaps, 0, excess)
                .filter(gap -> Double.compare(gap, widest) == 0)
                .count();
        double[] means = new double[size()];
        long[] rows = new long[size()];
        int count = 0;
        int bin = 0;
        while (bin < size()) {
            int order = bin + 1 == size() ? 1 : Double.compare(values[bin + 1] - values[bin], widest);
            if (order < 0 || (order == 0 && ties-- > 0)) {
                rows[count] = counts[bin] + counts[bin + 1];

                means[count] = (values[bin] * counts[bin] + values[bin + 1] * counts[bin + 1]) / rows[count];
                count++;
                bin += 2;
            } else {
                rows[count] = counts[bin];
                means[count++] = values[bin++];
            }
        }
        return new Bins(Arrays.copyOf(means, count), Arrays.copyOf(rows, count));
    }
}
