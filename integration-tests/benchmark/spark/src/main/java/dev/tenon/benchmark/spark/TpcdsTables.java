package dev.tenon.benchmark.spark;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.sql.Date;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The TPC-DS tables, from Trino's generator, which gives every value as text. */
final class TpcdsTables {
    /** The generator does not cut tables of this size into parts, so the writer does: store_sales into four. */
    static final int ROWS_PER_FILE = 750_000;

    private TpcdsTables() {}

    static Dataset<Row> table(SparkSession spark, double scale, String name) {
        StructType schema = new StructType();
        for (Column column : Table.getTable(name).getColumns()) {
            // The text of query 30 has this column under its older name.
            schema = schema.add(
                    column.getName().replace("c_last_review_date_sk", "c_last_review_date"), type(column.getType()));
        }
        FlatMapFunction<Long, Row> generate = part -> rows(Table.getTable(name), scale);
        return spark.range(0, 1, 1, 1).flatMap(generate, Encoders.row(schema));
    }

    private static Iterator<Row> rows(Table table, double scale) {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        Column[] columns = table.getColumns();
        return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                .map(rows -> row(columns, rows.get(0)))
                .iterator();
    }

    private static Row row(Column[] columns, List<String> texts) {
        Object[] values = new Object[columns.length];
        for (int index = 0; index < values.length; index++) {
            String text = texts.get(index);
            values[index] = text == null || text.isEmpty() ? null : value(columns[index].getType(), text);
        }
        return RowFactory.create(values);
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "bigint";
            case INTEGER -> "int";
            case DATE -> "date";
            case DECIMAL ->
                "decimal(%d, %d)"
                        .formatted(
                                type.getPrecision().orElseThrow(),
                                type.getScale().orElseThrow());
            case CHAR, VARCHAR, TIME -> "string";
        };
    }

    private static Object value(ColumnType type, String text) {
        return switch (type.getBase()) {
            case IDENTIFIER -> Long.valueOf(text);
            case INTEGER -> Integer.valueOf(text);
            case DATE -> Date.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case CHAR, VARCHAR, TIME -> text;
        };
    }
}
