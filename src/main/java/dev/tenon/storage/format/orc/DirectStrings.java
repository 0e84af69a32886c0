package dev.tenon.storage.format.orc;

import static java.util.Objects.requireNonNull;
import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.LENGTH;
import static org.apache.orc.OrcProto.Stream.Kind.PRESENT;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.hadoop.io.IOUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.BitFieldReader;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/**
 * Reads a top-level STRING that has no dictionary. For short strings, decoding the lengths is most of the work, so it should not
 * be done once by a {@link Gauge} and again by ORC.
 */
final class DirectStrings implements Lookahead {
    private static final int NULL = -1;

    private final int column;
    private final @Nullable BitFieldReader present;
    private final IntegerReader lengths;
    private final InStream data;

    /** The lengths of the first {@code measured} rows to come. */
    private final int[] ahead;

    private int measured;

    static boolean canRead(TypeDescription type, StripeStreams streams) {
        return type.getCategory() == TypeDescription.Category.STRING
                && type.getParent() != null
                && !streams.hasDictionary(type.getId())
                && streams.storedBytes(type.getId(), DATA) > 0
                && streams.storedBytes(type.getId(), LENGTH) > 0;
    }

    DirectStrings(int column, StripeStreams streams, int batchRows) throws IOException {
        this.column = column;
        InStream flags = streams.open(column, PRESENT);
        present = flags == null ? null : new BitFieldReader(flags);
        lengths = requireNonNull(Gauge.lengthsOf(streams, column));
        data = requireNonNull(streams.open(column, DATA));
        ahead = new int[batchRows];
    }

    private int nextLength() throws IOException {
        return present != null && present.next() == 0 ? NULL : (int) Gauge.nextLength(lengths);
    }

    @Override
    public void addTo(long[] rowBytes, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            ahead[row] = nextLength();
            rowBytes[row] += Math.max(0, ahead[row]);
        }
        measured = to;
    }

    /** The first of the rows that have been measured. */
    BytesVector read(int size) throws IOException {
        long[] slices = new long[size];
        boolean[] nulls = null;
        int end = 0;
        for (int row = 0; row < size; row++) {
            if (ahead[row] == NULL) {
                nulls = nulls == null ? new boolean[size] : nulls;
                nulls[row] = true;
            } else {
                slices[row] = Slices.of(end, ahead[row]);
                end += ahead[row];
            }
        }
        measured -= size;
        System.arraycopy(ahead, size, ahead, 0, measured);
        byte[] bytes = new byte[end];
        IOUtils.readFully(data, bytes, 0, end);
        return new BytesVector(bytes, slices, nulls);
    }

    @Override
    public void seek(IntFunction<PositionProvider> index) throws IOException {
        PositionProvider positions = index.apply(column);
        if (present != null) {
            present.seek(positions);
        }
        data.seek(positions);
        lengths.seek(positions);
    }

    @Override
    public void skip(long rows) throws IOException {
        long bytes = 0;
        for (long row = 0; row < rows; row++) {
            bytes += Math.max(0, nextLength());
        }
        data.skipNBytes(bytes);
    }
}
