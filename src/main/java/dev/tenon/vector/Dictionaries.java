package dev.tenon.vector;

import dev.tenon.common.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the dictionaries of rows that are about to be visited out of order. Each stripe of a table has its own, so a
 * partition of a large table brings the same few strings many times over. While the rows are in order, one dictionary at
 * a time is in the processor's cache. Afterwards, every row would miss it.
 *
 * <pre>
 *   red blue | blue red green | green red   becomes   red blue green
 * </pre>
 */
public final class Dictionaries {
    /** Less than this stays in the cache as it is. */
    private static final long LEAST_BYTES = 256 * Units.KB;

    private static final int LEAST_USES_PER_BYTE = 2;

    private Dictionaries() {}

    /** Has the rows of {@link Batch#concatenate}, and retains no more. */
    public static Batch concatenate(List<Batch> batches) {
        return Batch.concatenate(batches, Dictionaries::concatenateColumn);
    }

    private static Vector concatenateColumn(List<Vector> parts) {
        Vector merged = parts.get(0) instanceof BytesVector
                ? tryToMerge(parts.stream().map(BytesVector.class::cast).toList())
                : null;
        return merged == null ? Vectors.concatenate(parts) : merged;
    }

    /** Gives up as soon as the strings prove too many, or take more memory than a copy of the arrays would. */
    private static @Nullable BytesVector tryToMerge(List<BytesVector> parts) {
        List<byte[]> arrays = parts.stream().map(BytesVector::data).distinct().toList();
        long stored = arrays.stream().mapToLong(array -> array.length).sum();
        if (arrays.size() == 1 || stored < LEAST_BYTES || usedBytes(parts) < LEAST_USES_PER_BYTE * stored) {
            return null;
        }
        StringSet strings = new StringSet();
        int size = Math.toIntExact(parts.stream().mapToLong(Vector::size).sum());
        long[] slices = new long[size];
        int position = 0;
        for (BytesVector part : parts) {
            add(part, strings, slices, position);
            if (strings.size() > KnownSlices.MOST_SLOTS || strings.peakBytes() > stored) {
                return null;
            }
            position += part.size();
        }
        return new BytesVector(strings.data(), slices, Vectors.concatenateNulls(parts, size));
    }

    private static long usedBytes(List<BytesVector> parts) {
        return parts.stream()
                .mapToLong(part -> Slices.totalLength(part.slices()))
                .sum();
    }

    private static void add(BytesVector part, StringSet strings, long[] slices, int position) {
        strings.expectOften(part.data());
        for (int row = 0; row < part.size(); row++) {
            if (!part.isNull(row)) {
                int entry = strings.add(part.data(), part.start(row), part.length(row));
                slices[position + row] = Slices.of(strings.start(entry), part.length(row));
            }
        }
    }
}
