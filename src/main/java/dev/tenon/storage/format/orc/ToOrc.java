package dev.tenon.storage.format.orc;

import dev.tenon.storage.format.orc.encode.OrcTimes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/** Fills the columns that ORC's writer takes. The bytes of strings are pointed at, never copied. */
final class ToOrc {

    private ToOrc() {}

    /** @param absent the rows that are not written, because a struct or list around them is NULL */
    static void fill(Field field, Vector vector, boolean @Nullable [] absent, ColumnVector column) {
        Type type = field.type();
        int size = vector.size();
        column.reset();
        column.ensureSize(size, false);
        boolean[] nulls = type.kind() == Type.Kind.VOID ? Nulls.all(size) : Nulls.either(vector.nulls(), absent);
        if (nulls != null) {
            column.noNulls = false;
            System.arraycopy(nulls, 0, column.isNull, 0, size);
        }
        switch (type.kind()) {
            case VOID, INTERVAL -> {}
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> words(vector, column);
            case DATE -> words(vector, ((DateColumnVector) column).setUsingProlepticCalendar(true));
            case FLOAT, DOUBLE -> doubles((LongVector) vector, (DoubleColumnVector) column);
            case DECIMAL -> {
                if (vector instanceof PairVector wide) {
                    wideDecimals(wide, type.scale(), (DecimalColumnVector) column);
                } else {
                    words(vector, column);
                }
            }
            case STRING, VARCHAR, CHAR, BINARY -> strings((BytesVector) vector, (BytesColumnVector) column);
            case TIMESTAMP, INSTANT -> timestamps(field, (PairVector) vector, (TimestampColumnVector) column);
            case ARRAY -> {
                ListColumnVector lists = (ListColumnVector) column;
                members(field, List.of(pack((ListVector) vector, lists)), null, lists.child);
            }
            case MAP -> {
                MapColumnVector maps = (MapColumnVector) column;
                StructVector entries = (StructVector) pack((ListVector) vector, maps);
                members(field, entries.members(), null, maps.keys, maps.values);
            }
            case STRUCT ->
                members(field, ((StructVector) vector).members(), nulls, ((StructColumnVector) column).fields);
            case UNION -> {
                UnionColumnVector unions = (UnionColumnVector) column;
                List<Vector> members = ((StructVector) vector).members();
                long[] tags = ((LongVector) members.get(0)).values();
                for (int row = 0; row < size; row++) {
                    unions.tags[row] = (int) tags[row];
                }
                members(field, members.subList(1, members.size()), nulls, unions.fields);
            }
        }
    }

    private static void words(Vector vector, ColumnVector column) {
        System.arraycopy(((LongVector) vector).values(), 0, ((LongColumnVector) column).vector, 0, vector.size());
    }

    private static void doubles(LongVector vector, DoubleColumnVector column) {
        for (int row = 0; row < vector.size(); row++) {
            column.vector[row] = vector.doubleAt(row);
        }
    }

    /**
     * One repeated string, such as a hot key's partner, costs the writer one look-up and one update of its statistics.
     * Numbers would gain nothing, and ORC counts a repeated decimal only once in the column's sum.
     */
    private static void strings(BytesVector vector, BytesColumnVector column) {
        long[] slices = vector.slices();
        int same = 1;
        while (same < slices.length && slices[same] == slices[0]) {
            same++;
        }
        column.isRepeating = column.noNulls && same == slices.length;
        int count = column.isRepeating ? 1 : slices.length;
        Arrays.fill(column.vector, 0, count, vector.data());
        for (int row = 0; row < count; row++) {
            column.start[row] = Slices.start(slices[row]);
            column.length[row] = Slices.length(slices[row]);
        }
    }

    private static void wideDecimals(PairVector vector, int scale, DecimalColumnVector column) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
        for (int row = 0; row < vector.size(); row++) {
            if (!column.isNull[row]) {
                bytes.putLong(0, vector.high()[row]).putLong(Long.BYTES, vector.low()[row]);
                column.vector[row].setFromBigIntegerBytesAndScale(bytes.array(), scale);
            }
        }
    }

    private static void timestamps(Field field, PairVector vector, TimestampColumnVector column) {
        column.setIsUTC(true);
        column.setUsingProlepticCalendar(true);
        for (int row = 0; row < vector.size(); row++) {
            long seconds = column.isNull[row] ? 0 : vector.high()[row];
            int nanos = column.isNull[row] ? 0 : (int) vector.low()[row];
            column.time[row] = OrcTimes.millis(field.name(), seconds, nanos);
            column.nanos[row] = nanos;
        }
    }

    /** Returns only the elements that these rows use: the vector may share those of a whole hash table. */
    private static Vector pack(ListVector vector, MultiValuedColumnVector column) {
        long[] slices = vector.slices().clone();
        for (int row = 0; row < slices.length; row++) {
            slices[row] = column.isNull[row] ? Slices.EMPTY : slices[row];
        }
        ListVector packed = new ListVector(vector.elements(), slices, null).packed();
        for (int row = 0; row < slices.length; row++) {
            column.offsets[row] = packed.start(row);
            column.lengths[row] = packed.length(row);
        }
        column.childCount = packed.elements().size();
        return packed.elements();
    }

    private static void members(
            Field parent, List<Vector> members, boolean @Nullable [] absent, ColumnVector... columns) {
        for (int index = 0; index < columns.length; index++) {
            Type type = parent.type().children().get(index).type();
            fill(new Field(parent.name(), type), members.get(index), absent, columns[index]);
        }
    }
}
