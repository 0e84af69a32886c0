package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.apache.orc.util.BloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * What ORC records of a column in a row group, a stripe or a file. Apache ORC keeps most of it. The figures that it would take a value
 * at a time are kept here as {@link Totals}: of exact numbers, and of the lengths of strings.
 */
final class Statistics {
    private final TypeDescription type;
    private final ColumnStatisticsImpl stock;
    private final @Nullable BloomFilter bloom;
    private Totals totals = Totals.NONE;

    Statistics(TypeDescription type, @Nullable BloomFilter bloom) {
        this.type = type;
        this.bloom = bloom;
        stock = ColumnStatisticsImpl.create(type, true);
    }

    ColumnStatisticsImpl stock() {
        return stock;
    }

    @Nullable
    BloomFilter bloom() {
        return bloom;
    }

    void add(Totals more) {
        totals = totals.plus(more);
    }

    void add(Statistics part) {
        stock.merge(part.stock);
        add(part.totals);
    }

    OrcProto.ColumnStatistics.Builder serialize() {
        OrcProto.ColumnStatistics.Builder all = stock.serialize();
        BigInteger least = totals.least();
        BigInteger greatest = totals.greatest();
        BigInteger sum = totals.sum();
        if (least == null || greatest == null) {
            return all;
        }
        switch (type.getCategory()) {
            case BYTE, SHORT, INT, LONG -> {
                OrcProto.IntegerStatistics.Builder integers = OrcProto.IntegerStatistics.newBuilder()
                        .setMinimum(least.longValue())
                        .setMaximum(greatest.longValue());
                all.setIntStatistics(sum.bitLength() < Long.SIZE ? integers.setSum(sum.longValue()) : integers);
            }
            case DATE ->
                all.setDateStatistics(OrcProto.DateStatistics.newBuilder()
                        .setMinimum(least.intValue())
                        .setMaximum(greatest.intValue()));
            case DECIMAL -> {
                OrcProto.DecimalStatistics.Builder decimals = OrcProto.DecimalStatistics.newBuilder()
                        .setMinimum(text(least))
                        .setMaximum(text(greatest));
                int digits =
                        type.getPrecision() <= Type.MAX_SHORT_PRECISION ? Type.MAX_SHORT_PRECISION : Type.MAX_PRECISION;
                all.setDecimalStatistics(
                        new BigDecimal(sum).precision() <= digits ? decimals.setSum(text(sum)) : decimals);
            }
            case STRING, VARCHAR, CHAR ->
                all.setStringStatistics(all.getStringStatistics().toBuilder().setSum(sum.longValue()));
            case BINARY ->
                all.setBinaryStatistics(OrcProto.BinaryStatistics.newBuilder().setSum(sum.longValue()));
            case LIST, MAP ->
                all.setCollectionStatistics(OrcProto.CollectionStatistics.newBuilder()
                        .setMinChildren(least.longValue())
                        .setMaxChildren(greatest.longValue())
                        .setTotalChildren(sum.longValue()));
            default -> throw new IllegalStateException("No totals of " + type);
        }
        return all;
    }

    private String text(BigInteger unscaled) {
        return new BigDecimal(unscaled, type.getScale()).stripTrailingZeros().toPlainString();
    }
}
