package dev.tenon.bridge.hive;

import dev.tenon.value.Decimals;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.io.TimestampLocalTZWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Values as Hive's code takes them. Each is a new object, so that code may keep it or change it. */
final class Writables {
    private Writables() {}

    /** Fills {@code values} with one row of as many columns. */
    static void row(List<Type> types, List<Vector> columns, int row, @Nullable Object[] values) {
        for (int index = 0; index < values.length; index++) {
            values[index] = of(types.get(index), columns.get(index), row);
        }
    }

    static @Nullable Object of(Type type, Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case VOID -> null;
            case BOOLEAN -> new BooleanWritable(word(vector, row) != 0);
            case TINYINT -> new ByteWritable((byte) word(vector, row));
            case SMALLINT -> new ShortWritable((short) word(vector, row));
            case INT -> new IntWritable((int) word(vector, row));
            case BIGINT -> new LongWritable(word(vector, row));
            case FLOAT -> new FloatWritable((float) ((LongVector) vector).doubleAt(row));
            case DOUBLE -> new DoubleWritable(((LongVector) vector).doubleAt(row));
            case DECIMAL -> new HiveDecimalWritable(HiveDecimal.create(Decimals.get(vector, row, type.scale())));
            case STRING -> new Text(((BytesVector) vector).bytesAt(row));
            case VARCHAR ->
                new HiveVarcharWritable(new HiveVarchar(((BytesVector) vector).textAt(row), type.precision()));
            case CHAR -> new HiveCharWritable(new HiveChar(((BytesVector) vector).textAt(row), type.precision()));
            case BINARY -> new BytesWritable(((BytesVector) vector).bytesAt(row));
            case DATE -> new DateWritableV2((int) word(vector, row));
            case TIMESTAMP ->
                new TimestampWritableV2(Timestamp.ofEpochSecond(seconds(vector, row), nanos(vector, row)));
            case INSTANT ->
                new TimestampLocalTZWritable(new TimestampTZ(seconds(vector, row), nanos(vector, row), type.zoneId()));
            case INTERVAL ->
                new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(seconds(vector, row), nanos(vector, row)));
            case ARRAY -> list(type.elementType(), (ListVector) vector, row);
            case MAP -> map(type, (ListVector) vector, row);
            case STRUCT -> struct(type, (StructVector) vector, row);
            case UNION -> {
                List<Vector> members = ((StructVector) vector).members();
                int tag = (int) word(members.get(0), row);
                yield new StandardUnion((byte) tag, of(type.children().get(tag).type(), members.get(tag + 1), row));
            }
        };
    }

    private static long word(Vector vector, int row) {
        return ((LongVector) vector).values()[row];
    }

    private static long seconds(Vector vector, int row) {
        return ((PairVector) vector).high()[row];
    }

    private static int nanos(Vector vector, int row) {
        return (int) ((PairVector) vector).low()[row];
    }

    private static List<@Nullable Object> list(Type element, ListVector lists, int row) {
        List<@Nullable Object> elements = new ArrayList<>(lists.length(row));
        for (int index = 0; index < lists.length(row); index++) {
            elements.add(of(element, lists.elements(), lists.start(row) + index));
        }
        return elements;
    }

    private static Map<@Nullable Object, @Nullable Object> map(Type type, ListVector maps, int row) {
        List<Vector> sides = ((StructVector) maps.elements()).members();
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int entry = maps.start(row); entry < maps.start(row) + maps.length(row); entry++) {
            entries.put(
                    of(type.children().get(0).type(), sides.get(0), entry),
                    of(type.children().get(1).type(), sides.get(1), entry));
        }
        return entries;
    }

    private static List<@Nullable Object> struct(Type type, StructVector structs, int row) {
        List<@Nullable Object> members = new ArrayList<>(type.children().size());
        for (int index = 0; index < type.children().size(); index++) {
            members.add(of(type.children().get(index).type(), structs.members().get(index), row));
        }
        return members;
    }
}
