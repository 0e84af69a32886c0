package dev.tenon.storage.format.parquet.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.storage.format.parquet.encoding.PageInput;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.parquet.encoding.ValueDecoder;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;

/** Reads the least and greatest value of a column's chunks as values of its declared type, where they can be trusted. */
final class Bounds {
    /** As {@link Values} gives them, but text as its bytes. Neither need be a value of the column, and NaN lies outside them. */
    record Range(Object least, Object greatest) {}

    private final Node.Leaf leaf;
    private final Type declared;
    private final Timekeeping time;
    private final boolean ordered;

    Bounds(Tail tail, Node.Leaf leaf, Type declared, Timekeeping time) {
        this.leaf = leaf;
        this.declared = declared;
        this.time = time;
        FileMetaData metadata = tail.metadata();
        // Arrow's first writer compared the bytes of decimals wrongly.
        ordered = leaf.column() < metadata.getColumn_ordersSize()
                && metadata.getColumn_orders().get(leaf.column()).isSetTYPE_ORDER()
                && !(leaf.type().kind() == Type.Kind.DECIMAL
                        && leaf.physical().isBytes()
                        && tail.writer().startsWith("parquet-cpp version"));
    }

    /** Whether reading makes no value NULL, and leaves values in their order. */
    boolean isUsable() {
        Type stored = leaf.type();
        if (stored.kind() == Type.Kind.TIMESTAMP) {
            return stored.equals(declared)
                    && leaf.physical() == Physical.INT64
                    && Meanings.clockOf(leaf, time).changesNothing();
        }
        return stored.equals(declared)
                || (stored.isIntegral()
                        && declared.isIntegral()
                        && Words.spareBits(declared) <= Words.spareBits(stored))
                || (stored.layout() == Type.Layout.BYTES
                        && (declared.equals(Type.STRING) || declared.kind() == Type.Kind.VARCHAR));
    }

    /** Or -1. */
    static long nullCount(ColumnMetaData chunk) {
        return chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count()
                ? chunk.getStatistics().getNull_count()
                : -1;
    }

    Optional<Range> of(ColumnMetaData chunk) {
        Statistics known = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
        if (ordered && known.isSetMin_value() && known.isSetMax_value()) {
            return range(known.getMin_value(), known.getMax_value());
        }
        // The older fields compare everything as signed, even the bytes of strings, and some writers filled them with
        // other rows' bytes.
        return known.isSetMin()
                        && known.isSetMax()
                        && !leaf.physical().isBytes()
                        && !leaf.annotation().unsigned()
                ? range(known.getMin(), known.getMax())
                : Optional.empty();
    }

    private Optional<Range> range(byte[] least, byte[] greatest) {
        return value(least)
                .flatMap(first -> value(greatest).map(last -> new Range(first, last)))
                .filter(range -> compare(range.least, range.greatest) <= 0);
    }

    private Optional<Object> value(byte[] bytes) {
        if (leaf.physical() != Physical.BYTE_ARRAY && bytes.length != Math.max(1, leaf.width())) {
            return Optional.empty();
        }
        Vector stored = leaf.physical().isBytes()
                ? Values.toRow(Type.BINARY, bytes)
                : ValueDecoder.of(Encoding.PLAIN, leaf.physical(), leaf.width(), PageInput.copyOf(bytes), 1)
                        .read(1);
        Vector read = Meanings.of(leaf, declared, time).orElseThrow().apply(stored);
        return Optional.ofNullable(Values.get(declared.isText() ? Type.BINARY : declared, read, 0))
                .filter(value -> !(value instanceof Double number && number.isNaN()));
    }

    /** For two values of one type. The zeros are equal, since writers do not keep them apart. */
    @SuppressWarnings("unchecked")
    static int compare(Object one, Object other) {
        if (one instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, other instanceof String text ? text.getBytes(UTF_8) : (byte[]) other);
        }
        if (one instanceof Double number) {
            return Double.compare(number + 0.0, (Double) other + 0.0);
        }
        return ((Comparable<Object>) one).compareTo(other);
    }
}
