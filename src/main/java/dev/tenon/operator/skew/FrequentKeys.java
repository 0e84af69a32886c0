package dev.tenon.operator.skew;

import java.util.Arrays;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.LongsSketch;
import org.apache.datasketches.memory.Memory;

/** Lower bounds on the row counts of the most frequent key hashes, in fixed space. Those of several tasks can be merged. */
public final class FrequentKeys {
    private final LongsSketch sketch;

    public FrequentKeys(int counters) {
        sketch = new LongsSketch(Integer.highestOneBit(Math.max(counters, 512) - 1) * 2);
    }

    /** Returns how many rows the key now has at least. */
    long add(long hash, long rows) {
        sketch.update(hash, rows);
        return sketch.getLowerBound(hash);
    }

    public void merge(byte[] other) {
        sketch.merge(LongsSketch.getInstance(Memory.wrap(other)));
    }

    /**
     * The keys that are probably over the line. Sampling and the sketch both err, and a wrong guess costs only time, so
     * coming near the line is enough.
     */
    public long[] near(long line) {
        long bar = line - line / 4;
        return Arrays.stream(sketch.getFrequentItems(bar, ErrorType.NO_FALSE_POSITIVES))
                .filter(row -> row.getLowerBound() > bar)
                .mapToLong(LongsSketch.Row::getItem)
                .toArray();
    }

    byte[] toBytes() {
        return sketch.toByteArray();
    }
}
