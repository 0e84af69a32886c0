package dev.tenon.storage.format.orc;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.jspecify.annotations.Nullable;

/**
 * Makes immutable vectors of the columns that ORC's reader has just filled. The reader writes over all their arrays for
 * the next batch, except the bytes of strings: those it allocates anew for each batch or, for a dictionary, each stripe.
 * So everything is copied but those.
 */
final class FromOrc {
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int NANOS_PER_SECOND = 1_000_000_000;

    private FromOrc() {}

    static Vector convert(Type type, ColumnVector column, int size) {
        if (size == 0 || (column.isRepeating && !column.noNulls && column.isNull[0])) {
            return Vectors.allNull(type, size);
        }
        // The reader calls 0.0 and -0.0 a repetition, but it does fill in every floating-point value.
        if (column.isRepeating && size > 1 && !type.isFloatingPoint()) {
            return Vectors.repeat(convert(type, column, 1), size);
        }
        boolean[] nulls = column.noNulls || column.isRepeating ? null : Arrays.copyOf(column.isNull, size);
        return switch (type.kind()) {
            case VOID, INTERVAL -> Vectors.allNull(type, size);
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> words((LongColumnVector) column, size, nulls);
            case DATE -> days((LongColumnVector) column, size, nulls);
            case FLOAT, DOUBLE -> doubles((DoubleColumnVector) column, size, nulls);
            case DECIMAL ->
                column instanceof DecimalColumnVector wide
                        ? wideDecimals(type, wide, size, nulls)
                        : words((LongColumnVector) column, size, nulls);
            case STRING, VARCHAR, CHAR, BINARY -> strings((BytesColumnVector) column, size, nulls);
            case TIMESTAMP, INSTANT -> timestamps((TimestampColumnVector) column, size, nulls);
            case ARRAY -> {
                ListColumnVector lists = (ListColumnVector) column;
                yield lists(lists, convert(type.elementType(), lists.child, lists.childCount), size, nulls);
            }
            case MAP -> {
                MapColumnVector maps = (MapColumnVector) column;
                List<Vector> entries = members(type, new ColumnVector[] {maps.keys, maps.values}, maps.childCount);
                yield lists(maps, new StructVector(maps.childCount, entries, null), size, nulls);
            }
            case STRUCT -> new StructVector(size, members(type, ((StructColumnVector) column).fields, size), nulls);
            case UNION -> unions(type, (UnionColumnVector) column, size, nulls);
        };
    }

    private static Vector words(LongColumnVector column, int size, boolean @Nullable [] nulls) {
        return new LongVector(Arrays.copyOf(column.vector, size), nulls);
    }

    private static Vector days(LongColumnVector column, int size, boolean @Nullable [] nulls) {
        for (int row = 0; row < size; row++) {
            if (column.vector[row] != (int) column.vector[row] && (nulls == null || !nulls[row])) {
                throw new DateTimeException("a date is beyond any calendar");
            }
        }
        return words(column, size, nulls);
    }

    private static Vector doubles(DoubleColumnVector column, int size, boolean @Nullable [] nulls) {
        long[] bits = new long[size];
        for (int row = 0; row < size; row++) {
            bits[row] = Double.doubleToRawLongBits(column.vector[row]);
        }
        return new LongVector(bits, nulls);
    }

    private static Vector strings(BytesColumnVector column, int size, boolean @Nullable [] nulls) {
        long[] slices = new long[size];
        int present = -1;
        for (int row = 0; row < size; row++) {
            if (nulls == null || !nulls[row]) {
                slices[row] = Slices.of(column.start[row], column.length[row]);
                present = row;
            }
        }
        // All the rows of a batch point into one array.
        byte[] data = present < 0 ? new byte[0] : column.vector[present];
        // Or a shorter batch would leave this one's bytes alive behind its own.
        Arrays.fill(column.vector, 0, size, null);
        return new BytesVector(data, slices, nulls);
    }

    private static Vector timestamps(TimestampColumnVector column, int size, boolean @Nullable [] nulls) {
        long[] seconds = new long[size];
        long[] nanos = new long[size];
        for (int row = 0; row < size; row++) {
            // The milliseconds are in both fields. Arrow writes negative nanoseconds before 1970.
            int fraction = column.nanos[row];
            seconds[row] = Math.floorDiv(column.time[row] - fraction / NANOS_PER_MILLI, 1000)
                    + Math.floorDiv(fraction, NANOS_PER_SECOND);
            nanos[row] = Math.floorMod(fraction, NANOS_PER_SECOND);
        }
        return new PairVector(seconds, nanos, nulls);
    }

    /** Each value has a scale of its own in the file. As in Hive it is rounded to the type's, or NULL if too large. */
    private static Vector wideDecimals(Type type, DecimalColumnVector column, int size, boolean @Nullable [] given) {
        long[] high = new long[size];
        long[] low = new long[size];
        boolean[] nulls = given;
        HiveDecimalWritable value = new HiveDecimalWritable();
        long[] scratch = new long[HiveDecimal.SCRATCH_LONGS_LEN];
        byte[] bytes = new byte[HiveDecimal.SCRATCH_BUFFER_LEN_BIG_INTEGER_BYTES];
        for (int row = 0; row < size; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            value.set(column.vector[row]);
            value.mutateEnforcePrecisionScale(type.precision(), type.scale());
            if (!value.isSet()) {
                nulls = nulls == null ? new boolean[size] : nulls;
                nulls[row] = true;
                continue;
            }
            value.mutateScaleByPowerOfTen(type.scale());
            int length = value.bigIntegerBytes(scratch, bytes);
            high[row] = low[row] = bytes[0] < 0 ? -1 : 0;
            for (int index = 0; index < length; index++) {
                high[row] = (high[row] << Byte.SIZE) | (low[row] >>> (Long.SIZE - Byte.SIZE));
                low[row] = (low[row] << Byte.SIZE) | Byte.toUnsignedLong(bytes[index]);
            }
        }
        return new PairVector(high, low, nulls);
    }

    private static Vector lists(MultiValuedColumnVector column, Vector elements, int size, boolean @Nullable [] nulls) {
        long[] slices = new long[size];
        for (int row = 0; row < size; row++) {
            if (nulls == null || !nulls[row]) {
                slices[row] = Slices.of((int) column.offsets[row], (int) column.lengths[row]);
            }
        }
        return new ListVector(elements, slices, nulls);
    }

    private static Vector unions(Type type, UnionColumnVector column, int size, boolean @Nullable [] nulls) {
        long[] tags = new long[size];
        Arrays.setAll(tags, row -> nulls != null && nulls[row] ? 0 : column.tags[row]);
        List<Vector> members = new ArrayList<>(members(type, column.fields, size));
        members.add(0, new LongVector(tags, null));
        return new StructVector(size, members, nulls);
    }

    private static List<Vector> members(Type type, ColumnVector[] columns, int size) {
        return IntStream.range(0, columns.length)
                .mapToObj(index -> convert(type.children().get(index).type(), columns[index], size))
                .toList();
    }
}
