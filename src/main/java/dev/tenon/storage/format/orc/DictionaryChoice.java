package dev.tenon.storage.format.orc;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.StringSet;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Judges from a column's first rows whether a dictionary pays. ORC asks only whether a fifth of them are repeats, which
 * one hot key or a join's runs of duplicates satisfy; it then builds a dictionary of millions.
 */
final class DictionaryChoice {
    /** Beyond this a dictionary leaves the processor's cache, and a stripe repeats each entry too seldom. */
    private static final int MOST_ENTRIES = 50_000;

    private DictionaryChoice() {}

    static boolean pays(List<BytesVector> sample) {
        StringSet values = new StringSet();
        int[] runs = new int[sample.stream().mapToInt(Vector::size).sum()];
        int previous = -1;
        for (BytesVector part : sample) {
            for (int row = 0; row < part.size(); row++) {
                if (!part.isNull(row)) {
                    int entry = values.add(part.data(), part.start(row), part.length(row));
                    // Neighbours that are equal say nothing about how often a value comes back.
                    runs[entry] += entry == previous ? 0 : 1;
                    previous = entry;
                }
            }
        }
        // Chao's estimate of the values not yet seen, from those seen once and twice.
        double once = (double) Arrays.stream(runs).filter(count -> count == 1).count();
        double twice = (double) Arrays.stream(runs).filter(count -> count == 2).count();
        return values.size() + once * (once - 1) / (2 * (twice + 1)) <= MOST_ENTRIES;
    }
}
