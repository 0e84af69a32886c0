package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.StringSet;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * What a column's first rows say of a dictionary. ORC asks only whether a fifth of them are repeats, which one hot key or a join's
 * runs of duplicates satisfy; it then builds a dictionary of millions.
 *
 * @param staysSmall whether the whole column seems to have few enough values
 */
public record DictionaryChoice(double distinctShare, boolean staysSmall) {
    /** Beyond this a dictionary leaves the processor's cache, and a stripe repeats each entry too seldom. */
    private static final int MOST_ENTRIES = 50_000;

    public static DictionaryChoice of(List<BytesVector> sample) {
        StringSet values = new StringSet();
        int[] runs = new int[sample.stream().mapToInt(Vector::size).sum()];
        int previous = -1;
        int present = 0;
        for (BytesVector part : sample) {
            for (int row = 0; row < part.size(); row++) {
                if (!part.isNull(row)) {
                    int entry = values.add(part.data(), part.start(row), part.length(row));
                    // Neighbours that are equal say nothing about how often a value comes back.
                    runs[entry] += entry == previous ? 0 : 1;
                    previous = entry;
                    present++;
                }
            }
        }
        // Chao's estimate of the values not yet seen, from those seen once and twice.
        double once = (double) Arrays.stream(runs).filter(count -> count == 1).count();
        double twice = (double) Arrays.stream(runs).filter(count -> count == 2).count();
        return new DictionaryChoice(
                (double) values.size() / Math.max(1, present),
                values.size() + once * (once - 1) / (2 * (twice + 1)) <= MOST_ENTRIES);
    }
}
