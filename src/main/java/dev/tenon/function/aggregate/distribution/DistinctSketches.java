package dev.tenon.function.aggregate.distribution;

import dev.tenon.function.define.Accumulator;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.KeyFormat;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.jspecify.annotations.Nullable;

/** A HyperLogLog sketch for each group. The library hashes with a fixed seed, so the same values give the same estimate. */
final class DistinctSketches extends Accumulator.Sized {
    /** 16,384 registers, for a standard error of 0.8%. */
    private static final int REGISTER_BITS = 14;

    private static final int BYTES_PER_GROUP = 128;

    private final KeyFormat format;
    private @Nullable Union[] sketches = new Union[0];
    private long sketchBytes;

    DistinctSketches(Type argument) {
        format = KeyFormat.leading(List.of(argument));
    }

    @Override
    protected void resize(int capacity) {
        sketches = Arrays.copyOf(sketches, capacity);
    }

    /** The state of one row is just its key's hash. Any sketch with a value is longer. */
    @Override
    protected Vector rowStates(List<Vector> arguments) {
        long[] hashes =
                format.keysOf(new Batch(arguments.get(0).size(), arguments)).hashes();
        ByteBuffer data = ByteBuffer.allocate(Long.BYTES * hashes.length);
        data.asLongBuffer().put(hashes);
        long[] slices = new long[hashes.length];
        Arrays.setAll(slices, row -> Slices.of(Long.BYTES * row, Long.BYTES));
        return new BytesVector(data.array(), slices, null);
    }

    @Override
    protected void mergePresent(Vector states, int[] groups) {
        BytesVector added = (BytesVector) states;
        ByteBuffer data = ByteBuffer.wrap(added.data());
        for (int row = 0; row < groups.length; row++) {
            Union sketch = sketches[groups[row]];
            if (sketch == null) {
                sketch = new Union(REGISTER_BITS);
                sketches[groups[row]] = sketch;
                seen[groups[row]] = true;
            } else {
                sketchBytes -= sketch.getUpdatableSerializationBytes();
            }
            if (added.length(row) == Long.BYTES) {
                sketch.update(data.getLong(added.start(row)));
            } else {
                sketch.update(HllSketch.heapify(added.bytesAt(row)));
            }
            sketchBytes += sketch.getUpdatableSerializationBytes();
        }
    }

    @Override
    protected Vector statesOf(int from, int to) {
        BytesBuilder states = new BytesBuilder(to - from);
        for (int group = from; group < to; group++) {
            Union sketch = sketches[group];
            if (sketch != null) {
                byte[] bytes = sketch.getResult().toCompactByteArray();
                states.append(bytes, 0, bytes.length);
                states.endRow(group - from);
            }
        }
        return states.build(null);
    }

    /** Unlike the library's usual estimate, the composite one does not depend on the order of the values. */
    @Override
    protected Vector resultsOf(int from, int to) {
        return Words.compute(to - from, null, row -> {
            Union sketch = sketches[from + row];
            return sketch == null ? 0 : Math.round(sketch.getCompositeEstimate());
        });
    }

    @Override
    public long bytesOf(int group) {
        Union sketch = sketches[group];
        return sketch == null ? 0 : sketch.getUpdatableSerializationBytes();
    }

    @Override
    public long ceilingBytes() {
        return 1L << REGISTER_BITS;
    }

    @Override
    public long bytes() {
        return sketchBytes + (long) BYTES_PER_GROUP * sketches.length;
    }
}
