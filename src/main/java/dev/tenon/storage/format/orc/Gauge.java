package dev.tenon.storage.format.orc;

import static java.util.Objects.requireNonNull;
import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.DICTIONARY_DATA;
import static org.apache.orc.OrcProto.Stream.Kind.LENGTH;
import static org.apache.orc.OrcProto.Stream.Kind.PRESENT;

import dev.tenon.storage.format.orc.decode.DirectStrings;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.BitFieldReader;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RunLengthByteReader;
import org.apache.orc.impl.RunLengthIntegerReader;
import org.apache.orc.impl.RunLengthIntegerReaderV2;
import org.jspecify.annotations.Nullable;

/**
 * Runs ahead of the decoder of one column in a stripe, and tells from the lengths alone how many bytes each value will take.
 * Statistics cannot: they give averages. A string from a dictionary takes only its slice.
 */
final class Gauge {
    /** A dictionary that claims more than this many times its stored size is looked at before it is believed. */
    private static final int PLAUSIBLE_COMPRESSION = 8;

    private final TypeDescription type;
    private final boolean compressed;
    private final List<Gauge> children = new ArrayList<>();
    private final long fixedBytes;
    private final boolean varies;
    private final @Nullable BitFieldReader present;
    private final @Nullable IntegerReader lengths;
    private final @Nullable RunLengthByteReader tags;

    Gauge(TypeDescription type, StripeStreams streams) throws IOException {
        this.type = type;
        compressed = streams.isCompressed();
        int column = type.getId();
        for (TypeDescription child : type.getChildren() == null ? List.<TypeDescription>of() : type.getChildren()) {
            children.add(new Gauge(child, streams));
        }
        boolean hasDictionary = isBytes() && streams.hasDictionary(column);
        if (hasDictionary) {
            checkDictionary(streams, column);
        }
        lengths = isList() || (isBytes() && !hasDictionary) ? lengthsOf(streams, column) : null;
        varies = lengths != null || (!isList() && children.stream().anyMatch(child -> child.varies));
        fixedBytes = ownBytes() + (isList() ? 0 : fixedBytesOfChildren());
        InStream flags = varies ? streams.open(column, PRESENT) : null;
        present = flags == null ? null : new BitFieldReader(flags);
        tags = varies && type.getCategory() == TypeDescription.Category.UNION
                ? new RunLengthByteReader(streams.open(column, DATA))
                : null;
    }

    private boolean isList() {
        return type.getCategory() == TypeDescription.Category.LIST
                || type.getCategory() == TypeDescription.Category.MAP;
    }

    private boolean isBytes() {
        return switch (type.getCategory()) {
            case STRING, VARCHAR, CHAR, BINARY, Geometry, Geography -> true;
            default -> false;
        };
    }

    private int ownBytes() {
        return switch (type.getCategory()) {
            case TIMESTAMP, TIMESTAMP_INSTANT -> 2 * Long.BYTES;
            case DECIMAL -> type.getPrecision() <= Type.MAX_SHORT_PRECISION ? Long.BYTES : 2 * Long.BYTES;
            case STRUCT -> 1;
            default -> Long.BYTES;
        };
    }

    private long fixedBytesOfChildren() {
        return children.stream().mapToLong(Gauge::fixedBytes).sum();
    }

    private static @Nullable IntegerReader lengthsOf(StripeStreams streams, int column) throws IOException {
        InStream stream = streams.open(column, LENGTH);
        if (stream == null) {
            return null;
        }
        return switch (streams.getEncoding(column).getKind()) {
            case DIRECT, DICTIONARY -> new RunLengthIntegerReader(stream, false);
            case DIRECT_V2, DICTIONARY_V2 -> new RunLengthIntegerReaderV2(stream, false, false);
        };
    }

    /** The decoder allocates whatever the number of entries and their lengths say. */
    private static void checkDictionary(StripeStreams streams, int column) throws IOException {
        IntegerReader entries = lengthsOf(streams, column);
        int size = streams.getEncoding(column).getDictionarySize();
        long bytes = 0;
        for (int entry = 0; entries != null && entry < size; entry++) {
            bytes += nextLength(entries);
        }
        if (bytes > Batch.TARGET_BYTES + PLAUSIBLE_COMPRESSION * streams.storedBytes(column, DICTIONARY_DATA)) {
            requireNonNull(streams.open(column, DICTIONARY_DATA), "a dictionary is missing")
                    .skipNBytes(bytes);
        }
    }

    private static long nextLength(IntegerReader lengths) throws IOException {
        return DirectStrings.checked(lengths.next());
    }

    /** What every value takes, even a NULL. */
    long fixedBytes() {
        return fixedBytes;
    }

    /** Whether any value can take more. */
    boolean varies() {
        return varies;
    }

    /** Adds to each of these rows, which come next, the bytes that its value takes beyond those that every value does. */
    void addTo(long[] rowBytes, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            rowBytes[row] += next();
        }
    }

    void skip(long rows) throws IOException {
        take(rows);
    }

    /** Passes over values, and returns what they take beyond {@link #fixedBytes}. */
    private long take(long values) throws IOException {
        long bytes = 0;
        for (long value = 0; varies && value < values; value++) {
            bytes += next();
        }
        return bytes;
    }

    private long next() throws IOException {
        if (present != null && present.next() == 0) {
            return 0;
        }
        if (tags != null) {
            return children.get(Byte.toUnsignedInt(tags.next())).take(1);
        }
        long length = lengths == null ? 1 : nextLength(lengths);
        if (children.isEmpty()) {
            return length;
        }
        long bytes = 0;
        for (Gauge child : children) {
            bytes += child.take(length) + (lengths == null ? 0 : length * child.fixedBytes);
        }
        return bytes;
    }

    /** Moves to a row group, given each column's entry for it in the index. */
    void seek(IntFunction<PositionProvider> index) throws IOException {
        if (!varies) {
            return;
        }
        PositionProvider positions = index.apply(type.getId());
        if (present != null) {
            present.seek(positions);
        }
        if (tags != null) {
            tags.seek(positions);
        }
        if (lengths != null) {
            // The place in a string's bytes comes first: an offset and, if that is of a compressed block, one within
            // it.
            for (int skipped = 0; isBytes() && skipped < (compressed ? 2 : 1); skipped++) {
                positions.getNext();
            }
            lengths.seek(positions);
        }
        for (Gauge child : children) {
            child.seek(index);
        }
    }
}
