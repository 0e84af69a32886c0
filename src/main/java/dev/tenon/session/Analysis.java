package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.scan.StatisticsFile;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.value.ValueText;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** ANALYZE TABLE: one query for each column, which in ORC reads only that column. */
record Analysis(Namespace namespace, Tables tables, Settings settings, Configuration configuration, Warnings warnings) {
    /** A value is frequent from this share of the rows on, so there are at most a thousand. */
    private static final double FREQUENT_SHARE = 0.001;

    /** Runs a query, and hands its rows to the observer. */
    interface Runner {
        void run(Request request, Observer rows);
    }

    void run(Statement.Analyze statement, Runner runner) throws IOException {
        Table table = namespace.table(statement.name()).under(settings);
        List<Integer> positions = positions(statement, table);
        if (!statement.scan()) {
            return;
        }
        StatisticsFile file = new StatisticsFile(table, configuration);
        List<DataFile> basis = tables.files(table, configuration);
        long rows = tables.list(table, Literal.TRUE, configuration).rows();
        Map<Integer, ColumnSummary> counted = new HashMap<>();
        for (int position : positions) {
            counted.put(position, count(table, position, rows, runner));
        }
        file.write(basis, counted, warnings);
    }

    static List<Integer> positions(Statement.Analyze statement, Table table) {
        List<String> names = table.allColumns().stream().map(Field::name).toList();
        for (Name name : statement.columns()) {
            if (!names.contains(name.text())) {
                throw name.position()
                        .error("The table has no column " + name.text() + "."
                                + Spelling.suggestion(name.text(), names));
            }
        }
        return IntStream.range(0, table.columns().size())
                .filter(position -> !table.columns().get(position).type().isNested()
                        && !table.columns().get(position).type().equals(Type.BINARY))
                .filter(position -> statement.columns().isEmpty()
                        || statement.columns().stream()
                                .anyMatch(name -> name.text().equals(names.get(position))))
                .boxed()
                .toList();
    }

    /** Counts each value's rows, and then groups again: a frequent value on its own, and all the others together. */
    private ColumnSummary count(Table table, int position, long rows, Runner runner) {
        Column value = table.filterColumn(position);
        Column ofValue = new Column(position + 1, "rows", Type.BIGINT);
        Column frequent = new Column(position + 2, "frequent", value.type());
        Column values = new Column(position + 3, "values", Type.BIGINT);
        Column ofValues = new Column(position + 4, "rows", Type.BIGINT);
        Relation present =
                new Filter(new Scan(table, List.of(value), List.of(position)), call(Call.IS_NOT_NULL, value));
        Relation counts = Aggregate.of(present, Map.of(value, value), List.of(Aggregation.ofRows(ofValue)));
        Expression isFrequent =
                call(">", ofValue, new Literal(Type.BIGINT, Math.max(1, (long) (rows * FREQUENT_SHARE))));
        Relation summary = Aggregate.of(
                counts,
                Map.of(frequent, call(Call.IF, isFrequent, value, Literal.NULL)),
                List.of(Aggregation.ofRows(values), Aggregation.of(ofValues, BasicAggregates.SUM, ofValue)));

        List<ColumnSummary.Frequent> found = new ArrayList<>();
        long[] distinct = {0};
        runner.run(
                new Request(
                        new Query(summary, summary.columns(), List.of("value", "values", "rows"), List.of()),
                        null,
                        // Strict mode would refuse to read every partition.
                        settings.with(Settings.MODE.name(), "nonstrict"),
                        configuration),
                new Observer() {
                    @Override
                    public void result(List<Field> fields, BatchSource groups) throws IOException {
                        groups.readInto(batch -> {
                            for (int row = 0; row < batch.size(); row++) {
                                distinct[0] += ((LongVector) batch.column(1)).values()[row];
                                if (!batch.column(0).isNull(row)) {
                                    double share =
                                            (double) ((LongVector) batch.column(2)).values()[row] / Math.max(1, rows);
                                    ColumnSummary.Frequent.parse(
                                                    ValueText.format(value.type(), batch.column(0), row),
                                                    value.type(),
                                                    share)
                                            .ifPresent(found::add);
                                }
                            }
                        });
                    }
                });
        return new ColumnSummary(Double.NaN, Double.NaN, 0, distinct[0], found);
    }

    private Expression call(String function, Expression... arguments) {
        return Functions.call(function, List.of(arguments), settings);
    }
}
