package dev.tenon.storage.format.parquet.file;

import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.vector.Type;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * What the values of a leaf mean. One that Hive has no type for, such as a time of day or a UUID, stays the number or bytes that it is.
 *
 * @param perSecond for a timestamp in a word, how many of its units make a second; otherwise 0
 * @param inUtc whether such a timestamp is an instant, and not what a clock showed
 */
public record Annotation(Type type, boolean unsigned, long perSecond, boolean inUtc) {
    public static final long MILLIS = 1000;
    public static final long MICROS = 1_000_000;
    public static final long NANOS = 1_000_000_000;

    private Annotation(Type type) {
        this(type, false, 0, false);
    }

    static Annotation of(SchemaElement element, Physical physical) {
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        if (logical.isSetDECIMAL() || converted == ConvertedType.DECIMAL) {
            int precision = logical.isSetDECIMAL() ? logical.getDECIMAL().getPrecision() : element.getPrecision();
            int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : element.getScale();
            Malformed.unless(
                    precision > 0
                            && scale >= 0
                            && scale <= precision
                            && (physical.isBytes() || physical == Physical.INT32 || physical == Physical.INT64),
                    "a decimal type is impossible");
            if (precision <= Type.MAX_PRECISION) {
                return new Annotation(Type.decimal(precision, scale));
            }
        }
        return switch (physical) {
            case BOOLEAN -> new Annotation(Type.BOOLEAN);
            case FLOAT -> new Annotation(Type.FLOAT);
            case DOUBLE -> new Annotation(Type.DOUBLE);
            case INT96 -> new Annotation(Type.TIMESTAMP);
            case INT32 -> ofHalfWord(logical, converted);
            case INT64 -> ofWord(logical, converted);
            case FIXED_LEN_BYTE_ARRAY -> new Annotation(Type.BINARY);
            case BYTE_ARRAY ->
                new Annotation(
                        logical.isSetSTRING()
                                        || logical.isSetENUM()
                                        || logical.isSetJSON()
                                        || converted == ConvertedType.UTF8
                                        || converted == ConvertedType.ENUM
                                        || converted == ConvertedType.JSON
                                ? Type.STRING
                                : Type.BINARY);
        };
    }

    private static Annotation ofHalfWord(LogicalType logical, @Nullable ConvertedType converted) {
        if (logical.isSetDATE() || converted == ConvertedType.DATE) {
            return new Annotation(Type.DATE);
        }
        int bits = logical.isSetINTEGER()
                ? logical.getINTEGER().getBitWidth()
                : converted == ConvertedType.INT_8 || converted == ConvertedType.UINT_8
                        ? Byte.SIZE
                        : converted == ConvertedType.INT_16 || converted == ConvertedType.UINT_16
                                ? Short.SIZE
                                : Integer.SIZE;
        boolean unsigned = isUnsigned(logical, converted);
        Type type = switch (unsigned ? 2 * bits : bits) {
            case Byte.SIZE -> Type.TINYINT;
            case Short.SIZE -> Type.SMALLINT;
            case Integer.SIZE -> Type.INT;
            default -> Type.BIGINT;
        };
        return new Annotation(type, unsigned, 0, false);
    }

    private static Annotation ofWord(LogicalType logical, @Nullable ConvertedType converted) {
        if (logical.isSetTIMESTAMP()) {
            TimestampType time = logical.getTIMESTAMP();
            long perSecond =
                    time.getUnit().isSetMILLIS() ? MILLIS : time.getUnit().isSetMICROS() ? MICROS : NANOS;
            return new Annotation(Type.TIMESTAMP, false, perSecond, time.isIsAdjustedToUTC());
        }
        if (converted == ConvertedType.TIMESTAMP_MILLIS || converted == ConvertedType.TIMESTAMP_MICROS) {
            return new Annotation(
                    Type.TIMESTAMP, false, converted == ConvertedType.TIMESTAMP_MILLIS ? MILLIS : MICROS, true);
        }
        return isUnsigned(logical, converted)
                ? new Annotation(Type.decimal(20, 0), true, 0, false)
                : new Annotation(Type.BIGINT);
    }

    private static boolean isUnsigned(LogicalType logical, @Nullable ConvertedType converted) {
        return logical.isSetINTEGER()
                ? !logical.getINTEGER().isIsSigned()
                : converted != null && converted.name().startsWith("UINT");
    }
}
