package dev.tenon.vector;

import org.jspecify.annotations.Nullable;

/** Lists as {@link Slices} of one vector of elements. The slice of a NULL row means nothing, but lies within it. */
public record ListVector(Vector elements, long[] slices, boolean @Nullable [] nulls) implements Vector {
    /** Elements are measured this many at a time. */
    private static final int PIECE = 4096;

    private static final int SHORT = 32;

    @Override
    public int size() {
        return slices.length;
    }

    public int start(int row) {
        return Slices.start(slices[row]);
    }

    public int length(int row) {
        return Slices.length(slices[row]);
    }

    @Override
    public ListVector gather(int[] rows, int offset, int count) {
        return new ListVector(
                elements, Rows.gather(slices, rows, offset, count), Nulls.gather(nulls, rows, offset, count));
    }

    @Override
    public ListVector withNulls(boolean @Nullable [] newNulls) {
        return new ListVector(elements, slices, newNulls);
    }

    @Override
    public long logicalBytes() {
        return (long) Long.BYTES * slices.length + Nulls.bytes(nulls) + elementBytes();
    }

    /** A join or a window may repeat one long list in every row, so a repeat is not measured again. */
    private long elementBytes() {
        if (elements.size() > 0 && (elements instanceof LongVector || elements instanceof PairVector)) {
            return Slices.totalLength(slices) * (elements.logicalBytes() / elements.size());
        }
        int[] piece = new int[(int) Math.min(PIECE, Slices.totalLength(slices))];
        int count = 0;
        long bytes = 0;
        for (int row = 0, repeats; row < slices.length; row += repeats) {
            repeats = 1;
            while (length(row) > SHORT && row + repeats < slices.length && slices[row + repeats] == slices[row]) {
                repeats++;
            }
            if (repeats > 1) {
                bytes += repeats * new ListVector(elements, new long[] {slices[row]}, null).elementBytes();
                continue;
            }
            for (int index = 0; index < length(row); index++) {
                piece[count++] = start(row) + index;
                if (count == piece.length) {
                    bytes += elements.gather(piece, 0, count).logicalBytes();
                    count = 0;
                }
            }
        }
        return bytes + elements.gather(piece, 0, count).logicalBytes();
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * slices.length + Nulls.bytes(nulls) + elements.retainedBytes();
    }

    /** The same lists with their elements end to end, in the order of the rows. */
    public ListVector packed() {
        int[] picked = new int[Math.toIntExact(Slices.totalLength(slices))];
        int count = 0;
        for (int row = 0; row < slices.length; row++) {
            for (int index = 0; index < length(row); index++) {
                picked[count++] = start(row) + index;
            }
        }
        return new ListVector(elements.gather(picked, 0, count), Slices.packed(slices), nulls);
    }

    @Override
    public ListVector compact() {
        ListVector packed = packed();
        return new ListVector(packed.elements.compact(), packed.slices, nulls);
    }
}
