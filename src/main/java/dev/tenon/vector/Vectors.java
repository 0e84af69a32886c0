package dev.tenon.vector;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes vectors of any layout. */
public final class Vectors {
    private Vectors() {}

    public static Vector allNull(Type type, int size) {
        boolean[] nulls = Nulls.all(size);
        return switch (type.layout()) {
            case LONG -> new LongVector(new long[size], nulls);
            case PAIR -> new PairVector(new long[size], new long[size], nulls);
            case BYTES -> new BytesVector(new byte[0], new long[size], nulls);
            case LIST -> new ListVector(allNull(type.elementType(), 0), new long[size], nulls);
            case STRUCT ->
                new StructVector(
                        size,
                        type.memberTypes().stream()
                                .map(member -> allNull(member, size))
                                .toList(),
                        nulls);
        };
    }

    /** The first row of {@code vector}, {@code size} times. */
    public static Vector repeat(Vector vector, int size) {
        return vector.gather(new int[size], 0, size);
    }

    /** The rows of one or more vectors of one type, end to end. The result retains no more than the parts did. */
    public static Vector concatenate(List<? extends Vector> parts) {
        Vector first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        int size = Math.toIntExact(parts.stream().mapToLong(Vector::size).sum());
        boolean[] nulls = concatenateNulls(parts, size);
        if (first instanceof LongVector) {
            return new LongVector(concatenateWords(parts, size, part -> ((LongVector) part).values()), nulls);
        }
        if (first instanceof PairVector) {
            return new PairVector(
                    concatenateWords(parts, size, part -> ((PairVector) part).high()),
                    concatenateWords(parts, size, part -> ((PairVector) part).low()),
                    nulls);
        }
        if (first instanceof BytesVector) {
            return concatenateBytes(parts.stream().map(BytesVector.class::cast).toList(), size, nulls);
        }
        if (first instanceof ListVector) {
            return concatenateLists(parts.stream().map(ListVector.class::cast).toList(), size, nulls);
        }
        List<Vector> members = IntStream.range(
                        0, ((StructVector) first).members().size())
                .mapToObj(member -> concatenate(parts.stream()
                        .map(part -> ((StructVector) part).members().get(member))
                        .toList()))
                .toList();
        return new StructVector(size, members, nulls);
    }

    static boolean @Nullable [] concatenateNulls(List<? extends Vector> parts, int size) {
        boolean[] all = null;
        int position = 0;
        for (Vector part : parts) {
            boolean[] nulls = part.nulls();
            if (nulls != null) {
                all = all == null ? new boolean[size] : all;
                System.arraycopy(nulls, 0, all, position, nulls.length);
            }
            position += part.size();
        }
        return all;
    }

    private static long[] concatenateWords(List<? extends Vector> parts, int size, Function<Vector, long[]> wordsOf) {
        long[] all = new long[size];
        int position = 0;
        for (Vector part : parts) {
            System.arraycopy(wordsOf.apply(part), 0, all, position, part.size());
            position += part.size();
        }
        return all;
    }

    private static BytesVector concatenateBytes(List<BytesVector> parts, int size, boolean @Nullable [] nulls) {
        // Parts that share a dictionary go on sharing one copy of it.
        IdentityHashMap<byte[], Integer> starts = new IdentityHashMap<>();
        long[] slices = new long[size];
        int length = 0;
        int position = 0;
        for (BytesVector part : parts) {
            Integer start = starts.putIfAbsent(part.data(), length);
            Slices.copyShifted(part.slices(), start == null ? length : start, slices, position);
            length = Math.addExact(length, start == null ? part.data().length : 0);
            position += part.size();
        }
        if (starts.size() == 1) {
            return new BytesVector(parts.get(0).data(), slices, nulls);
        }
        byte[] data = new byte[length];
        starts.forEach((source, start) -> System.arraycopy(source, 0, data, start, source.length));
        return new BytesVector(data, slices, nulls);
    }

    private static ListVector concatenateLists(List<ListVector> parts, int size, boolean @Nullable [] nulls) {
        long[] slices = new long[size];
        int elements = 0;
        int position = 0;
        for (ListVector part : parts) {
            Slices.copyShifted(part.slices(), elements, slices, position);
            elements += part.elements().size();
            position += part.size();
        }
        return new ListVector(
                concatenate(parts.stream().map(ListVector::elements).toList()), slices, nulls);
    }

    /** Adds about the {@linkplain Vector#logicalBytes logical size} of each row to its entry. */
    public static void addRowBytes(Vector vector, long[] bytes) {
        if (vector instanceof StructVector structs) {
            structs.members().forEach(member -> addRowBytes(member, bytes));
        } else if (vector instanceof ListVector stored) {
            ListVector lists = stored.packed();
            long[] elements = new long[lists.elements().size()];
            addRowBytes(lists.elements(), elements);
            for (int row = 0; row < bytes.length; row++) {
                bytes[row] += Long.BYTES;
                for (int index = 0; index < lists.length(row); index++) {
                    bytes[row] += elements[lists.start(row) + index];
                }
            }
        } else {
            int width = vector instanceof PairVector ? 2 * Long.BYTES : Long.BYTES;
            for (int row = 0; row < bytes.length; row++) {
                bytes[row] += width + (vector instanceof BytesVector strings ? strings.length(row) : 0);
            }
        }
    }

    /** One row's part of {@link Vector#logicalBytes}, apart from its NULL flag. */
    public static long bytesAt(Vector vector, int row) {
        if (vector instanceof BytesVector strings) {
            return (long) Long.BYTES + strings.length(row);
        }
        if (vector instanceof LongVector) {
            return Long.BYTES;
        }
        return vector instanceof PairVector
                ? 2 * Long.BYTES
                : vector.gather(new int[] {row}, 0, 1).logicalBytes();
    }
}
