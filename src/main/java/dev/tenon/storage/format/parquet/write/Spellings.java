package dev.tenon.storage.format.parquet.write;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.parquet.file.Annotation;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/** How each type that is not nested is written: as Hive writes it, since Hive reads no other way in all its versions. */
final class Spellings {
    /** @param conversion from values that are not NULL to the words or bytes that the buffers take */
    record Form(SchemaElement element, UnaryOperator<Vector> conversion, Supplier<ValueBuffer> buffers) {}

    private final Timestamps timestamps;
    private final long dictionaryMemory;

    Spellings(Timestamps timestamps, long dictionaryMemory) {
        this.timestamps = timestamps;
        this.dictionaryMemory = dictionaryMemory;
    }

    /** {@code column} is the table's, for messages. */
    Form of(Type type, String name, String column) {
        SchemaElement element = new SchemaElement(name);
        return switch (type.kind()) {
            case BOOLEAN -> new Form(as(element, Physical.BOOLEAN), UnaryOperator.identity(), BitBuffer::new);
            case TINYINT -> integers(narrow(element, ConvertedType.INT_8, Byte.SIZE), Physical.INT32);
            case SMALLINT -> integers(narrow(element, ConvertedType.INT_16, Short.SIZE), Physical.INT32);
            case INT -> integers(element, Physical.INT32);
            case BIGINT -> integers(element, Physical.INT64);
            case DATE ->
                integers(
                        element.setConverted_type(ConvertedType.DATE).setLogicalType(LogicalType.DATE(new DateType())),
                        Physical.INT32);
            case FLOAT -> words(as(element, Physical.FLOAT), WordBuffer.Kind.FLOAT, Float.BYTES);
            case DOUBLE -> words(as(element, Physical.DOUBLE), WordBuffer.Kind.DOUBLE, Double.BYTES);
            case DECIMAL -> decimals(element, type);
            // Parquet's type for a bare NULL is unknown to Hive.
            case STRING, VARCHAR, CHAR, VOID ->
                strings(element.setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType())));
            case BINARY -> strings(element);
            case TIMESTAMP -> timestamps(element, column);
            case INTERVAL ->
                throw TenonException.usage("Parquet cannot hold the interval in " + column + ". CAST it to STRING.");
            case INSTANT, ARRAY, MAP, STRUCT, UNION -> throw new IllegalArgumentException(type + " is no leaf");
        };
    }

    private static SchemaElement as(SchemaElement element, Physical physical) {
        return element.setType(org.apache.parquet.format.Type.valueOf(physical.name()));
    }

    private static SchemaElement narrow(SchemaElement element, ConvertedType type, int bits) {
        return element.setConverted_type(type).setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, true)));
    }

    private Form integers(SchemaElement element, Physical physical) {
        return words(as(element, physical), WordBuffer.Kind.INTEGER, physical.width(0));
    }

    private Form words(SchemaElement element, WordBuffer.Kind kind, int width) {
        return new Form(element, UnaryOperator.identity(), () -> new WordBuffer(kind, width, dictionaryMemory));
    }

    private Form strings(SchemaElement element) {
        return new Form(
                as(element, Physical.BYTE_ARRAY),
                UnaryOperator.identity(),
                () -> new BytesBuffer(BytesBuffer.Kind.STRING, dictionaryMemory));
    }

    private Form decimals(SchemaElement element, Type type) {
        int width =
                BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE).toByteArray().length;
        as(element, Physical.FIXED_LEN_BYTE_ARRAY)
                .setType_length(width)
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale())
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
        return type.layout() == Type.Layout.LONG
                ? words(element, WordBuffer.Kind.DECIMAL, width)
                : new Form(
                        element,
                        values -> lowBytes((PairVector) values, width),
                        () -> new BytesBuffer(BytesBuffer.Kind.DECIMAL, dictionaryMemory));
    }

    private static Vector lowBytes(PairVector decimals, int width) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES * decimals.size());
        long[] slices = new long[decimals.size()];
        for (int row = 0; row < slices.length; row++) {
            bytes.putLong(decimals.high()[row]).putLong(decimals.low()[row]);
            slices[row] = Slices.of(bytes.position() - width, width);
        }
        return new BytesVector(bytes.array(), slices, null);
    }

    private Form timestamps(SchemaElement element, String column) {
        long perSecond = timestamps.unitsPerSecond();
        if (perSecond == 0) {
            return new Form(
                    as(element, Physical.INT96),
                    values -> timestamps.toInt96((PairVector) values, column),
                    () -> new BytesBuffer(BytesBuffer.Kind.INT96, dictionaryMemory));
        }
        TimeUnit unit = perSecond == Annotation.MILLIS
                ? TimeUnit.MILLIS(new MilliSeconds())
                : perSecond == Annotation.MICROS
                        ? TimeUnit.MICROS(new MicroSeconds())
                        : TimeUnit.NANOS(new NanoSeconds());
        return new Form(
                as(element, Physical.INT64).setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, unit))),
                values -> timestamps.toWords((PairVector) values, column),
                () -> new WordBuffer(WordBuffer.Kind.INTEGER, Long.BYTES, dictionaryMemory));
    }
}
