package dev.tenon.catalog.metastore;

import dev.tenon.catalog.Figures;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.BooleanColumnStatsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.DateColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.DecimalColumnStatsData;
import org.apache.hadoop.hive.metastore.api.DeleteColumnStatisticsRequest;
import org.apache.hadoop.hive.metastore.api.DoubleColumnStatsData;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.StringColumnStatsData;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;

/** The metastore's statistics of columns. */
final class ColumnFigures {
    private ColumnFigures() {}

    static void store(Connection connection, QualifiedName table, List<Figures> figures) {
        List<ColumnStatistics> all = new ArrayList<>();
        for (Figures some : figures) {
            List<ColumnStatisticsObj> columns = some.columns().stream()
                    .flatMap(column -> data(column, some.part().rows() - column.values()).stream()
                            .map(data -> new ColumnStatisticsObj(
                                    column.column().name(),
                                    column.column().type().toString(),
                                    data)))
                    .toList();
            ColumnStatisticsDesc subject =
                    new ColumnStatisticsDesc(some.part().name().isEmpty(), table.database(), table.name());
            subject.setPartName(
                    some.part().name().isEmpty() ? null : some.part().name());
            subject.setLastAnalyzed(Instant.now().getEpochSecond());
            if (!columns.isEmpty()) {
                all.add(new ColumnStatistics(subject, columns));
            }
        }
        PartitionEntries.inBatches(
                all, batch -> connection.tell(Calls.SET_AGGR_STATS_FOR, new SetPartitionsStatsRequest(batch)));
    }

    /** Those of all columns: of these partitions or, if none is given, of the table. */
    static void delete(Connection connection, QualifiedName table, List<String> partitions) {
        DeleteColumnStatisticsRequest request = new DeleteColumnStatisticsRequest(table.database(), table.name());
        request.setTableLevel(partitions.isEmpty());
        request.setPart_names(partitions.isEmpty() ? null : partitions);
        if (Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.find(Calls.DELETE_COLUMN_STATISTICS, request))
                .isPresent()) {
            return;
        }
        if (partitions.isEmpty()) {
            connection.find(
                    Calls.DELETE_TABLE_COLUMN_STATISTICS, table.database(), table.name(), null, Statistics.ENGINE);
        }
        partitions.forEach(partition -> connection.find(
                Calls.DELETE_PARTITION_COLUMN_STATISTICS,
                table.database(),
                table.name(),
                partition,
                null,
                Statistics.ENGINE));
    }

    /** Nothing where Hive would get a wrong least or greatest value from it. */
    private static Optional<ColumnStatisticsData> data(Figures.OfColumn figures, long nulls) {
        Type type = figures.column().type();
        Object least = figures.least();
        Object greatest = figures.greatest();
        long distinct = figures.distinct();
        if (type.isText()) {
            long longest = greatest == null ? 0 : (Long) greatest;
            return Optional.of(ColumnStatisticsData.stringStats(
                    new StringColumnStatsData(longest, figures.mean(), nulls, distinct)));
        }
        if (type.equals(Type.BOOLEAN)) {
            long trues = Math.round(figures.mean() * figures.values());
            return Optional.of(ColumnStatisticsData.booleanStats(
                    new BooleanColumnStatsData(trues, figures.values() - trues, nulls)));
        }
        if (least instanceof Long low && greatest instanceof Long high) {
            LongColumnStatsData data = new LongColumnStatsData(nulls, distinct);
            data.setLowValue(low);
            data.setHighValue(high);
            return Optional.of(ColumnStatisticsData.longStats(data));
        }
        if (least instanceof Double low
                && greatest instanceof Double high
                && Double.isFinite(low)
                && Double.isFinite(high)) {
            DoubleColumnStatsData data = new DoubleColumnStatsData(nulls, distinct);
            data.setLowValue(low);
            data.setHighValue(high);
            return Optional.of(ColumnStatisticsData.doubleStats(data));
        }
        if (least instanceof LocalDate low && greatest instanceof LocalDate high) {
            DateColumnStatsData data = new DateColumnStatsData(nulls, distinct);
            data.setLowValue(new Date(low.toEpochDay()));
            data.setHighValue(new Date(high.toEpochDay()));
            return Optional.of(ColumnStatisticsData.dateStats(data));
        }
        if (least instanceof BigDecimal low && greatest instanceof BigDecimal high) {
            DecimalColumnStatsData data = new DecimalColumnStatsData(nulls, distinct);
            data.setLowValue(decimal(low));
            data.setHighValue(decimal(high));
            return Optional.of(ColumnStatisticsData.decimalStats(data));
        }
        return Optional.empty();
    }

    private static Decimal decimal(BigDecimal value) {
        return new Decimal(
                (short) value.scale(), ByteBuffer.wrap(value.unscaledValue().toByteArray()));
    }

    /** By position. The table's own are asked for if no partitions are given. */
    static Map<Integer, Long> distinctValues(
            Connection connection, TableEntry table, Set<String> counted, List<String> partitions) {
        List<String> columns = table.struct().getSd().getCols().stream()
                .map(FieldSchema::getName)
                .toList();
        List<String> wanted = columns.stream().filter(counted::contains).toList();
        if (wanted.isEmpty()) {
            return Map.of();
        }
        QualifiedName name = table.name();
        // They only guide the planner, so a refusal need not stop a query.
        Optional<List<ColumnStatisticsObj>> found = Connection.unless(
                Call.Fault.FAILED,
                () -> partitions.isEmpty()
                        ? connection
                                .ask(
                                        Calls.GET_TABLE_STATISTICS,
                                        new TableStatsRequest(name.database(), name.name(), wanted))
                                .getTableStats()
                        : connection
                                .ask(
                                        Calls.GET_AGGR_STATS_FOR,
                                        new PartitionsStatsRequest(name.database(), name.name(), wanted, partitions))
                                .getColStats());
        Map<Integer, Long> distinct = new HashMap<>();
        for (ColumnStatisticsObj column : found.orElse(List.of())) {
            long values = distinctValues(column.getStatsData());
            if (values > 0 && columns.contains(column.getColName())) {
                distinct.put(columns.indexOf(column.getColName()), values);
            }
        }
        return distinct;
    }

    private static long distinctValues(ColumnStatisticsData data) {
        return switch (data.getSetField()) {
            case LONG_STATS -> data.getLongStats().getNumDVs();
            case DOUBLE_STATS -> data.getDoubleStats().getNumDVs();
            case STRING_STATS -> data.getStringStats().getNumDVs();
            case DECIMAL_STATS -> data.getDecimalStats().getNumDVs();
            case DATE_STATS -> data.getDateStats().getNumDVs();
            case TIMESTAMP_STATS -> data.getTimestampStats().getNumDVs();
            case BOOLEAN_STATS, BINARY_STATS -> -1;
        };
    }
}
