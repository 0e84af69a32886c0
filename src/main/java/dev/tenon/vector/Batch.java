package dev.tenon.vector;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run of rows as one vector per column. It has a size of its own, since it may have no columns. */
public record Batch(int size, List<Vector> columns) {
    /** Whatever makes batches keeps their logical size near this, unless one row alone is larger. */
    public static final long TARGET_BYTES = 2 << 20;

    /** A batch that was aimed at the target is cut only if it turns out larger than this. */
    public static final long LARGEST_BYTES = TARGET_BYTES * 3 / 2;

    public static Batch empty(List<Type> types) {
        return new Batch(0, types.stream().map(type -> Vectors.allNull(type, 0)).toList());
    }

    /** The rows of one or more batches, end to end. */
    public static Batch concatenate(List<Batch> parts) {
        return concatenate(parts, Vectors::concatenate);
    }

    static Batch concatenate(List<Batch> parts, Function<List<Vector>, Vector> ofColumn) {
        List<Vector> columns = IntStream.range(0, parts.get(0).columns.size())
                .mapToObj(index -> ofColumn.apply(
                        parts.stream().map(part -> part.column(index)).toList()))
                .toList();
        return new Batch(Math.toIntExact(parts.stream().mapToLong(Batch::size).sum()), columns);
    }

    public Vector column(int index) {
        return columns.get(index);
    }

    public Batch gather(int[] rows, int offset, int count) {
        List<Vector> picked = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            picked.add(column.gather(rows, offset, count));
        }
        return new Batch(count, picked);
    }

    /** Keeps the given rows, which are distinct and in order. */
    public Batch select(int[] rows) {
        return rows.length == size ? this : gather(rows, 0, rows.length);
    }

    public Batch slice(int first, int count) {
        return count == size ? this : gather(Rows.range(first, count), 0, count);
    }

    public Batch with(Vector column) {
        return new Batch(
                size, Stream.concat(columns.stream(), Stream.of(column)).toList());
    }

    public Batch compact() {
        return new Batch(size, columns.stream().map(Vector::compact).toList());
    }

    /** For holding on to. A few rows picked from a hash table would otherwise keep all its strings alive. */
    public Batch compactIfSparse() {
        return retainedBytes() > 2 * logicalBytes() ? compact() : this;
    }

    public long logicalBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.logicalBytes();
        }
        return bytes;
    }

    public long bytesAt(int row) {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += Vectors.bytesAt(column, row);
        }
        return bytes;
    }

    /** {@link #bytesAt} each row, a column at a time. */
    public long[] rowBytes() {
        long[] bytes = new long[size];
        for (Vector column : columns) {
            for (int row = 0; row < size; row++) {
                bytes[row] += Vectors.bytesAt(column, row);
            }
        }
        return bytes;
    }

    public long retainedBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    /** Hands over the rows in order, in pieces that are single rows or no larger than {@code maxBytes}. */
    public void forEachPiece(long maxBytes, BatchSink sink) throws IOException {
        if (size > 1 && logicalBytes() > maxBytes) {
            slice(0, size / 2).forEachPiece(maxBytes, sink);
            slice(size / 2, size - size / 2).forEachPiece(maxBytes, sink);
        } else if (size > 0) {
            sink.accept(this);
        }
    }
}
