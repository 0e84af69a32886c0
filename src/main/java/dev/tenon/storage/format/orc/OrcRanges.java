package dev.tenon.storage.format.orc;

import dev.tenon.storage.table.ColumnSummary;
import java.util.List;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.Reader;

/** Reads the range of each column from a file's footer. */
final class OrcRanges {
    private OrcRanges() {}

    static List<ColumnSummary> of(Reader reader) {
        ColumnStatistics[] all = reader.getStatistics();
        return OrcTypes.columnsOf(OrcEvents.rowOf(reader)).stream()
                .map(column -> column.getId() < all.length
                        ? of(all[column.getId()], reader.getNumberOfRows())
                        : ColumnSummary.UNKNOWN)
                .toList();
    }

    private static ColumnSummary of(ColumnStatistics column, long rows) {
        long nulls = rows - column.getNumberOfValues();
        if (nulls < rows) {
            if (column instanceof IntegerColumnStatistics integers) {
                return ColumnSummary.ofRange((double) integers.getMinimum(), (double) integers.getMaximum(), nulls);
            }
            if (column instanceof DoubleColumnStatistics doubles) {
                return ColumnSummary.ofRange(doubles.getMinimum(), doubles.getMaximum(), nulls);
            }
            if (column instanceof DateColumnStatistics dates) {
                return ColumnSummary.ofRange(
                        (double) dates.getMinimumDayOfEpoch(), (double) dates.getMaximumDayOfEpoch(), nulls);
            }
            if (column instanceof DecimalColumnStatistics decimals
                    && decimals.getMinimum() != null
                    && decimals.getMaximum() != null) {
                return ColumnSummary.ofRange(
                        decimals.getMinimum().doubleValue(),
                        decimals.getMaximum().doubleValue(),
                        nulls);
            }
        }
        return ColumnSummary.ofRange(Double.NaN, Double.NaN, nulls);
    }
}
