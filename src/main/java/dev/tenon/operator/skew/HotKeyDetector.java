package dev.tenon.operator.skew;

import dev.tenon.plan.task.TaskSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import org.jspecify.annotations.Nullable;

/**
 * Decides, in a task that writes a shuffle, which keys to keep out of it.
 *
 * <p>A task sees only its own split, so it guesses: a key that has passed its split's part of the line is taken to be hot.
 * Waiting for the whole line would let every task leak that many rows into one partition. Three things keep even data from
 * being guessed hot: a floor under the bar, a bar that doubles as guesses pile up, and the rule that a key which came as one
 * unbroken run, as in sorted input, probably lies in this split alone.
 */
final class HotKeyDetector {
    /** Below this many rows or samples, chance alone makes keys look frequent. */
    private static final int LEAST_EVIDENCE = 64;

    private static final int MAX_STRIDE = 32;
    private static final int GUESSES_PER_DOUBLING = 256;

    private final HashIndex hot;
    private final @Nullable FrequentKeys sketch;
    private final long line;
    private final long rowBytes;
    /** The sketch sees one row in this many, which makes it nearly free. */
    private final int stride;

    private long bar;
    private int guesses;
    private long samples;
    private int nextSample;
    private long runHash;
    private long runRows;

    HotKeyDetector(TaskSpec.Diversion diversion) {
        hot = HashIndex.of(diversion.hotKeys());
        line = diversion.line();
        rowBytes = diversion.rowBytes();
        sketch = line == TaskSpec.Diversion.NEVER ? null : new FrequentKeys(diversion.counters());
        bar = Math.max(line / diversion.producers(), Math.min(line, LEAST_EVIDENCE));
        stride = (int) Math.max(1, Math.min(MAX_STRIDE, bar / LEAST_EVIDENCE));
    }

    /** Counts a batch's keys, and returns all that are hot so far. */
    HashIndex observe(Batch batch, long[] hashes, boolean @Nullable [] unmatchable) {
        if (sketch != null && hashes.length > 0) {
            // Wide rows are few, so more of them are looked at.
            int step = (int) Math.max(1, stride / Math.max(1, batch.logicalBytes() / hashes.length / rowBytes));
            int row = Math.min(nextSample, 2 * step - 2);
            while (row < hashes.length) {
                if (unmatchable == null || !unmatchable[row]) {
                    long weight = step * Math.max(1, batch.bytesAt(row) / rowBytes);
                    count(hashes[row], weight, sketch.add(hashes[row], weight));
                }
                // Uneven steps, so that a key which recurs at a fixed period cannot hide between them.
                row += 1 + Hashing.slot(Hashing.mix(samples++), 2 * step - 1);
            }
            nextSample = row - hashes.length;
        }
        return hot;
    }

    private void count(long hash, long weight, long rows) {
        runRows = hash == runHash ? runRows + weight : weight;
        runHash = hash;
        boolean unbroken = runRows >= rows;
        if (rows > (unbroken ? Math.max(line, bar) : bar) && !hot.contains(hash)) {
            hot.add(hash);
            if (++guesses % GUESSES_PER_DOUBLING == 0) {
                bar *= 2;
            }
        }
    }

    byte[] sketchBytes() {
        return sketch == null ? new byte[0] : sketch.toBytes();
    }
}
