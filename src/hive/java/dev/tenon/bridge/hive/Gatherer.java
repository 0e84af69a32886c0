package dev.tenon.bridge.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.value.DecimalBuilder;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ByteObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.FloatObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ShortObjectInspector;
import org.apache.hadoop.io.BinaryComparable;
import org.jspecify.annotations.Nullable;

/** Makes a vector of Hive's objects. It copies each at once, since Hive's code uses them again. */
final class Gatherer {
    private final Type type;
    private final ObjectInspector inspector;

    /** For the elements of a list, the keys and values of a map, or the members of a struct or a union. */
    private final List<Gatherer> parts = new ArrayList<>();

    private final List<BigDecimal> decimals = new ArrayList<>();
    private boolean[] nulls = new boolean[16];

    /** A value, a slice, a union's tag, or the seconds of a time. */
    private long[] words = new long[16];

    private long[] nanos = new long[16];
    private byte[] data = new byte[0];
    private int dataLength;
    private int size;

    Gatherer(ObjectInspector inspector) {
        this.inspector = inspector;
        type = Inspectors.typeOf(inspector);
        List<ObjectInspector> within = switch (inspector.getCategory()) {
            case PRIMITIVE -> List.of();
            case LIST -> List.of(((ListObjectInspector) inspector).getListElementObjectInspector());
            case MAP ->
                List.of(
                        ((MapObjectInspector) inspector).getMapKeyObjectInspector(),
                        ((MapObjectInspector) inspector).getMapValueObjectInspector());
            case STRUCT ->
                fields().stream().map(StructField::getFieldObjectInspector).toList();
            case UNION -> ((UnionObjectInspector) inspector).getObjectInspectors();
        };
        within.forEach(part -> parts.add(new Gatherer(part)));
    }

    private List<? extends StructField> fields() {
        return ((StructObjectInspector) inspector).getAllStructFieldRefs();
    }

    Type type() {
        return type;
    }

    int size() {
        return size;
    }

    long bytes() {
        long bytes = (long) Long.BYTES * size + dataLength;
        for (Gatherer part : parts) {
            bytes += part.bytes();
        }
        return bytes;
    }

    void add(@Nullable Object value) {
        if (size == words.length) {
            words = Arrays.copyOf(words, 2 * size);
            nanos = Arrays.copyOf(nanos, 2 * size);
            nulls = Arrays.copyOf(nulls, 2 * size);
        }
        words[size] = 0;
        nanos[size] = 0;
        nulls[size] = value == null || !put(value);
        if (nulls[size] && type.layout() == Type.Layout.STRUCT) {
            parts.forEach(part -> part.add(null));
        }
        size++;
    }

    /** Returns false if the object stands for NULL. */
    private boolean put(Object value) {
        return switch (type.kind()) {
            case VOID -> false;
            case BOOLEAN -> word(((BooleanObjectInspector) inspector).get(value) ? 1 : 0);
            case TINYINT -> word(((ByteObjectInspector) inspector).get(value));
            case SMALLINT -> word(((ShortObjectInspector) inspector).get(value));
            case INT -> word(((IntObjectInspector) inspector).get(value));
            case BIGINT -> word(((LongObjectInspector) inspector).get(value));
            case FLOAT -> word(Double.doubleToRawLongBits(((FloatObjectInspector) inspector).get(value)));
            case DOUBLE -> word(Double.doubleToRawLongBits(((DoubleObjectInspector) inspector).get(value)));
            case DATE ->
                word(((DateObjectInspector) inspector)
                        .getPrimitiveJavaObject(value)
                        .toEpochDay());
            case DECIMAL -> plain(value) instanceof HiveDecimal decimal && decimals.add(decimal.bigDecimalValue());
            case STRING, BINARY ->
                ((PrimitiveObjectInspector) inspector).getPrimitiveWritableObject(value)
                                instanceof BinaryComparable bytes
                        && bytes(bytes.getBytes(), bytes.getLength());
            case VARCHAR -> plain(value) instanceof HiveVarchar text && text(text.getValue());
            case CHAR -> plain(value) instanceof HiveChar text && text(text.getStrippedValue());
            case TIMESTAMP -> plain(value) instanceof Timestamp time && time(time.toEpochSecond(), time.getNanos());
            case INSTANT -> plain(value) instanceof TimestampTZ time && time(time.getEpochSecond(), time.getNanos());
            case INTERVAL ->
                plain(value) instanceof HiveIntervalDayTime span
                        && span(Duration.ofSeconds(span.getTotalSeconds(), span.getNanos()));
            case ARRAY -> list(((ListObjectInspector) inspector).getList(value));
            case MAP -> map(((MapObjectInspector) inspector).getMap(value));
            case STRUCT -> struct(value);
            case UNION -> union((UnionObjectInspector) inspector, value);
        };
    }

    private @Nullable Object plain(Object value) {
        return ((PrimitiveObjectInspector) inspector).getPrimitiveJavaObject(value);
    }

    private boolean word(long word) {
        words[size] = word;
        return true;
    }

    @SuppressWarnings("JavaDurationGetSecondsGetNano") // The seconds are taken too.
    private boolean span(Duration span) {
        return time(span.toSeconds(), span.getNano());
    }

    private boolean time(long seconds, int nanoseconds) {
        nanos[size] = nanoseconds;
        return word(seconds);
    }

    private boolean text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return bytes(bytes, bytes.length);
    }

    private boolean bytes(byte[] bytes, int length) {
        if (length > data.length - dataLength) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(dataLength, length), 2 * data.length));
        }
        System.arraycopy(bytes, 0, data, dataLength, length);
        dataLength += length;
        return word(Slices.of(dataLength - length, length));
    }

    private boolean list(@Nullable List<?> elements) {
        if (elements == null) {
            return false;
        }
        int start = parts.get(0).size;
        elements.forEach(parts.get(0)::add);
        return word(Slices.of(start, elements.size()));
    }

    private boolean map(@Nullable Map<?, ?> entries) {
        if (entries == null) {
            return false;
        }
        int start = parts.get(0).size;
        entries.forEach((key, value) -> {
            parts.get(0).add(key);
            parts.get(1).add(value);
        });
        return word(Slices.of(start, entries.size()));
    }

    private boolean struct(Object value) {
        List<? extends StructField> fields = fields();
        for (int index = 0; index < parts.size(); index++) {
            parts.get(index).add(((StructObjectInspector) inspector).getStructFieldData(value, fields.get(index)));
        }
        return true;
    }

    private boolean union(UnionObjectInspector union, Object value) {
        int tag = union.getTag(value);
        if (tag < 0 || tag >= parts.size()) {
            return false;
        }
        for (int index = 0; index < parts.size(); index++) {
            parts.get(index).add(index == tag ? union.getField(value) : null);
        }
        return word(tag);
    }

    /** All that has been added since the last call. */
    Vector take() {
        long[] values = Arrays.copyOf(words, size);
        boolean[] flags = Nulls.ifAny(Arrays.copyOf(nulls, size));
        List<Vector> within = new ArrayList<>();
        if (type.kind() == Type.Kind.UNION) {
            within.add(new LongVector(values, flags));
        }
        parts.forEach(part -> within.add(part.take()));
        Vector vector = type.kind() == Type.Kind.DECIMAL
                ? decimals(flags)
                : switch (type.layout()) {
                    case LONG -> new LongVector(values, flags);
                    case PAIR -> new PairVector(values, Arrays.copyOf(nanos, size), flags);
                    case BYTES -> new BytesVector(Arrays.copyOf(data, dataLength), values, flags);
                    case STRUCT -> new StructVector(size, within, flags);
                    case LIST ->
                        new ListVector(
                                type.kind() == Type.Kind.MAP
                                        ? new StructVector(within.get(0).size(), within, null)
                                        : within.get(0),
                                values,
                                flags);
                };
        size = 0;
        dataLength = 0;
        decimals.clear();
        return vector;
    }

    private Vector decimals(boolean @Nullable [] flags) {
        DecimalBuilder builder = new DecimalBuilder(type, size, flags);
        for (int row = 0, next = 0; row < size; row++) {
            if (!nulls[row]) {
                builder.set(row, decimals.get(next++));
            }
        }
        return builder.build();
    }
}
