package dev.tenon.storage.format.orc.decode;

import static java.util.Objects.requireNonNull;
import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.LENGTH;
import static org.apache.orc.OrcProto.Stream.Kind.PRESENT;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.orc.FileFormatException;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Reads strings that have no dictionary. Their lengths come first, so that the caller can choose how many rows make a batch. */
public final class DirectStrings implements ColumnDecoder {
    private static final int NULL = -1;
    private static final int SKIPPED_AT_ONCE = 4096;

    private final Presence presence;
    private final Integers lengths;
    private final InStream data;

    /** The lengths of the first {@code measured} rows to come. */
    private int[] ahead = {};

    private int measured;

    DirectStrings(StripeData stripe, int column) throws IOException {
        presence = new Presence(stripe.open(column, PRESENT));
        lengths = new Integers(stripe.open(column, LENGTH), false);
        data = requireNonNull(stripe.open(column, DATA));
    }

    public static int checked(long length) throws FileFormatException {
        if (length < 0 || length > Integer.MAX_VALUE) {
            throw new FileFormatException("a value is said to have the length " + length);
        }
        return (int) length;
    }

    /** Adds to each of these rows, which come after those measured so far, the length of its string. */
    public void addTo(long[] rowBytes, int from, int to) throws IOException {
        ahead = ahead.length < to ? Arrays.copyOf(ahead, to) : ahead;
        PresentRows rows = presence.next(to - from);
        long[] present = new long[rows == null ? to - from : rows.count()];
        lengths.read(present, 0, present.length);
        for (int row = from, next = 0; row < to; row++) {
            ahead[row] = rows != null && !rows.has(row - from) ? NULL : checked(present[next++]);
            rowBytes[row] += Math.max(0, ahead[row]);
        }
        measured = to;
    }

    /** The first of the rows that have been measured. */
    @Override
    public Vector read(int size, int @Nullable [] rows) throws IOException {
        BytesVector all = readAll(size);
        return rows == null ? all : all.gather(rows, 0, rows.length);
    }

    private BytesVector readAll(int size) throws IOException {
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
        forget(size);
        byte[] bytes = new byte[end];
        if (data.readNBytes(bytes, 0, end) < end) {
            throw new EOFException("the strings of a column end too soon");
        }
        return new BytesVector(bytes, slices, nulls);
    }

    private void forget(int rows) {
        measured -= rows;
        System.arraycopy(ahead, rows, ahead, 0, measured);
    }

    @Override
    public void skip(long rows) throws IOException {
        int known = (int) Math.min(rows, measured);
        long bytes = 0;
        for (int row = 0; row < known; row++) {
            bytes += Math.max(0, ahead[row]);
        }
        forget(known);
        for (long rest = presence.skip(rows - known); rest > 0; rest -= SKIPPED_AT_ONCE) {
            long[] some = new long[(int) Math.min(rest, SKIPPED_AT_ONCE)];
            lengths.read(some, 0, some.length);
            for (long length : some) {
                bytes += checked(length);
            }
        }
        data.skipNBytes(bytes);
    }

    @Override
    public void seek(PositionProvider positions) throws IOException {
        presence.seek(positions);
        data.seek(positions);
        lengths.seek(positions);
        measured = 0;
    }
}
